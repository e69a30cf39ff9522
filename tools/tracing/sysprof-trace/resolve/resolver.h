/* SPDX-License-Identifier: GPL-2.0 */
/* Gives names to addresses. */
#ifndef SYSPROF_TRACE_RESOLVER_H
#define SYSPROF_TRACE_RESOLVER_H

#include "resolve/intern.h"

/* Fails if a file of kernel symbols that the user gave is not one. */
struct resolver *resolver_new(const struct name_options *options);
void resolver_free(struct resolver *resolver);

/* The frame at an offset in an object. */
const struct frame *resolve(struct resolver *resolver, struct object *object, u64 offset,
			    bool is_return, enum frame_kind kind);

/* The same for a user frame of a sample that was taken at @time. Generated code changes. */
const struct frame *resolve_at(struct resolver *resolver, struct object *object, u64 offset,
			       bool is_return, u64 time);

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

/* Call before a live recording begins. From then on, JITs' maps are watched. */
void resolver_go_live(struct resolver *resolver);

/* Call a few times a second while it runs, to note BPF programs before they are unloaded. */
void resolver_poll(struct resolver *resolver);

/**
 * resolver_hold - keep hold of what will be needed to name an object's frames
 * @resolver: a live one
 * @object: one that has just been sampled, with its @pid and @address set
 *
 * Its process may exit, and its file be replaced, before any frame is named. This opens the
 * file and reads no symbols, so it is cheap enough to call while the profiled job runs.
 *
 * Return: false if nothing was found, so that another process may be worth a try.
 */
bool resolver_hold(struct resolver *resolver, struct object *object);

/*
 * Has resolver_hold() take a share of what @predecessor holds for the same object, which
 * may be out of reach by now. Call it again with NULL before that one is freed.
 */
void resolver_inherit(struct resolver *resolver, struct resolver *predecessor);

#endif /* SYSPROF_TRACE_RESOLVER_H */
