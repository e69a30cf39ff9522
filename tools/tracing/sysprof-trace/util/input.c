// SPDX-License-Identifier: GPL-2.0
/* Buffered input that a signal ends without losing what has arrived. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/input.h"

#define WAKE_MS		200
/* After a signal, a writer that goes on is read for this long. */
#define DRAIN_TIME	(200 * NSEC_PER_MSEC)

static bool wait_for_bytes(struct input *input)
{
	struct pollfd fd = { .fd = input->fd, .events = POLLIN };
	static u64 deadline;

	while (!interrupted) {
		deadline = 0;
		if (poll(&fd, 1, WAKE_MS) > 0)
			return true;
	}
	deadline = deadline ?: now() + DRAIN_TIME;
	return now() < deadline && poll(&fd, 1, 0) > 0;
}

static size_t read_raw(struct input *input, void *to, size_t room)
{
	while (input->size || wait_for_bytes(input)) {
		ssize_t got = read(input->fd, to, room);

		if (got > 0) {
			input->done += got;
			progress("Reading", input->done, input->size);
			return got;
		}
		if (got && (errno == EINTR || errno == EAGAIN))
			continue;
		if (got)
			input->failed = fail("cannot read %s: %s", input->name, strerror(errno));
		break;
	}
	return 0;
}

bool input_need(struct input *input, size_t len)
{
	size_t have = input->end - input->at;

	if (have >= len)
		return true;
	input->at = memmove(input->buffer, input->at, have);
	while (have < len && !input->ended && !input->failed) {
		size_t got = input->layer->read(input, input->at + have, INPUT_BUFFER - have);

		input->ended |= !got;
		input->failed |= input->below && input->below->failed;
		have += got;
	}
	input->end = input->at + have;
	return have >= len;
}

static void set_layer(struct input *input, const struct input_layer *layer, void *state)
{
	input->layer = layer;
	input->state = state;
	input->ended = false;
	input->buffer = xmalloc(INPUT_BUFFER + 1);
	input->at = input->buffer;
	input->end = input->buffer;
}

void input_push(struct input *input, const struct input_layer *layer, void *state)
{
	input->below = memcpy(xmalloc(sizeof(*input)), input, sizeof(*input));
	set_layer(input, layer, state);
}

int input_open_raw(struct input *input, const char *path)
{
	static const struct input_layer raw = { read_raw, free };
	bool is_stdin = !strcmp(path, "-");
	struct stat st;

	*input = (struct input){
		.name	= is_stdin ? "standard input" : path,
		.fd	= is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
	};
	if (input->fd < 0 || fstat(input->fd, &st))
		return fail("cannot read %s: %s", input->name, strerror(errno));
	input->size = S_ISREG(st.st_mode) ? st.st_size : 0;
	input->written = st.st_mtim.tv_sec * NSEC_PER_SEC + st.st_mtim.tv_nsec;
	input->from_start = input->size && !lseek(input->fd, 0, SEEK_CUR);
	set_layer(input, &raw, NULL);
	return 0;
}

static void free_layers(struct input *input)
{
	input->layer->free(input->state);
	free(input->buffer);
	if (input->below)
		free_layers(input->below);
	free(input->below);
}

void input_close(struct input *input)
{
	free_layers(input);
	close(input->fd);
	progress_clear();
}

int input_as_file(struct input *input)
{
	int fd;

	if (input->from_start && !input->decoded)
		return lseek(input->fd, 0, SEEK_SET) ?: dup(input->fd);
	fd = open_temporary();
	while (fd >= 0 && input_need(input, 1)) {
		if (write_all(fd, input->at, input->end - input->at)) {
			fail("cannot keep a copy of %s: %s", input->name, strerror(errno));
			close(fd);
			return -1;
		}
		input->at = input->end;
	}
	if (fd >= 0)
		lseek(fd, 0, SEEK_SET);
	return fd;
}
