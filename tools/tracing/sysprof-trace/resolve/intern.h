/* SPDX-License-Identifier: GPL-2.0 */
/* The resolver's state, and its one copy of each machine, object, thread, frame and stack. */
#ifndef SYSPROF_TRACE_RESOLVE_INTERN_H
#define SYSPROF_TRACE_RESOLVE_INTERN_H

#include "resolve/frame.h"
#include "resolve/object.h"
#include "resolve/options.h"

/* Kernel symbols that a trace carries. Returns the function at @addr, or NULL. */
typedef const char *(*kernel_symbol_fn)(void *data, u64 addr);

/**
 * struct resolver - owns all that a &struct sample points to
 * @options: the user's
 * @strings: for readers to intern their strings in
 * @scripts: see resolve/scripts.h
 * @predecessor: see resolver_inherit()
 * @live: the samples are being taken now, on this machine
 * @monotonic: the times of the trace that is being read are CLOCK_MONOTONIC's
 * @embedded: the symbols of the trace that is being read, or NULL
 * @embedded_data: passed to @embedded
 */
struct resolver {
	const struct name_options	*options;
	struct strings			strings;
	struct scripts			*scripts;
	struct resolver			*predecessor;
	bool				live;
	bool				monotonic;
	kernel_symbol_fn		embedded;
	void				*embedded_data;

	/* private: */
	struct arena			arena;
	struct map			objects;
	struct map			frames;
	struct map			generated;
	struct map			stacks;
	struct map			threads;
	u32				nr_frames;
	struct running_kernel		*running;
	struct finder			*finder;
	struct jit_names		*jits;
	struct kernel_names		*kernel;
	struct guest_names		*guests;
};

/* Each returns the one copy of its argument. Strings in it must be interned, or NULL for "". */
const struct machine *resolver_machine(struct resolver *resolver, struct machine machine);
struct object *resolver_object(struct resolver *resolver, struct object_key key);
const struct thread *resolver_thread(struct resolver *resolver, struct thread thread);

/* The one copy of a frame that is already named. Its ID and @file are filled in. */
const struct frame *resolver_frame(struct resolver *resolver, const struct frame *named);

/* The same frame, and those inlined in it, as an interpreter's own. */
const struct frame *resolver_runtime_frame(struct resolver *resolver, const struct frame *frame);

/* Adds a frame, and those inlined in it, to a stack, which may be NULL. */
const struct stack *resolver_push(struct resolver *resolver, const struct stack *caller,
				  const struct frame *frame);

/* A new frame like @model, with its ID and @file filled in. */
struct frame *frame_new(struct resolver *resolver, const struct frame *model);

#endif /* SYSPROF_TRACE_RESOLVE_INTERN_H */
