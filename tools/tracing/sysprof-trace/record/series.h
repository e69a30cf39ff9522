/* SPDX-License-Identifier: GPL-2.0 */
/* The names of a continuous recording's files: STEM-20260131T235959.000Z.SUFFIX. */
#ifndef SYSPROF_TRACE_SERIES_H
#define SYSPROF_TRACE_SERIES_H

#include "util/place.h"

/* What a file's name ends in until its interval is over. */
#define UNFINISHED	".part"

/**
 * struct series - see above
 * @prefix: the directory as the user gave it, which ends in a slash, or ""
 * @dir: that directory, for renameat() and unlinkat()
 */
struct series {
	char		*prefix;
	int		dir;

	/* private: */
	char		*stem;
	const char	*suffix;
};

/* @output is a directory, or a name with or without @suffix. Free the series even if this fails. */
int series_open(struct series *series, const char *output, const char *suffix);
void series_free(struct series *series);

/* The name in its directory of the file that begins @msec after 1970, for the caller to free. */
char *series_name(const struct series *series, u64 msec);

/* Is @name that of a file of the series, finished or not? */
bool series_has(const struct series *series, const char *name);

#endif /* SYSPROF_TRACE_SERIES_H */
