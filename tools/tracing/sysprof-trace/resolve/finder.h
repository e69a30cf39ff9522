/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the file that an object was, and makes sure that it is that file. */
#ifndef SYSPROF_TRACE_FINDER_H
#define SYSPROF_TRACE_FINDER_H

#include "resolve/image.h"
#include "resolve/resolver.h"

/* What is known of an offset in an object. @addr is its address in @image, if that is set. */
struct lookup {
	const char	*name;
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

/* Brings the symbols of anonymous memory up to date with its process's perf-PID.map. */
void finder_read_perf_map(struct finder *finder, struct object *object);

#endif /* SYSPROF_TRACE_FINDER_H */
