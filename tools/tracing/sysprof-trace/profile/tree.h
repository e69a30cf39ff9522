/* SPDX-License-Identifier: GPL-2.0 */
/* Call trees: samples counted by their path through functions. */
#ifndef SYSPROF_TRACE_TREE_H
#define SYSPROF_TRACE_TREE_H

#include "model/sample.h"
#include "util/table.h"

/* A diff counts two traces in one tree. Any other profile has only AFTER. */
enum side {
	BEFORE,
	AFTER,
	NR_SIDES
};

/* What stands in a stack besides code. These continue &enum frame_kind. */
enum {
	FUNCTION_THREAD = NR_FRAME_KINDS,
	FUNCTION_MARKER,
	NR_FUNCTION_KINDS
};

/**
 * struct function - one name in a stack; its strings are safe to print
 * @name: what to show, with the source line if there is one
 * @symbol: @name without the source line
 * @file: the file that holds the code, or ""
 * @place: @file in short, with a guest's VM
 * @source: the source file, or ""
 * @line: the line in @source
 * @kind: an &enum frame_kind, %FUNCTION_THREAD or %FUNCTION_MARKER
 * @state: for [blocked] and [runnable], that &enum state; otherwise %STATE_RUNNING
 * @id: counts from 0, for use as an index
 * @thread: for a thread, [softirq] or [sysprof], the first thread that it stood for
 * @frame: for code, the first frame that it stood for
 * @input: counts the files of a profile; this one was the first to have the function
 */
struct function {
	const char		*name;
	const char		*symbol;
	const char		*file;
	const char		*place;
	const char		*source;
	u32			line;
	u32			kind;
	u32			state;
	u32			id;
	u32			input;
	const struct thread	*thread;
	const struct frame	*frame;
};

/**
 * struct call - a function, reached by one path
 * @function: NULL at the root
 * @caller: NULL at the root
 * @callees: the first of the calls that this one makes
 * @next: the caller's next callee
 * @self: the time of the samples that end here, in microseconds
 * @total: that of those that end here or below; set by tree_sum()
 */
struct call {
	const struct function	*function;
	struct call		*caller;
	struct call		*callees;
	struct call		*next;
	u64			self[NR_SIDES];
	u64			total[NR_SIDES];
};

/* All zero is an empty tree. */
struct tree {
	struct call	root;
	struct map	calls;
	struct arena	arena;
};

enum tree_order {
	BY_NAME,
	BY_TOTAL,
};

/* Finds or adds the call from @caller to @function. */
struct call *tree_call(struct tree *tree, struct call *caller, const struct function *function);

/* Sums the totals. */
void tree_sum(struct tree *tree);
/* The same, and orders every call's callees. */
void tree_sort(struct tree *tree, enum tree_order order);

/* Adds the stacks of @tree to @inverted, innermost function first. */
void tree_invert(const struct tree *tree, struct tree *inverted);

/*
 * These add to @made the stacks that pass through a function that @chosen has
 * by its ID: from its outermost call outwards, or inwards. @tree has its totals.
 */
void tree_callers(const struct tree *tree, const bool *chosen, struct tree *made);
void tree_callees(const struct tree *tree, const bool *chosen, struct tree *made);

void tree_free(struct tree *tree);

/* The call after @call, depth first, or NULL. Adjusts *@depth to match. */
const struct call *tree_next(const struct call *call, u32 *depth);

/* Visits each call but the root. The root's callees are at @depth 1. */
#define for_each_call(call, depth, tree)				\
	for ((depth) = 0, (call) = &(tree)->root; ((call) = tree_next(call, &(depth)));)

/* A thread, a VM, a vCPU, two marks of truncation, one of a wait, and the frames. */
#define MAX_CALL_DEPTH		(6 + MAX_STACK_DEPTH)

static inline bool call_ends_stack(const struct call *call)
{
	return call->self[BEFORE] || call->self[AFTER];
}

static inline bool call_is_wait(const struct call *call)
{
	return call->function && call->function->state != STATE_RUNNING;
}

static inline bool function_in_kernel(const struct function *function)
{
	return function->kind == FRAME_KERNEL || function->kind == FRAME_GUEST_KERNEL;
}

/* Orders by name, then file, then kind. */
int function_compare(const struct function *a, const struct function *b);

#endif /* SYSPROF_TRACE_TREE_H */
