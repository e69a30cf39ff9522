/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the file that an object was, and makes sure that it is that file. */
#ifndef SYSPROF_TRACE_FINDER_H
#define SYSPROF_TRACE_FINDER_H

#include "resolve/image.h"
#include "resolve/intern.h"

/**
 * struct lookup - what is known of an offset in an object
 * @name: its function, or NULL
 * @module: for kernel code, the module that it has turned out to be in, or NULL
 * @image: its file, or NULL
 * @addr: its address in @image
 */
struct lookup {
	const char	*name;
	const char	*module;
	struct image	*image;
	u64		addr;
};

struct finder *finder_new(struct resolver *resolver);
void finder_free(struct finder *finder);

/* Looks for the object's file, once, and warns if there is none. */
struct image *finder_open(struct finder *finder, struct object *object);

/* The same, and then looks for a symbol. */
void finder_look_up(struct finder *finder, struct object *object, u64 offset, struct lookup *found);

/* Opens any ELF file, which lasts as long as the finder; or returns NULL. */
struct image *finder_open_path(struct finder *finder, const char *path);

/* The same for @fd, which it takes over. Debug files are looked for beside @path. */
struct image *finder_open_fd(struct finder *finder, int fd, const char *path);

/* See resolver_hold(). */
bool finder_hold(struct finder *finder, const struct object *object);

/* See resolver_inherit(). @old is @object as the predecessor has it. */
void finder_inherit(const struct object *object, const struct object *old);

#endif /* SYSPROF_TRACE_FINDER_H */
