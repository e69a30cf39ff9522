// SPDX-License-Identifier: GPL-2.0
/* Sums a call tree into the rows of a table, and sorts them. */
#include <math.h>
#include <stdlib.h>

#include "profile/change.h"
#include "profile/rows.h"
#include "profile/waiter.h"

/**
 * struct summing - one walk over a tree
 * @rows: the result
 * @row_of: the row that a call counts towards, or NULL
 * @owner: of the calls being summed
 * @files: each function's, by its ID, once it is known
 * @chosen: for rows_of_chosen()
 * @centre: the function whose callers or callees are wanted
 */
struct summing {
	struct rows		*rows;
	struct row		*(*row_of)(struct summing *summing, const struct call *call);
	const struct owner	*owner;
	const char		**files;
	const bool		*chosen;
	const struct function	*centre;
};

static const char *file_of(struct summing *summing, const struct function *function)
{
	if (!summing->files[function->id])
		summing->files[function->id] = groups_file(&summing->rows->groups, function);
	return summing->files[function->id];
}

/* Finds or adds the row that the two keys stand for. */
static struct row *find_row(struct summing *summing, const void *key, const void *other_key,
			    const struct function *function)
{
	struct rows *rows = summing->rows;
	struct row *row = map_get(&rows->by_key, (uintptr_t)key, (uintptr_t)other_key);

	if (row)
		return row;
	row = arena_alloc(&rows->arena, sizeof(*row));
	row->owner = summing->owner;
	row->function = function;
	row->file = function ? file_of(summing, function) : "";
	map_set(&rows->by_key, (uintptr_t)key, (uintptr_t)other_key, row);
	rows->list = xgrow(rows->list, &rows->room, rows->nr + 1, sizeof(*rows->list));
	rows->list[rows->nr++] = row;
	return row;
}

static struct row *function_row(struct summing *summing, const struct function *function)
{
	/* Threads of one name share a row, unless their owners differ. */
	if (function->kind == FUNCTION_THREAD)
		return find_row(summing, summing->owner, function->name, function);
	return find_row(summing, summing->owner, function, function);
}

static struct row *group_row(struct summing *summing, const struct call *call)
{
	const struct function *function = call->function;
	unsigned int keys = summing->rows->groups.keys;

	if (!(keys & GROUP_CODE))
		return find_row(summing, summing->owner, NULL, NULL);
	if (keys & GROUP_FUNCTION)
		return function_row(summing, function);
	return find_row(summing, summing->owner, file_of(summing, function), function);
}

static struct row *chosen_row(struct summing *summing, const struct call *call)
{
	const struct function *function = call->function;

	if (!summing->chosen[function->id])
		return NULL;
	return find_row(summing, function->symbol, function->file, function);
}

static bool is_centre(const struct summing *summing, const struct function *function)
{
	return function && function->symbol == summing->centre->symbol &&
	       function->file == summing->centre->file;
}

static struct row *caller_row(struct summing *summing, const struct call *call)
{
	if (!is_centre(summing, call->function) || !call->caller->function)
		return NULL;
	return function_row(summing, call->caller->function);
}

static struct row *callee_row(struct summing *summing, const struct call *call)
{
	if (!is_centre(summing, call->caller->function))
		return NULL;
	return function_row(summing, call->function);
}

/* A thread has time of its own only where a sample has no frames, and a marker has no file. */
static bool counts_only_self(const struct summing *summing, const struct call *call)
{
	const struct function *function = call->function;
	unsigned int code = summing->rows->groups.keys & GROUP_CODE;

	if (summing->row_of != group_row || !code)
		return false;
	return function->kind == FUNCTION_THREAD ||
	       (function->kind == FUNCTION_MARKER && !call_is_wait(call) && code == GROUP_FILE);
}

static void add_self(struct summing *summing, struct row *row, const struct call *call)
{
	if (call_is_wait(call))
		row = summing->row_of(summing, waiter_of(call));
	for (enum side side = BEFORE; row && side < NR_SIDES; side++)
		row->self[side] += call->self[side];
}

/* Returns the part of the call's total time that is waiting. */
static u64 sum_call(struct summing *summing, const struct call *call)
{
	bool only_self = counts_only_self(summing, call);
	u64 waiting = call_is_wait(call) ? call->self[AFTER] : 0;
	struct row *row = NULL;

	if (!only_self || call_ends_stack(call))
		row = summing->row_of(summing, call);
	add_self(summing, row, call);

	if (row)
		row->active += !only_self;
	for (const struct call *callee = call->callees; callee; callee = callee->next)
		waiting += sum_call(summing, callee);
	if (row)
		row->active -= !only_self;

	if (!row || row->active)
		return waiting;
	for (enum side side = BEFORE; side < NR_SIDES; side++)
		row->total[side] += only_self ? call->self[side] : call->total[side];
	row->waiting += only_self ? 0 : waiting;
	return waiting;
}

static void sum_tree(struct summing summing, const struct profile *profile, unsigned int keys)
{
	struct groups *groups = &summing.rows->groups;

	*summing.rows = (struct rows){};
	groups_init(groups, profile, keys);
	summing.files = xcalloc(profile->nr_functions, sizeof(*summing.files));
	for (const struct call *call = profile->tree.root.callees; call; call = call->next) {
		summing.owner = groups_owner(groups, call->function);
		sum_call(&summing, call);
	}
	free(summing.files);
}

void rows_by_groups(struct rows *rows, const struct profile *profile, unsigned int keys)
{
	sum_tree((struct summing){ .rows = rows, .row_of = group_row }, profile, keys);
}

void rows_of_chosen(struct rows *rows, const struct profile *profile, const bool *chosen)
{
	sum_tree((struct summing){ .rows = rows, .row_of = chosen_row, .chosen = chosen }, profile,
		 GROUP_FUNCTION);
}

void rows_of_callers(struct rows *rows, const struct profile *profile,
		     const struct function *function)
{
	sum_tree((struct summing){ .rows = rows, .row_of = caller_row, .centre = function },
		 profile, GROUP_FUNCTION);
}

void rows_of_callees(struct rows *rows, const struct profile *profile,
		     const struct function *function)
{
	sum_tree((struct summing){ .rows = rows, .row_of = callee_row, .centre = function },
		 profile, GROUP_FUNCTION);
}

/* Two ranks for real changes, then two for any. Outside a diff, all time is a real change. */
static void rank_row(struct row *row, const struct profile *profile, const struct row_order *order,
		     bool shares)
{
	for (int i = 0; i < 2; i++) {
		const u64 *usec = i == order->by_total ? row->self : row->total;
		struct change change = profile_change(profile, usec, shares);
		double size = change.after - change.before;

		if (order->direction != GREW)
			size = order->direction == SHRANK ? -size : fabs(size);
		row->ranks[i] = change.is_noise && profile_is_diff(profile) ? 0 : size;
		row->ranks[2 + i] = size;
	}
}

static int compare_names(const struct row *left, const struct row *right)
{
	const struct owner *a = left->owner, *b = right->owner;
	int order = 0;

	if (a != b)
		order = strcmp(a->process, b->process) ?: (a->pid > b->pid) - (a->pid < b->pid) ?:
			strcmp(a->thread, b->thread) ?: (a->tid > b->tid) - (a->tid < b->tid) ?:
			strcmp(a->cgroup, b->cgroup);
	return order ?: left->function ? function_compare(left->function, right->function) : 0;
}

static int compare_ranks(const struct row *a, const struct row *b)
{
	for (size_t i = 0; i < ARRAY_SIZE(a->ranks); i++) {
		if (a->ranks[i] != b->ranks[i])
			return a->ranks[i] < b->ranks[i] ? 1 : -1;
	}
	return compare_names(a, b);
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = *(struct row * const *)left, *b = *(struct row * const *)right;

	return a->section != b->section ? compare_ranks(a->section, b->section) :
					  compare_ranks(a, b);
}

/* The row that sums the self time of all those in the same section as @row. */
static struct row *find_section(struct rows *rows, struct map *sections, const struct row *row,
				unsigned int key)
{
	const struct owner *owner = row->owner;
	const char *name = key == GROUP_PROCESS ? owner->process :
			   key == GROUP_THREAD ? owner->thread :
			   key == GROUP_CGROUP ? owner->cgroup : row->file;
	int id = key == GROUP_PROCESS ? owner->pid : key == GROUP_THREAD ? owner->tid : 0;
	struct row *section = map_get(sections, (uintptr_t)name, id);

	if (!section) {
		section = arena_alloc(&rows->arena, sizeof(*section));
		section->owner = owner;
		section->function = row->function;
		map_set(sections, (uintptr_t)name, id, section);
	}
	return section;
}

void rows_sort(struct rows *rows, const struct row_order *order, bool shares)
{
	const struct profile *profile = rows->groups.profile;
	bool has_sections = order->section && order->section != rows->groups.keys;
	struct map sections = {};

	for (size_t i = 0; i < rows->nr; i++) {
		struct row *row = rows->list[i], *section;

		rank_row(row, profile, order, shares);
		if (!has_sections)
			continue;
		section = find_section(rows, &sections, row, order->section);
		section->self[BEFORE] += row->self[BEFORE];
		section->self[AFTER] += row->self[AFTER];
		rank_row(section, profile, order, shares);
		row->section = section;
	}
	if (rows->nr)
		qsort(rows->list, rows->nr, sizeof(*rows->list), compare_rows);
	map_free(&sections);
}

void rows_free(struct rows *rows)
{
	groups_free(&rows->groups);
	map_free(&rows->by_key);
	arena_free(&rows->arena);
	free(rows->list);
}
