// SPDX-License-Identifier: GPL-2.0
/*
 * Takes any bytes for the memory of a Python, with a code object at address 0, and for the
 * lines that describe functions. Whatever the recorder makes of the first must read back.
 */
#include <fcntl.h>
#include <stdlib.h>

#include "input.h"
#include "record/language.h"
#include "resolve/resolver.h"
#include "resolve/scripts.h"

static void read_code(struct resolver *resolver, int memory, u32 minor)
{
	const struct script_function *function;
	char *pairs, *line;
	size_t size;
	FILE *out = xopen_memstream(&pairs, &size);
	u64 digest = cpython.read_function(cpython.first_tag + minor, memory, 0, out);

	fclose(out);
	if (digest) {
		assert(asprintf(&line, "function digest=%" PRIx64 "%s", digest, pairs) > 0);
		scripts_take(resolver, line);
		function = script_function(resolver, digest);
		assert(function && script_frame(resolver, function, function->ready)->name);
		free(line);
	}
	free(pairs);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct name_options options;
	struct resolver *resolver = resolver_new(&options);
	int memory = open(as_file(data, size), O_RDONLY);
	char *text = strndup((const char *)data, size);

	for (u32 minor = 10; minor <= 15; minor++)
		read_code(resolver, memory, minor);
	scripts_take(resolver, text);
	free(text);
	close(memory);
	resolver_free(resolver);
	return 0;
}
