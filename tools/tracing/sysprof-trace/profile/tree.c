// SPDX-License-Identifier: GPL-2.0
/* Call trees. */
#include <stdlib.h>
#include <string.h>

#include "profile/tree.h"

struct call *tree_call(struct tree *tree, struct call *caller, const struct function *function)
{
	struct call *call = map_get(&tree->calls, (uintptr_t)caller, function->id);

	if (call)
		return call;
	call = arena_alloc(&tree->arena, sizeof(*call));
	call->function = function;
	call->caller = caller;
	call->next = caller->callees;
	caller->callees = call;
	map_set(&tree->calls, (uintptr_t)caller, function->id, call);
	return call;
}

const struct call *tree_next(const struct call *call, u32 *depth)
{
	if (call->callees) {
		++*depth;
		return call->callees;
	}
	for (; call && !call->next; call = call->caller)
		--*depth;
	return call ? call->next : NULL;
}

int function_compare(const struct function *a, const struct function *b)
{
	return strcmp(a->name, b->name) ?: strcmp(a->place, b->place) ?:
	       strcmp(a->file, b->file) ?: (int)a->kind - (int)b->kind;
}

static int compare_calls(const void *left, const void *right, void *order)
{
	const struct call *a = *(struct call * const *)left, *b = *(struct call * const *)right;

	if (*(enum tree_order *)order == BY_TOTAL && a->total[AFTER] != b->total[AFTER])
		return a->total[AFTER] < b->total[AFTER] ? 1 : -1;
	return function_compare(a->function, b->function);
}

static void sum_call(struct call *call)
{
	memcpy(call->total, call->self, sizeof(call->total));
	for (struct call *callee = call->callees; callee; callee = callee->next) {
		sum_call(callee);
		call->total[BEFORE] += callee->total[BEFORE];
		call->total[AFTER] += callee->total[AFTER];
	}
}

void tree_sum(struct tree *tree)
{
	sum_call(&tree->root);
}

static void sort_call(struct call *call, enum tree_order order)
{
	struct call *callee, **callees;
	size_t nr = 0;

	for (callee = call->callees; callee; callee = callee->next, nr++)
		sort_call(callee, order);
	if (nr < 2)
		return;

	callees = xcalloc(nr, sizeof(*callees));
	for (nr = 0, callee = call->callees; callee; callee = callee->next)
		callees[nr++] = callee;
	qsort_r(callees, nr, sizeof(*callees), compare_calls, &order);
	for (call->callees = NULL; nr--; call->callees = callees[nr])
		callees[nr]->next = call->callees;
	free(callees);
}

void tree_sort(struct tree *tree, enum tree_order order)
{
	tree_sum(tree);
	sort_call(&tree->root, order);
}

/* Adds the path from @call outwards to @tree, with a time for each side. */
static void add_inverted(struct tree *tree, const struct call *call, const u64 *usec)
{
	struct call *end = &tree->root;

	for (; call->function; call = call->caller)
		end = tree_call(tree, end, call->function);
	end->self[BEFORE] += usec[BEFORE];
	end->self[AFTER] += usec[AFTER];
}

void tree_invert(const struct tree *tree, struct tree *inverted)
{
	const struct call *call;
	u32 depth;

	for_each_call(call, depth, tree) {
		if (call_ends_stack(call))
			add_inverted(inverted, call, call->self);
	}
}

/* Adds @call and all that it calls to @tree, below @caller. */
static void add_copy(struct tree *tree, struct call *caller, const struct call *call)
{
	struct call *copy = tree_call(tree, caller, call->function);

	copy->self[BEFORE] += call->self[BEFORE];
	copy->self[AFTER] += call->self[AFTER];
	for (const struct call *callee = call->callees; callee; callee = callee->next)
		add_copy(tree, copy, callee);
}

static void add_chosen(const struct call *caller, const bool *chosen, bool outwards,
		       struct tree *made)
{
	for (const struct call *call = caller->callees; call; call = call->next) {
		if (!chosen[call->function->id])
			add_chosen(call, chosen, outwards, made);
		else if (outwards)
			add_inverted(made, call, call->total);
		else
			add_copy(made, &made->root, call);
	}
}

void tree_callers(const struct tree *tree, const bool *chosen, struct tree *made)
{
	add_chosen(&tree->root, chosen, true, made);
}

void tree_callees(const struct tree *tree, const bool *chosen, struct tree *made)
{
	add_chosen(&tree->root, chosen, false, made);
}

void tree_free(struct tree *tree)
{
	map_free(&tree->calls);
	arena_free(&tree->arena);
}
