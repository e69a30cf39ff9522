// SPDX-License-Identifier: GPL-2.0
/* Opening and writing files. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/file.h"
#include "util/message.h"

/* Paths come from traces, and merely opening a device can set it to work. */
int open_regular(const char *path)
{
	struct stat st;

	if (stat(path, &st) || !S_ISREG(st.st_mode))
		return -1;
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

int reopen_regular(int handle)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", handle);
	return open_regular(path);
}

int open_temporary(void)
{
	int fd = open(getenv("TMPDIR") ?: "/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	if (fd < 0)
		fd = memfd_create("sysprof-trace", MFD_CLOEXEC);
	return fd < 0 ? fail("cannot make a temporary file: %s", strerror(errno)) : fd;
}

void raise_file_limit(void)
{
	struct rlimit files;

	if (getrlimit(RLIMIT_NOFILE, &files))
		return;
	files.rlim_cur = files.rlim_max;
	setrlimit(RLIMIT_NOFILE, &files);
}

int write_all(int fd, const void *data, size_t len)
{
	while (len) {
		ssize_t done = write(fd, data, len);

		if (done < 0 && errno != EINTR)
			return -1;
		data += MAX(done, 0);
		len -= MAX(done, 0);
	}
	return 0;
}

int copy_all(int from, int to)
{
	char block[BUFSIZ];
	off_t at = 0;
	ssize_t len;

	for (; (len = pread(from, block, sizeof(block), at)) > 0; at += len) {
		if (write_all(to, block, len))
			return -1;
	}
	return len;
}
