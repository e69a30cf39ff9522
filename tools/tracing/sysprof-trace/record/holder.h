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

/*
 * @decoder will name the samples. It must keep its source for as long as the holder lives.
 * @lists is the control file sysprof_lists, or -1.
 */
struct holder *holder_new(const struct decoder *decoder, int lists);
void holder_free(struct holder *holder);

#define HOLDER_MIN_WAIT_MS	20

/* The longest that the recorder should wait before it reads again. */
int holder_wait_ms(const struct holder *holder);
/* The tracer has met a new file, whose entry will follow. */
void holder_expect_file(struct holder *holder);

/* What has been learnt of interpreters since the last call, for the caller to free; or NULL. */
char *holder_news(struct holder *holder);

/* An &entry_fn. */
void holder_take_entry(void *holder, u32 cpu, u64 time, const u8 *entry, size_t size);

#endif /* SYSPROF_TRACE_HOLDER_H */
