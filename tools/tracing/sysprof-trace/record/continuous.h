/* SPDX-License-Identifier: GPL-2.0 */
/* A recording that is cut into a file for each interval. */
#ifndef SYSPROF_TRACE_CONTINUOUS_H
#define SYSPROF_TRACE_CONTINUOUS_H

#include "record/recording.h"

#define PPROF_SUFFIX	".pb.gz"

/**
 * struct continuous_options - what to do with the intervals
 * @every: their length in nanoseconds
 * @output: see series_open()
 * @then: the command to run on each file, or NULL
 * @keep: how many files to keep
 * @pprof: the files are pprof's, and not captures
 * @quiet: no summary for each
 */
struct continuous_options {
	u64		every;
	const char	*output;
	const char	*then;
	u64		keep;
	bool		pprof;
	bool		quiet;
};

/* Returns what the tool should exit with. */
int record_continuously(const struct continuous_options *options,
			const struct record_options *record, const struct name_options *names);

#endif /* SYSPROF_TRACE_CONTINUOUS_H */
