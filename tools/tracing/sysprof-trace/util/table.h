/* SPDX-License-Identifier: GPL-2.0 */
/* Hash tables and arenas. All zero is an empty one. */
#ifndef SYSPROF_TRACE_TABLE_H
#define SYSPROF_TRACE_TABLE_H

#include "util/util.h"

/* Memory that is handed out zeroed, and freed all at once. */
struct arena {
	struct arena_block	*blocks;
	char			*next;
	size_t			left;
};

void *arena_alloc(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *data, size_t size);
void arena_free(struct arena *arena);

/* A map from two words to a pointer that is not NULL. */
struct map {
	struct map_slot {
		u64	a;
		u64	b;
		void	*value;
	}		*slots;
	size_t		size;
	size_t		used;
};

static inline u64 hash_words(u64 a, u64 b)
{
	u64 hash = (a * UINT64_C(0x9e3779b97f4a7c15)) ^ b;

	hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
	return hash ^ hash >> 32;
}

static inline struct map_slot *map_slot(const struct map *map, u64 a, u64 b)
{
	for (size_t i = hash_words(a, b); ; i++) {
		struct map_slot *slot = &map->slots[i & (map->size - 1)];

		if (!slot->value || (slot->a == a && slot->b == b))
			return slot;
	}
}

static inline void *map_get(const struct map *map, u64 a, u64 b)
{
	return map->size ? map_slot(map, a, b)->value : NULL;
}

void map_set(struct map *map, u64 a, u64 b, void *value);
void map_free(struct map *map);

/* The first value at or after *@at, which starts at 0, or NULL at the end. */
void *map_next(const struct map *map, size_t *at);

/* Keeps one copy of each run of bytes, followed by a null byte. */
struct strings {
	struct map	map;
	struct arena	arena;
};

const char *intern_bytes(struct strings *strings, const void *bytes, size_t len);
const char *intern(struct strings *strings, const char *string);
__printf(2, 3) const char *intern_format(struct strings *strings, const char *fmt, ...);
void strings_free(struct strings *strings);

#endif /* SYSPROF_TRACE_TABLE_H */
