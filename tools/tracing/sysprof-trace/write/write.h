/* SPDX-License-Identifier: GPL-2.0 */
/* What the output formats have in common. The caller checks the stream for errors. */
#ifndef SYSPROF_TRACE_WRITE_H
#define SYSPROF_TRACE_WRITE_H

#include <stdio.h>

#include "write/text-options.h"

/**
 * struct write_options - what the command line asks of a format
 * @text: for the text format
 * @shares: a diff compares shares, not time
 * @full_names: C++ names are not shortened
 */
struct write_options {
	struct text_options	text;
	bool			shares;
	bool			full_names;
};

/**
 * struct sample_writer - a format that needs more of the samples than a call tree keeps
 * @create: returns its state, or NULL. @profile is empty, and lasts until @free.
 * @add: gets each sample that passes the filters, in place of profile_add(),
 *	which it may call. What a sample points to lasts until @free.
 * @write: writes the output, once the profile has its totals and titles; 0 or -1
 * @free: frees the state
 */
struct sample_writer {
	void	*(*create)(struct profile *profile, const struct write_options *options);
	int	(*add)(void *state, enum side side, const struct sample *sample);
	int	(*write)(void *state, FILE *out);
	void	(*free)(void *state);
};

#endif /* SYSPROF_TRACE_WRITE_H */
