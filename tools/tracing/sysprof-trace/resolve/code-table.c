// SPDX-License-Identifier: GPL-2.0
/*
 * A function of up to 2^order bytes is kept in the bucket for its order and for its
 * address divided by 2^order. So adding one takes constant time, and those at an address
 * are in two buckets of each order. A bucket is in the order of time.
 */
#include <stdlib.h>

#include "resolve/code-table.h"

#define MIN_ORDER	8
#define ORDER_STEP	2
#define MAX_ORDER	40
/* An ambiguous name lists so many functions, and then "...". */
#define MAX_LISTED	2

struct function {
	u64			start;
	u64			size;
	u64			number;
	const char		*name;
	struct time_range	made;
};

struct bucket {
	struct function	*functions;
	size_t		nr;
	size_t		room;
};

/* A name, which holds from @from to before @until, while the table has @nr functions. */
struct answer {
	const char	*name;
	u64		from;
	u64		until;
	u64		nr;
};

/**
 * struct query - the search for what was at an address
 * @addr: the address
 * @time: when
 * @before: the last function that had certainly been made by then
 * @after: the first that had certainly not
 * @candidates: names that it may have had
 * @nr_candidates: how many
 * @from: since when the same would have been found
 * @until: and until when
 */
struct query {
	u64			addr;
	u64			time;
	const struct function	*before;
	const struct function	*after;
	const char		*candidates[MAX_LISTED + 1];
	unsigned int		nr_candidates;
	u64			from;
	u64			until;
};

void code_table_add(struct code_table *table, u64 start, u64 size, const char *name,
		    struct time_range made)
{
	unsigned int order = MIN_ORDER;
	struct bucket *bucket;

	if (!size || size > UINT64_C(1) << MAX_ORDER || !*name)
		return;
	while (size > UINT64_C(1) << order)
		order += ORDER_STEP;
	bucket = map_get(&table->buckets, start >> order, order);
	if (!bucket) {
		bucket = arena_alloc(&table->arena, sizeof(*bucket));
		map_set(&table->buckets, start >> order, order, bucket);
	}
	/* Most buckets never get a second function. */
	if (bucket->nr == bucket->room) {
		bucket->room = 2 * bucket->room ?: 1;
		bucket->functions = xrealloc(bucket->functions, bucket->room,
					     sizeof(*bucket->functions));
	}
	table->orders |= UINT64_C(1) << order;
	table->last.earliest = MAX(table->last.earliest, made.earliest);
	table->last.latest = MAX(MAX(table->last.latest, made.latest), table->last.earliest);
	bucket->functions[bucket->nr++] = (struct function){
		start, size, table->nr++, intern(&table->names, name), table->last,
	};
}

static bool covers(const struct function *function, u64 addr)
{
	return addr - function->start < function->size;
}

static void add_candidate(struct query *query, const char *name)
{
	for (unsigned int i = 0; i < query->nr_candidates; i++) {
		if (query->candidates[i] == name)
			return;
	}
	if (query->nr_candidates < ARRAY_SIZE(query->candidates))
		query->candidates[query->nr_candidates++] = name;
}

/* How many of a bucket's functions had certainly been made by @time. */
static size_t count_made(const struct bucket *bucket, u64 time)
{
	size_t low = 0, high = bucket->nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (bucket->functions[middle].made.latest <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void search_bucket(struct query *query, const struct bucket *bucket)
{
	const size_t made = count_made(bucket, query->time);
	const struct function *function;

	for (size_t i = made; i--;) {
		function = &bucket->functions[i];
		if (!covers(function, query->addr))
			continue;
		if (!query->before || function->number > query->before->number)
			query->before = function;
		query->from = MAX(query->from, function->made.latest);
		break;
	}
	for (size_t i = made; i < bucket->nr; i++) {
		function = &bucket->functions[i];
		if (!covers(function, query->addr))
			continue;
		if (function->made.earliest > query->time) {
			if (!query->after || function->number < query->after->number)
				query->after = function;
			query->until = MIN(query->until, function->made.earliest);
			break;
		}
		add_candidate(query, function->name);
		query->from = MAX(query->from, function->made.earliest);
		query->until = MIN(query->until, function->made.latest);
	}
}

static struct query search(const struct code_table *table, u64 addr, u64 time)
{
	struct query query = { .addr = addr, .time = time, .until = UINT64_MAX };

	for (u64 orders = table->orders; orders; orders &= orders - 1) {
		unsigned int order = __builtin_ctzll(orders);

		for (int back = 1; back >= 0; back--) {
			const struct bucket *bucket =
				map_get(&table->buckets, (addr >> order) - back, order);

			if (bucket)
				search_bucket(&query, bucket);
		}
	}
	if (query.before)
		add_candidate(&query, query.before->name);
	return query;
}

static const char *name_candidates(struct code_table *table, const struct query *query)
{
	const char * const *names = query->candidates;
	bool in_order;

	if (query->nr_candidates < 2)
		return names[0];
	/* The same two are one function in a profile, whichever came first. */
	in_order = strcmp(names[0], names[1]) < 0;
	return intern_format(&table->names, "[ambiguous: %s | %s%s]", names[!in_order],
			     names[in_order], query->nr_candidates > MAX_LISTED ? " | ..." : "");
}

const char *code_table_find(struct code_table *table, u64 addr, u64 time)
{
	struct answer *answer = map_get(&table->answers, addr, 0);
	struct query query;

	if (!table->nr)
		return NULL;
	if (!answer) {
		answer = arena_alloc(&table->arena, sizeof(*answer));
		map_set(&table->answers, addr, 0, answer);
	}
	if (answer->nr == table->nr && time >= answer->from && time < answer->until)
		return answer->name;

	query = search(table, addr, time);
	*answer = (struct answer){ .from = query.from, .until = query.until, .nr = table->nr };
	if (!query.nr_candidates && query.after)
		query = search(table, addr, query.after->made.earliest);
	answer->name = name_candidates(table, &query);
	return answer->name;
}

void code_table_free(struct code_table *table)
{
	struct bucket *bucket;

	for (size_t at = 0; (bucket = map_next(&table->buckets, &at));)
		free(bucket->functions);
	map_free(&table->buckets);
	map_free(&table->answers);
	strings_free(&table->names);
	arena_free(&table->arena);
	*table = (struct code_table){};
}
