/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A wait is one metadata frame, which Sysprof does not show. So at the end of a
 * capture the waits are read back, and written as samples, as many as there is room for.
 */
#ifndef SYSPROF_TRACE_WRITE_SYSCAP_WAITS_H
#define SYSPROF_TRACE_WRITE_SYSCAP_WAITS_H

#include <stdio.h>

#include "model/capture-format.h"
#include "model/sample.h"

/* All zero has no waits. */
struct syscap_waits {
	/* private: */
	const struct stack	**stacks;	/* by ID, those that the capture describes */
	size_t			nr_stacks;
	double			frame_usec;	/* each wait's time by its frame's size, summed */
	u32			shortest;	/* period */
};

/* Writes one sample frame. Of @sample, the thread and the weight are not set. */
typedef bool (*copy_fn)(const struct sample *sample, int pid, int tid, void *data);

/* True only the first time: the caller then describes @stack in the capture. */
bool syscap_waits_need_stack(struct syscap_waits *waits, const struct stack *stack);

/* What stands for a stack in metadata; 0 for none. */
static inline u32 syscap_stack_number(const struct stack *stack)
{
	return stack ? stack->id + 1 : 0;
}

/* Prints the text of a wait's metadata frame. */
void syscap_waits_add(struct syscap_waits *waits, FILE *out, const struct sample *sample);

static inline bool syscap_has_waits(const struct syscap_waits *waits)
{
	return waits->shortest;
}

/**
 * syscap_waits_scale - how many periods each copy will stand for
 * @waits: the capture's
 * @period: that of the other samples, or 0 if there are none; set to what is used
 * @size: of the capture so far
 *
 * Return: 1 if there is room for all.
 */
u64 syscap_waits_scale(const struct syscap_waits *waits, u32 *period, u64 size);

/* Calls @copy for each @scale periods of waiting in the file @fd. False if that fails. */
bool syscap_waits_copy(const struct syscap_waits *waits, int fd, u32 period, u64 scale,
		       copy_fn copy, void *data);

void syscap_waits_free(struct syscap_waits *waits);

#endif /* SYSPROF_TRACE_WRITE_SYSCAP_WAITS_H */
