/* SPDX-License-Identifier: GPL-2.0 */
/* A library that passes a call on, so that a stack can go through many copies of it. */
#ifndef SYSPROF_HOP_H
#define SYSPROF_HOP_H

#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <unistd.h>

/* A path is a list of these. Each is called with the rest of it. */
struct hop {
	void (*call)(const struct hop *rest);
};

/* Loads a copy of @library, under a name of its own. */
static inline struct hop load_hop(const char *library, int number)
{
	int from = open(library, O_RDONLY), to;
	char path[64];
	void *handle;

	sprintf(path, "/run/hop-%d-%d.so", getpid(), number);
	to = creat(path, 0755);
	if (sendfile(to, from, NULL, 1 << 20) <= 0 || close(to) || close(from))
		err(1, "%s", path);
	handle = dlopen(path, RTLD_NOW);
	if (!handle)
		errx(1, "%s", dlerror());
	return (struct hop){ dlsym(handle, "hop") };
}

#endif /* SYSPROF_HOP_H */
