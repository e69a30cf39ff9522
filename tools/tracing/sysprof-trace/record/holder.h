/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Samples are named long after they were taken. By then their programs may have been
 * deleted, and their containers may have ended. So the holder looks at the metadata
 * entries as they pass, and has the resolver keep what they refer to.
 */
#ifndef SYSPROF_TRACE_HOLDER_H
#define SYSPROF_TRACE_HOLDER_H

#include "record/decoder.h"

struct holder;

/* @decoder will name the samples. It must keep its source for as long as the holder lives. */
struct holder *holder_new(const struct decoder *decoder);
void holder_free(struct holder *holder);

/* When it last met a file that was new to it, or else when it was made. */
u64 holder_last_new_file(const struct holder *holder);

/* An &entry_fn. */
void holder_take_entry(void *holder, u32 cpu, u64 time, const u8 *entry, size_t size);

#endif /* SYSPROF_TRACE_HOLDER_H */
