/* SPDX-License-Identifier: GPL-2.0 */
/* What the tool's fuzzers share. */
#ifndef SYSPROF_TEST_INPUT_H
#define SYSPROF_TEST_INPUT_H

#include <assert.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/util.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* Returns the path of a file that holds these bytes, until the next call. */
static inline const char *as_file(const u8 *data, size_t size)
{
	static char path[32];
	static int fd;

	if (!fd) {
		fd = memfd_create("input", 0);
		sprintf(path, "/proc/self/fd/%d", fd);
	}
	assert(!ftruncate(fd, 0) && pwrite(fd, data, size, 0) == (ssize_t)size);
	return path;
}

#endif /* SYSPROF_TEST_INPUT_H */
