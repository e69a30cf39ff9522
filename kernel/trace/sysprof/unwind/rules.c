// SPDX-License-Identifier: GPL-2.0
/*
 * Asks the architecture's rule finder about user code, and caches what it says.
 *
 * A rule is kept under the key of what the finder read. A file's key is used only
 * for what was read from the page cache, at addresses that are the file's own, so
 * nothing that a process does to its memory can plant a rule for another.
 */
#include "../mm/reader.h"
#include "rules.h"

/* How much generated code around an address vouches for its rule, and where that begins. */
#define CHECKED_BYTES	64
#define CHECKED_BEFORE	24

/*
 * A JIT replaces code without notice. So its rules are not cached by address, but by
 * a hash of the address and of the code there. Returns 0 if that cannot be read.
 */
static unsigned long generated_place(const struct sysprof_mapping *map,
				     const struct sysprof_frame *frame)
{
	unsigned long from = clamp(round_down(frame->pc - CHECKED_BEFORE, sizeof(long)),
				   map->start, map->end - CHECKED_BYTES);
	unsigned long words[CHECKED_BYTES / sizeof(long)];
	unsigned long hash = frame->pc << 1 | frame->interrupted;
	unsigned int i;

	if (copy_from_user_nofault(words, (const void __user *)from, sizeof(words)))
		return 0;
	for (i = 0; i < ARRAY_SIZE(words); i++) {
		hash *= GOLDEN_RATIO_PRIME;
		hash ^= (hash >> BITS_PER_LONG / 2) ^ words[i];
	}
	return hash;
}

/* As sysprof_rules_lookup(), for a mapping of generated code. */
bool sysprof_rules_lookup_generated(const struct sysprof_mapping *map,
				    const struct sysprof_frame *frame,
				    struct sysprof_answer *answer)
{
	unsigned long place = generated_place(map, frame);

	return place && sysprof_cache_lookup(map->key, place, false, answer);
}

struct search {
	struct sysprof_reader	reader;
	unsigned long		key;
};

static bool known_rule(struct sysprof_code *code, unsigned long pc, bool interrupted,
		       struct sysprof_rule *rule)
{
	return sysprof_cache_known(container_of(code, struct search, reader.code)->key, pc,
				   interrupted, rule);
}

/* Would asking again, with more time or with the missing pages, be of any use? */
static bool is_provisional(enum sysprof_stop stop)
{
	return stop == SYSPROF_UNREADABLE || stop == SYSPROF_BUDGET || stop == SYSPROF_UNFINISHED;
}

/**
 * sysprof_rules_find - work out a rule, and cache it if that is safe
 * @map: the mapping that holds @frame->pc; with @access, the caller's own copy
 * @frame: the frame
 * @access: the means to bring pages in; NULL where nothing may sleep
 * @budget: the work left for this sample
 * @answer: the result
 *
 * Context: Any, in the sampled task's address space. May sleep if there is @access;
 * otherwise interrupts are off.
 * Return: False if only a call that may sleep can answer.
 */
bool sysprof_rules_find(const struct sysprof_mapping *map, const struct sysprof_frame *frame,
			struct sysprof_access *access, int *budget, struct sysprof_answer *answer)
{
	const unsigned long pc = frame->pc + map->delta;
	struct sysprof_span span = { pc, pc };
	struct search search __uninitialized;
	struct sysprof_code *code = &search.reader.code;
	unsigned long place = 0;

	if (!SYSPROF_HAVE_FINDER)
		return false;
	if (map->source == SYSPROF_SOURCE_GENERATED)
		place = generated_place(map, frame);
	*answer = (struct sysprof_answer){ .stop = SYSPROF_UNREADABLE };
	search.key = map->key;
	if (sysprof_reader_open(&search.reader, map, frame, access)) {
		if (map->key && map->source != SYSPROF_SOURCE_GENERATED)
			code->known = known_rule;
		code->budget = *budget;
		answer->stop = sysprof_find_rule(code, search.reader.tables, pc, frame->interrupted,
						 &answer->rule, &span);
		*budget = code->budget;
	}
	if (!sysprof_reader_close(&search.reader) || is_provisional(answer->stop))
		return access;

	if (!map->key)
		return true;
	if (map->source != SYSPROF_SOURCE_GENERATED) {
		sysprof_cache_insert(map->key, pc, frame->interrupted, &span, answer);
	} else if (place && place == generated_place(map, frame)) {
		span = (struct sysprof_span){ place, place };
		sysprof_cache_insert(map->key, place, false, &span, answer);
	}
	return true;
}
