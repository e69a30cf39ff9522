/* SPDX-License-Identifier: GPL-2.0 */
/* Gives names to addresses, and owns all that a &struct sample points to. */
#ifndef SYSPROF_TRACE_RESOLVER_H
#define SYSPROF_TRACE_RESOLVER_H

#include "resolve/frame.h"
#include "resolve/object.h"
#include "resolve/options.h"

/* Kernel symbols that a trace carries. Returns the function at @addr, or NULL. */
typedef const char *(*kernel_symbol_fn)(void *data, u64 addr);

/**
 * struct resolver - see above
 * @options: the user's
 * @strings: for readers to intern their strings in
 * @live: the samples are being taken now, on this machine
 * @embedded: the symbols of the trace that is being read, or NULL
 * @embedded_data: passed to @embedded
 */
struct resolver {
	const struct name_options	*options;
	struct strings			strings;
	bool				live;
	kernel_symbol_fn		embedded;
	void				*embedded_data;

	/* private: */
	struct arena			arena;
	struct map			objects;
	struct map			frames;
	struct map			stacks;
	struct map			threads;
	u32				nr_frames;
	struct finder			*finder;
	struct kernel_names		*kernel;
	struct guest_names		*guests;
};

/* Fails if a file of kernel symbols that the user gave is not one. */
struct resolver *resolver_new(const struct name_options *options);
void resolver_free(struct resolver *resolver);

/* Each returns the one copy of its argument. Strings in it must be interned, or NULL for "". */
const struct machine *resolver_machine(struct resolver *resolver, struct machine machine);
struct object *resolver_object(struct resolver *resolver, struct object_key key);
const struct thread *resolver_thread(struct resolver *resolver, struct thread thread);

/* The frame at an offset in an object. */
const struct frame *resolve(struct resolver *resolver, struct object *object, u64 offset,
			    bool is_return, enum frame_kind kind);

/* The one copy of a frame that is already named. Its ID and @file are filled in. */
const struct frame *resolver_frame(struct resolver *resolver, const struct frame *named);

/* An offset in the frame's instruction: for a return address, in the call before it. */
static inline u64 frame_place(const struct frame *frame)
{
	u64 mode = machine_is_mips(frame->object->key.machine) ? frame->offset & 1 : 0;

	return frame->offset - mode - frame->is_return;
}

/*
 * For a writer that wants more than was asked for: the file of a user frame, or NULL.
 * It is looked for with no warning, since the frame has its name by now.
 */
struct image *frame_image(const struct frame *frame);

/*
 * Likewise the frame's source file, or NULL, and its line. A live recording has no time
 * to read debug information that it was not asked to.
 */
const char *frame_source(const struct frame *frame, u32 *line);

/* Adds a frame, and those inlined in it, to a stack, which may be NULL. */
const struct stack *resolver_push(struct resolver *resolver, const struct stack *caller,
				  const struct frame *frame);

/* Call before a live recording begins, to do the slow work that its first sample would need. */
void resolver_go_live(struct resolver *resolver);

#endif /* SYSPROF_TRACE_RESOLVER_H */
