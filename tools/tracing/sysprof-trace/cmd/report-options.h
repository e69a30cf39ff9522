/* SPDX-License-Identifier: GPL-2.0 */
/* What the report command's arguments ask for. */
#ifndef SYSPROF_TRACE_REPORT_OPTIONS_H
#define SYSPROF_TRACE_REPORT_OPTIONS_H

#include "profile/filter.h"
#include "resolve/options.h"
#include "write/write.h"

enum format {
	FORMAT_TEXT,
	FORMAT_FOLDED,
	FORMAT_HTML,
	FORMAT_PPROF,
	FORMAT_PERF_SCRIPT,
	FORMAT_SYSCAP,
	NR_FORMATS
};

struct report_options {
	enum format		format;
	const char		*output;
	const char * const	*inputs;
	int			nr_inputs;
	bool			diff;
	bool			quiet;
	bool			hide_idle;
	struct write_options	write;
	struct filter		filter;
	struct name_options	names;
};

/* Fills in zeroed @options. Returns 0 to go on, 1 after --help, and -1 if they are bad. */
int report_parse(struct report_options *options, int argc, char **argv);

#endif /* SYSPROF_TRACE_REPORT_OPTIONS_H */
