/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sysprof counts every sample as one. If a capture's periods differ, those with
 * the longer ones are repeated at its end, until each copy stands for the shortest.
 * Which that is, nobody knows while samples still come.
 */
#ifndef SYSPROF_TRACE_SYSCAP_PERIODS_H
#define SYSPROF_TRACE_SYSCAP_PERIODS_H

#include "model/capture-format.h"
#include "util/util.h"

/* The periods of a capture's sample frames, in their order. All zero is none. */
struct syscap_periods {
	u32			shortest;

	/* private: */
	struct period_run	*runs;
	size_t			nr_runs;
	size_t			room;
};

/* The next @nr sample frames have this period. */
void syscap_periods_add(struct syscap_periods *periods, u32 period, u64 nr);

static inline bool syscap_periods_differ(const struct syscap_periods *periods)
{
	return periods->nr_runs > 1;
}

/* Adds the copies. @fd is the file of @writer. Returns false, with errno set, if it fails. */
bool syscap_periods_level(struct _SysprofCaptureWriter *writer, int fd,
			  const struct syscap_periods *periods);

void syscap_periods_free(struct syscap_periods *periods);

#endif /* SYSPROF_TRACE_SYSCAP_PERIODS_H */
