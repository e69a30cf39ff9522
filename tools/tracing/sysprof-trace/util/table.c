// SPDX-License-Identifier: GPL-2.0
/* Hash tables and arenas. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/table.h"

#define ARENA_BLOCK	(64 << 10)

struct arena_block {
	struct arena_block	*next;
	u64			data[];
};

void *arena_alloc(struct arena *arena, size_t size)
{
	size = roundup(size ?: 1, sizeof(u64));
	if (size > arena->left) {
		size_t room = MAX(size, ARENA_BLOCK);
		struct arena_block *block = xmalloc(sizeof(*block) + room);

		block->next = arena->blocks;
		arena->blocks = block;
		arena->next = (char *)block->data;
		arena->left = room;
	}
	arena->next += size;
	arena->left -= size;
	return memset(arena->next - size, 0, size);
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
	return memcpy(arena_alloc(arena, size), data, size);
}

void arena_free(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		free(block);
	}
	*arena = (struct arena){};
}

static void map_grow(struct map *map)
{
	struct map old = *map;

	map->size = old.size ? old.size * 2 : 16;
	map->slots = xcalloc(map->size, sizeof(*map->slots));
	for (size_t i = 0; i < old.size; i++) {
		if (old.slots[i].value)
			*map_slot(map, old.slots[i].a, old.slots[i].b) = old.slots[i];
	}
	free(old.slots);
}

void map_set(struct map *map, u64 a, u64 b, void *value)
{
	struct map_slot *slot;

	if (map->used >= map->size / 4 * 3)
		map_grow(map);
	slot = map_slot(map, a, b);
	map->used += !slot->value;
	*slot = (struct map_slot){ a, b, value };
}

void *map_next(const struct map *map, size_t *at)
{
	while (*at < map->size) {
		void *value = map->slots[(*at)++].value;

		if (value)
			return value;
	}
	return NULL;
}

void map_free(struct map *map)
{
	free(map->slots);
	*map = (struct map){};
}

static u64 hash_bytes(const char *bytes, size_t len)
{
	u64 hash = len, word;

	for (; len >= sizeof(word); bytes += sizeof(word), len -= sizeof(word)) {
		memcpy(&word, bytes, sizeof(word));
		hash = hash_words(hash, word);
	}
	word = 0;
	memcpy(&word, bytes, len);
	return hash_words(hash, word);
}

const char *intern_bytes(struct strings *strings, const void *bytes, size_t len)
{
	u64 key = hash_bytes(bytes, len);
	char *copy;

	/* Different bytes with one hash take the next free key. */
	for (; (copy = map_get(&strings->map, key, len)); key++) {
		if (!memcmp(copy, bytes, len))
			return copy;
	}
	copy = memcpy(arena_alloc(&strings->arena, len + 1), bytes, len);
	map_set(&strings->map, key, len, copy);
	return copy;
}

const char *intern(struct strings *strings, const char *string)
{
	return intern_bytes(strings, string, strlen(string));
}

const char *intern_format(struct strings *strings, const char *fmt, ...)
{
	const char *copy;
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	copy = intern(strings, text);
	free(text);
	return copy;
}

void strings_free(struct strings *strings)
{
	map_free(&strings->map);
	arena_free(&strings->arena);
}
