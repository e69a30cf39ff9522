/* SPDX-License-Identifier: GPL-2.0 */
/* Merges the recordings that guests made of themselves into their host's. */
#ifndef SYSPROF_TRACE_GUESTS_H
#define SYSPROF_TRACE_GUESTS_H

#include "input/source.h"

/**
 * source_read_all - deliver the samples of several files as one profile
 * @source: the source
 * @args: the files. VM=FILE is the recording of the guest with that PID or name,
 *	and host=FILE is not a guest's. If the first file has guests' samples, any
 *	other is matched to a VM by the addresses in it.
 * @nr: how many
 * @begin: called before each file that has a clock of its own
 * @fn: called for each sample
 * @data: passed to both
 *
 * Return: 0, or -1.
 */
int source_read_all(struct source *source, const char * const *args, int nr,
		    void (*begin)(const char *path, void *data), sample_fn fn, void *data);

#endif /* SYSPROF_TRACE_GUESTS_H */
