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
#include <linux/userfaultfd_k.h>

#include "rules.h"

/* Enough for a rule finder's first look at a mapping. */
#define OPEN_BUDGET	(1 << 20)

DEFINE_PER_CPU(struct sysprof_rule_set *, sysprof_rule_cache);

struct code_reader {
	struct unwind_user_code		code;
	const struct sysprof_mapping	*map;
	bool				failed;
	bool				unwatched;
};

/**
 * sysprof_fault_in - make a page of the current task readable
 * @addr: an address in it
 *
 * A walk may be handed any address. Unlike a plain access, this grows no stack,
 * touches no device, and never waits for a userfaultfd handler, which could be
 * this very thread.
 *
 * Context: Process. May sleep.
 * Return: True if a read is now worth trying.
 */
bool sysprof_fault_in(unsigned long addr)
{
	struct mm_struct *mm = current->mm;
	struct vm_area_struct *vma;
	bool unlocked = false, ok;

	if (mmap_read_lock_killable(mm))
		return false;
	vma = vma_lookup(mm, addr);
	ok = vma && vma->vm_flags & VM_READ && !(vma->vm_flags & (VM_IO | VM_PFNMAP)) &&
	     !userfaultfd_armed(vma);
	/* A task that is being killed waits for nothing, but can have what is in memory. */
	if (ok && fatal_signal_pending(current))
		ok = !(handle_mm_fault(vma, addr, FAULT_FLAG_ALLOW_RETRY | FAULT_FLAG_RETRY_NOWAIT,
				       NULL) & (VM_FAULT_ERROR | VM_FAULT_RETRY));
	else if (ok)
		ok = !fixup_user_fault(mm, addr, 0, &unlocked);
	mmap_read_unlock(mm);
	return ok;
}

static int code_read(struct unwind_user_code *code, unsigned long addr, void *buf, size_t len)
{
	struct code_reader *reader = container_of(code, struct code_reader, code);
	const void __user *from = (const void __user *)addr;
	unsigned long page;

	if (addr < reader->map->watch_start || addr + len > reader->map->watch_end)
		reader->unwatched = true;
	if (!copy_from_user_nofault(buf, from, len))
		return 0;

	if (code->may_sleep && access_ok(from, len)) {
		for (page = addr & PAGE_MASK; page < addr + len; page += PAGE_SIZE)
			if (!sysprof_fault_in(page))
				break;
		if (!copy_from_user_nofault(buf, from, len))
			return 0;
	}
	reader->failed = true;
	return -EFAULT;
}

static void reader_init(struct code_reader *reader, const struct sysprof_mapping *map,
			const struct unwind_user_state *state, bool may_sleep, int budget)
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
			.may_sleep	= may_sleep,
		},
		.map = map,
	};
}

/**
 * sysprof_rules_open - let the rule finder look at a new mapping
 * @map: the mapping, not yet published
 * @file: the mapped file, or NULL
 * @state: the walk that met it
 *
 * Context: The sampled task's own. May sleep.
 */
void sysprof_rules_open(struct sysprof_mapping *map, struct file *file,
			const struct unwind_user_state *state)
{
	struct code_reader reader;

	if (!SYSPROF_HAVE_FINDER)
		return;
	reader_init(&reader, map, state, true, OPEN_BUDGET);
	unwind_user_open(&map->tables, &reader.code, file);
}

static void rule_keep(const struct sysprof_rule *rule, unsigned long pc)
{
	struct sysprof_rule_set *cache;
	struct sysprof_rule *ways;
	unsigned int i;

	guard(irqsave)();
	cache = __this_cpu_read(sysprof_rule_cache);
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
	return how == (UNWIND_BASE_CFA | UNWIND_LOAD) && off < 0 && off > -SYSPROF_PLAIN_REACH &&
	       IS_ALIGNED(off, sizeof(long));
}

static bool is_plain(const struct unwind_user_rule *rule)
{
	unsigned int i;

	for (i = 0; i < UNWIND_NR_FP; i++)
		if (!is_plain_load(rule->fp[i], rule->fp_off[i]) &&
		    (rule->fp[i] != UNWIND_BASE_FP0 + i || rule->fp_off[i]))
			return false;
	return !rule->flags && !rule->cfa_add && is_plain_load(rule->ra, rule->ra_off) &&
	       (rule->cfa == UNWIND_BASE_SP || rule->cfa == UNWIND_BASE_FP0) && rule->cfa_off > 0 &&
	       IS_ALIGNED(rule->cfa_off, sizeof(long));
}

/**
 * sysprof_rules_find - work out a rule, and cache it if that is safe
 * @map: the mapping that holds @state->pc; if @may_sleep, the caller's own copy
 * @state: the frame
 * @may_sleep: pages may be faulted in
 * @budget: the work left for this sample
 * @found: the answer
 *
 * Context: The sampled task's own, or an interrupt on top of it.
 * Return: False if only a call that may sleep can answer.
 */
bool sysprof_rules_find(const struct sysprof_mapping *map, const struct unwind_user_state *state,
			bool may_sleep, int *budget, struct sysprof_rule *found)
{
	const unsigned long block = state->interrupted ? BIT(SYSPROF_BLOCK_BITS) - 1 : 0;
	const unsigned long pc = state->pc;
	struct unwind_user_span span = { pc, pc };
	struct code_reader reader;
	enum unwind_stop stop;

	if (!SYSPROF_HAVE_FINDER)
		return false;
	reader_init(&reader, map, state, may_sleep, *budget);
	stop = unwind_user_frame(&reader.code, &map->tables, pc, state->interrupted,
				 &found->rule, &span);
	*budget = reader.code.budget;
	found->stop = stop;
	found->plain = false;

	if (reader.failed || stop == UNWIND_UNREADABLE || stop == UNWIND_BUDGET ||
	    stop == UNWIND_UNFINISHED)
		return may_sleep;

	if (map->key && !reader.unwatched) {
		found->key = map->key + state->interrupted;
		found->first = max(span.first, pc & ~block);
		found->extent = min(span.last, pc | block) - found->first;
		found->plain = !stop && is_plain(&found->rule);
		rule_keep(found, pc);
		/* Only what comes out of the cache shows that there is one. */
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
