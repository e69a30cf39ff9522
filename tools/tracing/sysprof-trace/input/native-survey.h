/* SPDX-License-Identifier: GPL-2.0 */
/* What the samples in a capture of Sysprof's need, and what may stand anywhere in its file. */
#ifndef SYSPROF_TRACE_NATIVE_SURVEY_H
#define SYSPROF_TRACE_NATIVE_SURVEY_H

#include "resolve/symtab.h"

/**
 * struct survey - see above
 * @kallsyms: the recorded kernel's symbols, if the capture has them
 * @stext: the address of _stext in those, or 0
 * @lost: the samples that perf could not deliver
 * @period: the microseconds between a busy CPU's samples
 */
struct survey {
	struct symtab	kallsyms;
	u64		stext;
	u64		lost;
	u32		period;
};

/* Fills in a survey that is all zero. It ends quietly at damage. @fd stays the caller's. */
int survey_capture(struct survey *survey, int fd);

#endif /* SYSPROF_TRACE_NATIVE_SURVEY_H */
