/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The file jit-PID.dump, in which a JIT lists its functions with the times of their making.
 * perf's jitdump-specification.txt describes it.
 */
#ifndef SYSPROF_TRACE_JITDUMP_H
#define SYSPROF_TRACE_JITDUMP_H

#include <stdio.h>

#include "resolve/code-table.h"

/* How far a file has been read. All zero is its beginning. */
struct jitdump {
	u64			offset;
	bool			swapped;
	bool			has_times;
	struct map		names;		/* by the JIT's index of the function */
	struct code_table	code;
};

/**
 * jitdump_read - add the whole records that are new in a file
 * @dump: where to
 * @file: the file
 * @use_times: the samples' times are CLOCK_MONOTONIC's, as the file's should be
 *
 * Return: false if the file is not a jitdump, or is damaged.
 */
bool jitdump_read(struct jitdump *dump, FILE *file, bool use_times);

void jitdump_free(struct jitdump *dump);

#endif /* SYSPROF_TRACE_JITDUMP_H */
