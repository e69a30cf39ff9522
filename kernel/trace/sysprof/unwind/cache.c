// SPDX-License-Identifier: GPL-2.0
/*
 * The rule cache: one table of a fixed size, for all CPUs, processes and instances.
 *
 * Nobody waits here. Each set has a sequence count, which is odd while the set
 * is written. A reader that meets a writer takes that for a miss, and a writer
 * that meets another drops its rule.
 */
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/rcupdate.h>
#include <linux/slab.h>
#include <linux/sysprof_cache.h>
#include <linux/sysprof_unwind.h>

#define WAYS_BITS	2
#define WAYS		BIT(WAYS_BITS)
/* More CPUs run more code, up to a point. */
#define MAX_CPU_BITS	4

/*
 * An entry is for a span of addresses, and is put into the sets of the blocks that the
 * span covers. A prologue has a rule for each instruction, and an interpreter one for
 * many pages. So that neither fills many ways, the block's size depends on the span's.
 * Rules that come from following the code have short spans, and need only two sizes.
 */
#define SMALL_BITS	(SYSPROF_FRAME_POINTER ? 3 : 6)
#define MEDIUM_BITS	(SYSPROF_FRAME_POINTER ? 8 : SMALL_BITS)
#define LARGE_BITS	12
#define SHORT_SPAN	32
#define LONG_SPAN	512
/* Only this many blocks on either side of the address that was asked for. */
#define NEAR_BLOCKS	2UL

/**
 * struct cache_entry - the answer for a span of addresses
 * @tag: from make_tag(); 0 if unused
 * @first: the lowest address
 * @extent: the highest address less @first
 * @answer: the rule
 */
struct cache_entry {
	unsigned long		tag;
	unsigned long		first;
	u32			extent;
	struct sysprof_answer	answer;
};

struct cache_set {
	unsigned int		seq;
	struct cache_entry	ways[WAYS];
};

struct rule_cache {
	unsigned int		bits;
	struct cache_set	sets[];
};

static struct rule_cache __rcu *rule_cache __read_mostly;

DEFINE_PER_CPU(struct sysprof_history *, sysprof_histories);

/* The same bytes have other rules in another instruction set, and as a return address. */
static unsigned long make_tag(unsigned long key, unsigned long pc, bool interrupted)
{
	return key << 2 | (pc & SYSPROF_PC_MODE) << 1 | interrupted;
}

static __always_inline struct cache_set *find_set(struct rule_cache *cache, unsigned long tag,
						  unsigned long block)
{
	return &cache->sets[hash_32(block + __hash_32(tag), cache->bits)];
}

static __always_inline bool search_set(const struct cache_set *set, unsigned long tag,
				       unsigned long pc, struct sysprof_answer *answer)
{
	/* Pairs with the release in write_set(). */
	unsigned int seq = smp_load_acquire(&set->seq);
	unsigned int i;

#pragma GCC unroll 4
	for (i = 0; i < WAYS; i++) {
		const struct cache_entry *way = &set->ways[i];

		/* What a writer has torn fails the check of the count. */
		if (data_race(way->tag != tag || pc - way->first > way->extent))
			continue;
		*answer = data_race(way->answer); /* Likewise. */
		/* Read the entry before checking that it was not being written. */
		smp_rmb();
		return READ_ONCE(set->seq) == (seq & ~1);
	}
	return false;
}

/**
 * sysprof_cache_lookup - look for a cached rule
 * @key: the code that @pc is in; not 0
 * @pc: the address
 * @interrupted: execution stopped there; otherwise it is a return address
 * @answer: the result; may be written even if there is none
 *
 * Context: Under RCU, or with interrupts off.
 * Return: True if the rule was found.
 */
bool sysprof_cache_lookup(unsigned long key, unsigned long pc, bool interrupted,
			  struct sysprof_answer *answer)
{
	struct rule_cache *cache = rcu_dereference_check(rule_cache, rcu_read_lock_any_held());
	unsigned long tag = make_tag(key, pc, interrupted);

	if (!cache)
		return false;
	return search_set(find_set(cache, tag, pc >> MEDIUM_BITS), tag, pc, answer) ||
	       (SYSPROF_FRAME_POINTER &&
		search_set(find_set(cache, tag, pc >> SMALL_BITS), tag, pc, answer)) ||
	       search_set(find_set(cache, tag, pc >> LARGE_BITS), tag, pc, answer);
}

/**
 * sysprof_cache_known - look for a cached rule that a search can build on
 * @key: the code that @pc is in; not 0
 * @pc: the address
 * @interrupted: execution stopped there; otherwise it is a return address
 * @rule: the result
 *
 * Context: Any.
 * Return: True if there is such a rule, and it has no flags.
 */
bool sysprof_cache_known(unsigned long key, unsigned long pc, bool interrupted,
			 struct sysprof_rule *rule)
{
	unsigned long tag = make_tag(key, pc, interrupted);
	struct sysprof_answer answer;
	struct rule_cache *cache;

	guard(rcu)();
	cache = rcu_dereference(rule_cache);
	/* Most of these fail, so only the likeliest set is tried. */
	if (!cache || !search_set(find_set(cache, tag, pc >> MEDIUM_BITS), tag, pc, &answer) ||
	    answer.stop || answer.rule.flags)
		return false;
	*rule = answer.rule;
	return true;
}

/* Takes the place of the oldest entry. */
static void write_set(struct cache_set *set, const struct cache_entry *new)
{
	unsigned int seq = READ_ONCE(set->seq) & ~1;

	if (cmpxchg(&set->seq, seq, seq + 1) != seq)
		return;
	set->ways[seq / 2 % WAYS] = *new;
	/* Pairs with the acquire in search_set(). */
	smp_store_release(&set->seq, seq + 2);
}

/**
 * sysprof_cache_insert - cache a rule
 * @key: the code that @pc is in; not 0
 * @pc: the address
 * @interrupted: execution stopped there; otherwise it is a return address
 * @span: the addresses around @pc that have the same answer
 * @answer: the rule
 *
 * Context: Any.
 */
void sysprof_cache_insert(unsigned long key, unsigned long pc, bool interrupted,
			  const struct sysprof_span *span, const struct sysprof_answer *answer)
{
	unsigned long length = span->last - span->first, block, last;
	const struct cache_entry new = {
		.tag	= make_tag(key, pc, interrupted),
		.first	= span->first,
		.extent	= min_t(unsigned long, length, U32_MAX),
		.answer	= *answer,
	};
	unsigned int bits = length < SHORT_SPAN ? SMALL_BITS :
			    length < LONG_SPAN ? MEDIUM_BITS : LARGE_BITS;
	struct rule_cache *cache;

	block = (pc - min(pc - span->first, NEAR_BLOCKS << bits)) >> bits;
	last = (pc + min(span->last - pc, NEAR_BLOCKS << bits)) >> bits;

	guard(irqsave)();
	cache = rcu_dereference_sched(rule_cache);
	for (; cache && block <= last; block++)
		write_set(find_set(cache, new.tag, block), &new);
}

/**
 * sysprof_cache_alloc - make an empty cache, and each CPU's history
 *
 * Context: Process, one caller at a time. May sleep.
 * Return: 0, or -ENOMEM.
 */
int sysprof_cache_alloc(void)
{
	unsigned int bits = CONFIG_SYSPROF_RULE_CACHE_SHIFT - WAYS_BITS +
			    min_t(unsigned int, order_base_2(num_possible_cpus()), MAX_CPU_BITS);
	struct sysprof_history *history;
	struct rule_cache *cache;
	int cpu;

	cache = kvzalloc(struct_size(cache, sets, BIT(bits)), GFP_KERNEL);
	if (!cache)
		return -ENOMEM;
	cache->bits = bits;
	rcu_assign_pointer(rule_cache, cache);

	for_each_possible_cpu(cpu) {
		history = kvzalloc_node(sizeof(*history), GFP_KERNEL, cpu_to_node(cpu));
		if (!history) {
			sysprof_cache_free();
			return -ENOMEM;
		}
		/* Task work of an earlier session may still be walking. */
		smp_store_release(per_cpu_ptr(&sysprof_histories, cpu), history);
	}
	return 0;
}

/**
 * sysprof_cache_free - undo sysprof_cache_alloc()
 *
 * Context: Process, one caller at a time. May sleep.
 */
void sysprof_cache_free(void)
{
	struct sysprof_history *history;
	int cpu;

	kvfree_rcu_mightsleep(rcu_replace_pointer(rule_cache, NULL, true));
	for_each_possible_cpu(cpu) {
		history = xchg(per_cpu_ptr(&sysprof_histories, cpu), NULL);
		kvfree_rcu_mightsleep(history);
	}
}
