/* SPDX-License-Identifier: GPL-2.0 */
/* Unwind rules for user code: the cache, and the way to the rule finder. */
#ifndef _SYSPROF_RULES_H
#define _SYSPROF_RULES_H

#include <linux/hash.h>
#include <linux/percpu.h>
#include <linux/sizes.h>

#include "../mm/space.h"

/* Where there are frame pointers, the rule finder is optional. */
#define SYSPROF_HAVE_FINDER	(!SYSPROF_FRAME_POINTER || IS_ENABLED(CONFIG_SYSPROF_EH_FRAME))

#define SYSPROF_RULE_WAYS	4
#define SYSPROF_RULE_SET_BITS	(CONFIG_SYSPROF_RULE_CACHE_SHIFT - 2)

/*
 * Interrupted addresses in one block often share a rule, so they share a set. But a
 * prologue has a rule for each instruction, which would overfill that set. A rule
 * for a short run of addresses therefore goes into the set of a much smaller block.
 */
#define SYSPROF_BLOCK_BITS	(SYSPROF_FRAME_POINTER ? 8 : 7)
#define SYSPROF_SMALL_BITS	(SYSPROF_FRAME_POINTER ? 2 : 5)
#define SYSPROF_SHORT_RUN	32

/*
 * A plain rule finds the frame from sp or the first frame register, and loads the
 * return address from it, no further down than this. It either loads a frame
 * register likewise, or leaves it alone and has an offset of 0 for it.
 */
#define SYSPROF_PLAIN_REACH	SZ_64K

/**
 * struct sysprof_cached_rule - the rule finder's answer for a run of addresses
 * @key: the mapping's key, plus 1 for interrupted addresses; 0 if unused
 * @first: the lowest address
 * @extent: the highest address less @first
 * @stop: why there is no @rule, or %SYSPROF_OK
 * @plain: @rule is plain, and is in the cache
 * @rule: the rule
 */
struct sysprof_cached_rule {
	u64			key;
	unsigned long		first;
	u16			extent;
	u8			stop;
	bool			plain;
	struct sysprof_rule	rule;
};

struct sysprof_rule_set {
	struct sysprof_cached_rule	ways[SYSPROF_RULE_WAYS];
};

/* Each CPU's own, shared by all instances; NULL while there are none. */
DECLARE_PER_CPU(struct sysprof_rule_set *, sysprof_rule_cache);

int sysprof_rules_alloc(void);
void sysprof_rules_free(void);
void sysprof_rules_open(struct sysprof_mapping *map, struct file *file,
			const struct sysprof_frame *state, struct sysprof_access *access);
bool sysprof_rules_find(const struct sysprof_mapping *map, const struct sysprof_frame *state,
			struct sysprof_access *access, int *budget, struct sysprof_cached_rule *found);

static __always_inline struct sysprof_cached_rule *
sysprof_rule_ways(struct sysprof_rule_set *cache, u64 key, unsigned long block)
{
	/* The key sets apart forked processes, whose addresses are the same. */
	return cache[hash_32(block + key, SYSPROF_RULE_SET_BITS)].ways;
}

static __always_inline const struct sysprof_cached_rule *
sysprof_rule_among(const struct sysprof_cached_rule *way, u64 key, unsigned long pc)
{
	unsigned int i;

	for (i = 0; i < SYSPROF_RULE_WAYS; i++, way++)
		if (pc - way->first <= way->extent && way->key == key)
			return way;
	return NULL;
}

/**
 * sysprof_rule_lookup - look for the cached rule of an interrupted address
 * @cache: this CPU's
 * @key: as in &struct sysprof_cached_rule; not 0
 * @pc: the address
 *
 * Context: Interrupts off.
 * Return: The rule, or NULL.
 */
static __always_inline const struct sysprof_cached_rule *
sysprof_rule_lookup(struct sysprof_rule_set *cache, u64 key, unsigned long pc)
{
	unsigned long block = pc >> SYSPROF_BLOCK_BITS, small = pc >> SYSPROF_SMALL_BITS;

	return sysprof_rule_among(sysprof_rule_ways(cache, key, block), key, pc) ?:
	       sysprof_rule_among(sysprof_rule_ways(cache, key, small), key, pc);
}

/* The same for a return address, whose rule is kept for that address alone. */
static __always_inline const struct sysprof_cached_rule *
sysprof_rule_lookup_return(struct sysprof_rule_set *cache, u64 key, unsigned long pc)
{
	const struct sysprof_cached_rule *way = sysprof_rule_ways(cache, key, pc);
	unsigned int i;

	for (i = 0; i < SYSPROF_RULE_WAYS; i++, way++)
		if (likely(way->first == pc && way->key == key))
			return way;
	return NULL;
}

#endif /* _SYSPROF_RULES_H */
