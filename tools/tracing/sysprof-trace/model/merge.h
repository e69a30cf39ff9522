/* SPDX-License-Identifier: GPL-2.0 */
/* Puts an interpreter's frames in their places among the native ones. */
#ifndef SYSPROF_TRACE_MERGE_H
#define SYSPROF_TRACE_MERGE_H

#include "model/tick.h"
#include "resolve/intern.h"

/* @native has the tick's user frames, innermost first. Sets the sample's stack, and may cut it. */
void merge_list(struct resolver *resolver, const struct tick *tick,
		const struct frame * const *native, struct sample *sample);

#endif /* SYSPROF_TRACE_MERGE_H */
