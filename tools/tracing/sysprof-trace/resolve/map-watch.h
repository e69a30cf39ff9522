/* SPDX-License-Identifier: GPL-2.0 */
/* Notes when each /tmp/perf-PID.map grows, which gives its lines the times that they lack. */
#ifndef SYSPROF_TRACE_MAP_WATCH_H
#define SYSPROF_TRACE_MAP_WATCH_H

#include "resolve/code-table.h"
#include "resolve/namespace.h"

struct watched_map;

/* Starts a thread that watches this machine's /tmp. Returns NULL if it cannot. */
struct map_watch *map_watch_new(void);
void map_watch_free(struct map_watch *watch);

/* Watches the /tmp of @object's process too, and keeps it open. False if it is out of reach. */
bool map_watch_add(struct map_watch *watch, struct namespaces *namespaces,
		   const struct object *object);

/* Watches for @object what @from watches for @old, and takes over the times that it has noted. */
void map_watch_inherit(struct map_watch *watch, const struct object *object, struct map_watch *from,
		       const struct object *old);

/**
 * struct map_state - a map as it is now
 * @map: for map_watch_time()
 * @handle: an O_PATH descriptor of whatever has its name, for the caller to close
 * @size: the bytes whose times are known
 * @generation: grows when the file is begun anew
 */
struct map_state {
	struct watched_map	*map;
	int			handle;
	u64			size;
	u32			generation;
};

/* Returns false if the process of @object has no map. */
bool map_watch_find(struct map_watch *watch, const struct object *object, struct map_state *state);

/* When the function was made whose line ends at @offset. */
struct time_range map_watch_time(struct map_watch *watch, const struct watched_map *map,
				 u64 offset);

#endif /* SYSPROF_TRACE_MAP_WATCH_H */
