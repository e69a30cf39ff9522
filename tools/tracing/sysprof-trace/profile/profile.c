// SPDX-License-Identifier: GPL-2.0
/* Puts samples into a profile's call tree. */
#include <stdlib.h>
#include <string.h>

#include "profile/profile.h"

/*
 * What the current source's threads, frames and stacks became, by their IDs.
 * With these, a stack that was seen before is counted without a look at it.
 */
struct profile_memo {
	struct call		**threads;
	const struct function	**frames;
	struct placed {
		const struct call	*base;
		struct call		*call;
	}			*stacks;
	size_t			nr_threads;
	size_t			nr_frames;
	size_t			nr_stacks;
	const struct function	*truncated[NR_STOPS];
	const struct function	*waits[NR_STATES];
};

static const char *clean(struct profile *profile, const char *raw)
{
	char *text = printable(raw);
	const char *copy = intern(&profile->strings, text);

	free(text);
	return copy;
}

/* A name that the profiled program chose must not pass for one of our markers. */
static const char *clean_name(struct profile *profile, const char *raw)
{
	static const char * const markers[] = {
		"[truncated", "[softirq]", "[sysprof]", "[vm ", "[vcpu ", "[blocked",
		"[runnable",
	};
	const char *name = clean(profile, *raw ? raw : "[unnamed]");

	for (size_t i = 0; i < ARRAY_SIZE(markers); i++) {
		if (!strncmp(name, markers[i], strlen(markers[i])))
			return intern_format(&profile->strings, "\\x5b%s", name + 1);
	}
	return name;
}

/* Finds or adds a function. Two of one name and kind are the same if their @scope is. */
static const struct function *find_function(struct profile *profile, struct function new,
					    const char *scope)
{
	uintptr_t key = (uintptr_t)intern_format(&profile->strings, "%u %s", new.kind, scope);
	struct function *function = map_get(&profile->by_name, (uintptr_t)new.name, key);

	if (function) {
		/* Where files are not kept apart, one of them must not stand for the others. */
		if (new.file && new.file != function->file && function->input == profile->input)
			function->place = "[several files]";
		return function;
	}
	new.id = profile->nr_functions++;
	new.input = profile->input;
	new.symbol = new.symbol ?: new.name;
	new.file = new.file ?: "";
	new.place = new.place ?: "";
	new.source = new.source ?: "";
	function = arena_copy(&profile->tree.arena, &new, sizeof(new));
	map_set(&profile->by_name, (uintptr_t)new.name, key, function);
	profile->functions = xgrow(profile->functions, &profile->functions_room,
				   profile->nr_functions, sizeof(*profile->functions));
	profile->functions[new.id] = function;
	return function;
}

static const struct function *marker(struct profile *profile, const char *name,
				     const struct thread *thread)
{
	struct function function = { .name = name, .kind = FUNCTION_MARKER, .thread = thread };

	return find_function(profile, function, "");
}

static const struct function *truncated_marker(struct profile *profile, enum stop stop)
{
	const struct function **memo = &profile->memo->truncated[MIN(stop, STOP_UNKNOWN)];

	if (!*memo)
		*memo = marker(profile, intern_format(&profile->strings, "[truncated: %s]",
						      stop_name(stop)), NULL);
	return *memo;
}

static const struct function *wait_marker(struct profile *profile, enum state state)
{
	const struct function **memo = &profile->memo->waits[state];

	if (!*memo)
		*memo = find_function(profile, (struct function){
			.name = intern_format(&profile->strings, "[%s]", state_name(state)),
			.kind = FUNCTION_MARKER, .state = state,
		}, "");
	return *memo;
}

static const char *vm_label(struct profile *profile, const struct thread *thread)
{
	return intern_format(&profile->strings, "[vm %d%s%s]", thread->vm,
			     *thread->vm_name ? " " : "", clean(profile, thread->vm_name));
}

static const struct function *name_frame(struct profile *profile, const struct frame *frame,
					 const struct thread *thread)
{
	struct strings *strings = &profile->strings;
	struct function new = {
		.symbol = clean_name(profile, frame->name),
		.file = clean(profile, frame->file),
		.kind = frame->kind,
		.frame = frame,
	};
	const char *vm = thread->context == CONTEXT_GUEST ? vm_label(profile, thread) : "";
	const char *scope = "";

	new.name = new.symbol;
	if (frame->source) {
		new.source = clean(profile, frame->source);
		new.line = frame->line;
		new.name = intern_format(strings, "%s (%s:%u)", new.symbol, basename(new.source),
					 new.line);
	}
	new.place = intern_format(strings, "%s%s%s%s", vm, *vm && *new.file ? " " : "",
				  basename(new.file), frame->unverified ? " (unverified)" : "");
	if (profile->detail & PROFILE_ADDRESSES)
		scope = intern_format(strings, "%s %u", vm, frame->id);
	else if (profile->detail & PROFILE_FILES)
		scope = intern_format(strings, "%s%s", vm, new.file);
	return find_function(profile, new, scope);
}

static const struct function *frame_function(struct profile *profile, const struct frame *frame,
					     const struct thread *thread)
{
	struct profile_memo *memo = profile->memo;

	/* Two VMs can share a frame, but not a function. */
	if (thread->context == CONTEXT_GUEST)
		return name_frame(profile, frame, thread);
	memo->frames = xgrow(memo->frames, &memo->nr_frames, frame->id + 1, sizeof(*memo->frames));
	if (!memo->frames[frame->id])
		memo->frames[frame->id] = name_frame(profile, frame, thread);
	return memo->frames[frame->id];
}

const struct function *profile_thread(struct profile *profile, const struct thread *thread)
{
	struct function new = { .kind = FUNCTION_THREAD, .thread = thread };
	struct strings *strings = &profile->strings;
	const char *scope = "";

	if (thread->context == CONTEXT_SOFTIRQ)
		return marker(profile, intern(strings, "[softirq]"), thread);
	if (thread->context == CONTEXT_OVERHEAD)
		return marker(profile, intern(strings, "[sysprof]"), thread);

	new.name = clean_name(profile, thread->comm);
	if (profile->detail & PROFILE_THREADS)
		scope = intern_format(strings, "%d %d %s", thread->pid, thread->tid,
				      thread->cgroup);
	return find_function(profile, new, scope);
}

static struct call *add_thread(struct profile *profile, const struct thread *thread)
{
	struct strings *strings = &profile->strings;
	struct tree *tree = &profile->tree;
	struct call *call = &tree->root;

	if (!(profile->detail & PROFILE_SHARED_STACKS))
		call = tree_call(tree, call, profile_thread(profile, thread));
	if (thread->context != CONTEXT_GUEST)
		return call;
	call = tree_call(tree, call, marker(profile, vm_label(profile, thread), NULL));
	return tree_call(tree, call,
			 marker(profile, intern_format(strings, "[vcpu %d]", thread->vcpu), NULL));
}

/* The call that @stack leads to from @base. */
static struct call *place(struct profile *profile, struct call *base, const struct stack *stack,
			  const struct thread *thread)
{
	struct profile_memo *memo = profile->memo;
	struct call *call;

	if (!stack)
		return base;
	if (stack->id >= memo->nr_stacks)
		memo->stacks = xgrow(memo->stacks, &memo->nr_stacks, stack->id + 1,
				     sizeof(*memo->stacks));
	if (memo->stacks[stack->id].base == base)
		return memo->stacks[stack->id].call;

	call = place(profile, base, stack->caller, thread);
	call = tree_call(&profile->tree, call, frame_function(profile, stack->frame, thread));
	memo->stacks[stack->id] = (struct placed){ base, call };
	return call;
}

/* Where the kernel's walk stopped short, the user frame did not call the next one shown. */
static struct call *place_with_gap(struct profile *profile, struct call *base,
				   const struct stack *stack, const struct sample *sample)
{
	struct call *call;

	if (!stack)
		return base;
	if (!frame_in_kernel(stack->frame))
		return tree_call(&profile->tree, place(profile, base, stack, sample->thread),
				 truncated_marker(profile, sample->kernel_stop));
	call = place_with_gap(profile, base, stack->caller, sample);
	return tree_call(&profile->tree, call,
			 frame_function(profile, stack->frame, sample->thread));
}

/* The call that all of a sample's stack leads to from that of its thread. */
static struct call *place_sample(struct profile *profile, struct call *call,
				 const struct sample *sample)
{
	enum stop stop = sample_truncated(sample);

	if (stop)
		call = tree_call(&profile->tree, call, truncated_marker(profile, stop));
	if (sample->kernel_stop > STOP_ROOT && sample->stack &&
	    frame_in_kernel(sample->stack->frame))
		return place_with_gap(profile, call, sample->stack, sample);
	return place(profile, call, sample->stack, sample->thread);
}

struct call *profile_add(struct profile *profile, const struct sample *sample)
{
	const struct thread *thread = sample->thread;
	struct profile_memo *memo = profile->memo;
	u64 usec = sample_usec(sample);
	struct call *call;

	if (profile->threads) {
		profile->threads->input = profile->input;
		profile_add(profile->threads, sample);
	}
	memo->threads = xgrow(memo->threads, &memo->nr_threads, thread->id + 1,
			      sizeof(*memo->threads));
	if (!memo->threads[thread->id])
		memo->threads[thread->id] = add_thread(profile, thread);
	call = memo->threads[thread->id];
	if (!(profile->detail & PROFILE_NO_STACKS))
		call = place_sample(profile, call, sample);
	if (sample_waits(sample))
		call = tree_call(&profile->tree, call, wait_marker(profile, sample->state));

	call->self[profile->side] += usec;
	profile->samples[profile->side] += thread->context != CONTEXT_OVERHEAD;
	profile->usec[profile->side] += usec;
	/* A tick's weight is a guess, and adds noise. That of a wait was measured. */
	profile->squares[profile->side] +=
		(double)usec * (sample_waits(sample) ? sample->period : usec);
	profile->has_waits |= sample_waits(sample);
	profile->period = MIN(profile->period ?: UINT32_MAX, sample->period);
	return call;
}

static void forget_source(struct profile_memo *memo)
{
	free(memo->threads);
	free(memo->frames);
	free(memo->stacks);
	*memo = (struct profile_memo){};
}

void profile_switch(struct profile *profile, enum side side)
{
	forget_source(profile->memo);
	profile->side = side;
	if (profile->threads)
		profile_switch(profile->threads, side);
}

struct profile *profile_new(unsigned int detail)
{
	struct profile *profile = xcalloc(1, sizeof(*profile));

	profile->memo = arena_alloc(&profile->tree.arena, sizeof(*profile->memo));
	profile->detail = detail;
	profile->side = AFTER;
	if (detail & PROFILE_THREAD_TIMES)
		profile->threads = profile_new(PROFILE_THREADS | PROFILE_NO_STACKS);
	return profile;
}

void profile_free(struct profile *profile)
{
	if (profile->threads)
		profile_free(profile->threads);
	forget_source(profile->memo);
	free(profile->functions);
	map_free(&profile->by_name);
	strings_free(&profile->strings);
	tree_free(&profile->tree);
	free(profile);
}
