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

static void sort_call(struct call *call, enum tree_order order)
{
	struct call *callee, **callees;
	size_t nr = 0;

	memcpy(call->total, call->self, sizeof(call->total));
	for (callee = call->callees; callee; callee = callee->next, nr++) {
		sort_call(callee, order);
		call->total[BEFORE] += callee->total[BEFORE];
		call->total[AFTER] += callee->total[AFTER];
	}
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
	sort_call(&tree->root, order);
}

void tree_invert(const struct tree *tree, struct tree *inverted)
{
	const struct call *call;
	u32 depth;

	for_each_call(call, depth, tree) {
		struct call *end = &inverted->root;

		if (!call_ends_stack(call))
			continue;
		for (const struct call *up = call; up->function; up = up->caller)
			end = tree_call(inverted, end, up->function);
		end->self[BEFORE] += call->self[BEFORE];
		end->self[AFTER] += call->self[AFTER];
	}
}

void tree_free(struct tree *tree)
{
	map_free(&tree->calls);
	arena_free(&tree->arena);
}
