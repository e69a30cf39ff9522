/* SPDX-License-Identifier: GPL-2.0 */
/* The totals of the time that --time chooses, before any other filter. */
#ifndef SYSPROF_TRACE_WINDOW_H
#define SYSPROF_TRACE_WINDOW_H

#include "profile/filter.h"

/**
 * struct window - all zero is one that has seen no file
 * @totals: the result, for the files that have ended
 * @file: what the current file's samples in it tell of each CPU
 * @weighted: some sample of that file, in the window or not, has a weight above 1
 * @earlier: the source's totals before that file
 * @first_stretch: the source's first that is that file's
 */
struct window {
	struct totals	totals;

	/* private: */
	struct totals	file;
	bool		weighted;
	struct totals	earlier;
	size_t		first_stretch;
};

/* Takes every sample of a file, and then the totals of the source that has read it. */
void window_sample(struct window *window, const struct filter *filter, const struct sample *sample);
void window_end_file(struct window *window, const struct filter *filter,
		     const struct totals *so_far);
void window_free(struct window *window);

#endif /* SYSPROF_TRACE_WINDOW_H */
