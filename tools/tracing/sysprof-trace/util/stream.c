// SPDX-License-Identifier: GPL-2.0
/* Opens an input with the layers that it needs. */
#include <errno.h>
#include <stdlib.h>

#include "util/stream.h"
#include "util/unpack.h"

int input_open(struct input *input, const char *path)
{
	if (input_open_raw(input, path))
		return -1;
	unpack(input);
	return 0;
}

static ssize_t read_stream(void *cookie, char *to, size_t room)
{
	struct input *input = cookie;
	size_t len = 0;

	input_need(input, 1);
	for (; len < room && input->at < input->end; input->at++)
		to[len++] = *input->at == '\r' ? '\n' : *input->at;
	return len;
}

static int close_stream(void *cookie)
{
	struct input *input = cookie;
	bool failed = input->failed;

	input_close(input);
	free(input);
	return failed ? EOF : 0;
}

FILE *input_open_text(const char *path)
{
	static const cookie_io_functions_t calls = { .read = read_stream, .close = close_stream };
	struct input *input = xmalloc(sizeof(*input));
	FILE *file;

	if (input_open(input, path)) {
		free(input);
		return NULL;
	}
	file = fopencookie(input, "r", calls);
	if (!file) {
		fail("cannot read %s: %s", path, strerror(errno));
		close_stream(input);
	}
	return file;
}
