// SPDX-License-Identifier: GPL-2.0
/*
 * Each native call of the interpreter's loop runs a stretch of the list, whose outermost
 * frame is marked. So stretches and calls pair off. The tick may have come while the list was
 * being changed: where they do not pair off, the stack stays native, and says so.
 */
#include "model/merge.h"
#include "resolve/resolver.h"
#include "resolve/scripts.h"

struct merge {
	struct resolver			*resolver;
	const struct interpreter	*interpreter;
	const struct object		*object;	/* its file */
	const struct listed_frame	*list;
	unsigned int			left;		/* of its frames, outermost last */
	const struct stack		*stack;
};

static bool is_in_interpreter(const struct merge *merge, const struct frame *frame)
{
	return frame->object->key.inode == merge->object->key.inode &&
	       frame->object->key.dev == merge->object->key.dev;
}

static bool is_loop(const struct merge *merge, const struct frame *frame)
{
	return is_in_interpreter(merge, frame) &&
	       interpreter_runs_frames(merge->interpreter, frame_place(frame));
}

static bool find_interpreter(struct merge *merge, const struct frame * const *native,
			     unsigned int nr)
{
	while (nr-- && !merge->interpreter) {
		merge->object = native[nr]->object;
		merge->interpreter = script_interpreter(merge->resolver, merge->object);
	}
	return merge->interpreter;
}

/* Returns the number of stretches, or -1 if a frame cannot be a live one. */
static int count_stretches(const struct merge *merge, bool is_whole)
{
	int nr = 0;

	for (unsigned int i = 0; i < merge->left; i++) {
		const struct listed_frame *frame = &merge->list[i];
		const struct script_function *function = script_function(merge->resolver,
									 frame->digest);

		if (function ? frame->position < function->begin ||
			       frame->position >= function->end :
			       !frame->digest && !frame->marked)
			return -1;
		nr += frame->marked || (!is_whole && i == merge->left - 1);
	}
	return merge->left && (merge->list[merge->left - 1].marked || !is_whole) ? nr : -1;
}

static void push(struct merge *merge, const struct frame *frame)
{
	merge->stack = resolver_push(merge->resolver, merge->stack, frame);
}

static void push_stretch(struct merge *merge)
{
	do {
		const struct listed_frame *frame = &merge->list[--merge->left];
		const struct script_function *function = script_function(merge->resolver,
									 frame->digest);

		if (function && frame->position >= function->ready)
			push(merge, script_frame(merge->resolver, function, frame->position));
		else if (!function && frame->digest)
			push(merge, script_marker(merge->resolver, merge->interpreter, "unnamed"));
	} while (merge->left && !merge->list[merge->left - 1].marked);
}

/*
 * Sets @spare to how many of the outermost calls have no stretch, or to less than 0 if as many
 * stretches have no call. A call that is just beginning or ending has none, and is the innermost.
 */
static bool pair_off(const struct tick *tick, int calls, int stretches, int *spare)
{
	bool list_is_whole = tick->list_stop == STOP_ROOT;
	bool stack_is_whole = tick->user_stop == STOP_ROOT;

	*spare = calls - stretches;
	if (stretches < 0 || (!list_is_whole && tick->list_stop != STOP_DEPTH &&
			      tick->list_stop != STOP_BUDGET))
		return false;
	if (list_is_whole && *spare == 1)
		*spare = 0;
	return (*spare <= 0 || !list_is_whole) && (*spare >= 0 || !stack_is_whole);
}

void merge_list(struct resolver *resolver, const struct tick *tick,
		const struct frame * const *native, struct sample *sample)
{
	struct merge merge = { .resolver = resolver, .list = tick->list, .left = tick->nr_listed };
	bool is_known = find_interpreter(&merge, native, tick->nr_user), fits = false;
	int calls = 0, spare = 0;

	for (unsigned int i = 0; is_known && i < tick->nr_user; i++)
		calls += is_loop(&merge, native[i]);
	if (is_known)
		fits = pair_off(tick, calls, count_stretches(&merge, tick->list_stop == STOP_ROOT),
				&spare);

	for (; fits && spare < 0; spare++)
		push_stretch(&merge);
	for (unsigned int i = tick->nr_user; i--;) {
		bool is_own = fits && is_in_interpreter(&merge, native[i]);

		push(&merge, is_own ? resolver_runtime_frame(resolver, native[i]) : native[i]);
		if (is_own && is_loop(&merge, native[i]) && spare-- <= 0 && merge.left)
			push_stretch(&merge);
	}
	if (is_known && !fits)
		push(&merge, script_marker(resolver, merge.interpreter, "frames unknown"));
	if (fits && tick->list_stop != STOP_ROOT && sample->user_stop == STOP_ROOT)
		sample->user_stop = tick->list_stop;
	sample->stack = merge.stack;
}
