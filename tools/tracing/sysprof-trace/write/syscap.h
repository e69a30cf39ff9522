/* SPDX-License-Identifier: GPL-2.0 */
/* Writes samples, as they come, to a Sysprof capture. */
#ifndef SYSPROF_TRACE_SYSCAP_H
#define SYSPROF_TRACE_SYSCAP_H

#include "model/sample.h"

struct syscap;

/*
 * No file is replaced before the first flush, at which an existing one is kept
 * as PATH.old. "-" is standard output, unless that is a terminal.
 */
struct syscap *syscap_create(const char *path);

/*
 * The file that has the name now holds the same samples in another form. So it is not
 * kept as PATH.old, and is replaced only if syscap_finish() can write the whole capture.
 */
void syscap_replace(struct syscap *syscap);

/* A &sample_fn, whose data is the capture. */
int syscap_add(const struct sample *sample, void *syscap);

/* Puts all that was added on disk, in case the program is killed. */
int syscap_flush(struct syscap *syscap, const struct totals *totals);

/* Ends the file and frees @syscap. */
int syscap_finish(struct syscap *syscap, const struct totals *totals);

/* Frees @syscap. If it was never flushed, it leaves all files as they were. */
void syscap_discard(struct syscap *syscap);

#endif /* SYSPROF_TRACE_SYSCAP_H */
