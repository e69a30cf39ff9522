// SPDX-License-Identifier: GPL-2.0
/*
 * Asks the architecture's rule finder, and caches what it says.
 *
 * Rules come from memory that the process controls. They are keyed by a
 * mapping of one address space, so no process can plant a rule for another,
 * and are kept only if all that the finder read is watched for changes.
 */
#include <linux/mm.h>
#include <linux/slab.h>

#include "rules.h"

/* Enough for a rule finder's first look at a mapping. */
#define OPEN_BUDGET	(1 << 20)

DEFINE_PER_CPU(struct sysprof_rule_set *, sysprof_rule_cache);

struct code_reader {
	struct sysprof_code		code;
	const struct sysprof_mapping	*map;
	struct sysprof_access		*access;
	struct file			*file;
	bool				failed;
	bool				unwatched;
};

static int code_read(struct sysprof_code *code, unsigned long addr, void *buf, size_t len)
{
	struct code_reader *reader = container_of(code, struct code_reader, code);
	const void __user *from = (const void __user *)addr;
	unsigned long page;

	if (addr < reader->map->watch_start || addr + len > reader->map->watch_end)
		reader->unwatched = true;
	/* A search can be long, and reads all the way. */
	if (code->may_sleep)
		cond_resched();
	if (!copy_from_user_nofault(buf, from, len))
		return 0;

	if (code->may_sleep && access_ok(from, len)) {
		for (page = addr & PAGE_MASK; page < addr + len; page += PAGE_SIZE)
			if (!sysprof_fault_in(reader->access, page))
				break;
		if (!copy_from_user_nofault(buf, from, len))
			return 0;
	}
	reader->failed = true;
	return -EFAULT;
}

static int code_read_file(struct sysprof_code *code, u64 offset, void *buf, size_t len)
{
	struct code_reader *reader = container_of(code, struct code_reader, code);
	int err = sysprof_read_file(reader->access, reader->file, offset, buf, len);

	reader->failed |= err == -EIO;
	return err;
}

static void reader_init(struct code_reader *reader, const struct sysprof_mapping *map,
			const struct sysprof_frame *state, struct sysprof_access *access,
			int budget)
{
	*reader = (struct code_reader){
		.code = {
			.read		= code_read,
			.start		= map->start,
			.end		= map->end,
			.image		= map->image,
			.budget		= budget,
			.word		= state->word,
			.abi		= state->abi,
			.may_sleep	= access,
		},
		.map	= map,
		.access	= access,
	};
}

/**
 * sysprof_rules_open - let the rule finder look at a new mapping
 * @map: the mapping, not yet published
 * @file: the mapped file, or NULL
 * @state: the walk that met it
 * @access: that walk's
 *
 * Context: Process. May sleep.
 */
void sysprof_rules_open(struct sysprof_mapping *map, struct file *file,
			const struct sysprof_frame *state, struct sysprof_access *access)
{
	struct code_reader reader;

	if (!SYSPROF_HAVE_FINDER)
		return;
	reader_init(&reader, map, state, access, OPEN_BUDGET);
	reader.file = file;
	reader.code.read_file = file ? code_read_file : NULL;
	sysprof_open_tables(&map->tables, &reader.code);
	map->unread = reader.failed;
}

static void rule_keep(const struct sysprof_cached_rule *rule, unsigned long pc)
{
	struct sysprof_rule_set *cache;
	struct sysprof_cached_rule *ways;
	unsigned int i;

	guard(irqsave)();
	cache = READ_ONCE(*this_cpu_ptr(&sysprof_rule_cache));
	if (!cache)
		return;
	if (rule->key & 1)
		pc >>= rule->extent < SYSPROF_SHORT_RUN ? SYSPROF_SMALL_BITS : SYSPROF_BLOCK_BITS;
	/* First in, first out: a hit then writes nothing. */
	ways = sysprof_rule_ways(cache, rule->key, pc);
	for (i = SYSPROF_RULE_WAYS - 1; i; i--)
		ways[i] = ways[i - 1];
	ways[0] = *rule;
}

static bool is_plain_load(unsigned int how, s32 off)
{
	return how == (SYSPROF_BASE_CFA | SYSPROF_LOAD) && off < 0 && off > -SYSPROF_PLAIN_REACH &&
	       IS_ALIGNED(off, sizeof(long));
}

static bool is_plain(const struct sysprof_rule *rule)
{
	unsigned int i;

	for (i = 0; i < SYSPROF_NR_FP; i++)
		if (!is_plain_load(rule->fp[i], rule->fp_off[i]) &&
		    (rule->fp[i] != SYSPROF_BASE_FP0 + i || rule->fp_off[i]))
			return false;
	return !rule->flags && !rule->cfa_add && is_plain_load(rule->ra, rule->ra_off) &&
	       (rule->cfa == SYSPROF_BASE_SP || rule->cfa == SYSPROF_BASE_FP0) && rule->cfa_off > 0 &&
	       IS_ALIGNED(rule->cfa_off, sizeof(long));
}

/**
 * sysprof_rules_find - work out a rule, and cache it if that is safe
 * @map: the mapping that holds @state->pc; with @access, the caller's own copy
 * @state: the frame
 * @access: the means to fault pages in; NULL where nothing may sleep
 * @budget: the work left for this sample
 * @found: the answer
 *
 * Context: Any, in the sampled task's address space. May sleep if there is @access.
 * Return: False if only a call that may sleep can answer.
 */
bool sysprof_rules_find(const struct sysprof_mapping *map, const struct sysprof_frame *state,
			struct sysprof_access *access, int *budget, struct sysprof_cached_rule *found)
{
	const unsigned long block = state->interrupted ? BIT(SYSPROF_BLOCK_BITS) - 1 : 0;
	const unsigned long pc = state->pc;
	struct sysprof_span span = { pc, pc };
	struct code_reader reader;
	enum sysprof_stop stop;

	if (!SYSPROF_HAVE_FINDER)
		return false;
	reader_init(&reader, map, state, access, *budget);
	stop = map->unread ? SYSPROF_UNREADABLE :
			     sysprof_find_rule(&reader.code, &map->tables, pc, state->interrupted,
					       &found->rule, &span);
	*budget = reader.code.budget;
	found->stop = stop;
	found->plain = false;

	if (reader.failed || stop == SYSPROF_UNREADABLE || stop == SYSPROF_BUDGET ||
	    stop == SYSPROF_UNFINISHED)
		return access;

	if (map->key && !reader.unwatched) {
		found->key = map->key + state->interrupted;
		found->first = max(span.first, pc & ~block);
		found->extent = min(span.last, pc | block) - found->first;
		found->plain = !stop && is_plain(&found->rule);
		rule_keep(found, pc);
		/* The fast path needs the cache, so only cached rules may use it. */
		found->plain = false;
	}
	return true;
}

/**
 * sysprof_rules_alloc - give each CPU an empty cache
 *
 * Context: Process. May sleep.
 * Return: 0, or -ENOMEM.
 */
int sysprof_rules_alloc(void)
{
	struct sysprof_rule_set *cache;
	int cpu;

	if (!SYSPROF_HAVE_FINDER)
		return 0;
	for_each_possible_cpu(cpu) {
		cache = kvzalloc_node(sizeof(*cache) << SYSPROF_RULE_SET_BITS, GFP_KERNEL,
				      cpu_to_node(cpu));
		if (!cache) {
			sysprof_rules_free();
			return -ENOMEM;
		}
		/* Task work of an earlier session may still be running. */
		smp_store_release(per_cpu_ptr(&sysprof_rule_cache, cpu), cache);
	}
	return 0;
}

/**
 * sysprof_rules_free - take the caches away
 *
 * Context: Process. May sleep.
 */
void sysprof_rules_free(void)
{
	struct sysprof_rule_set *cache;
	int cpu;

	for_each_possible_cpu(cpu) {
		cache = xchg(per_cpu_ptr(&sysprof_rule_cache, cpu), NULL);
		if (cache)
			kvfree_rcu_mightsleep(cache);
	}
}
