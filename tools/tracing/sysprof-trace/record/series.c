// SPDX-License-Identifier: GPL-2.0
/* Names a continuous recording's files, so that they sort by time. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "record/series.h"

#define DEFAULT_STEM	"profile"
/* A zero stands for any digit. */
#define STAMP_FORM	"-00000000T000000.000Z"

static int open_directory(struct series *series)
{
	char *name = series_name(series, 0), *path = xasprintf("%s%s", series->prefix, name);
	struct place place;
	int err = place_find(&place, path);

	/* A link of that name would have led to another directory. */
	if (!err && strcmp(place.name, name))
		err = fail("%s is in the way; remove it", path);
	if (!err) {
		series->dir = openat(place.dir, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
		if (series->dir < 0)
			err = fail("cannot read %s.: %s", series->prefix, strerror(errno));
	}
	place_free(&place);
	free(path);
	free(name);
	return err;
}

int series_open(struct series *series, const char *output, const char *suffix)
{
	const char *name = basename(output), *ending;
	/* A command must not take a file for an option. */
	const char *dot = *output == '-' ? "./" : "";
	struct stat st;

	*series = (struct series){ .dir = -1, .suffix = suffix };
	if (!strcmp(output, "-") || (!stat(output, &st) && !S_ISDIR(st.st_mode) &&
				     !S_ISREG(st.st_mode)))
		return fail("--every writes many files, so it cannot write to %s", output);
	if (*name && !stat(output, &st) && S_ISDIR(st.st_mode)) {
		series->prefix = xasprintf("%s%s/", dot, output);
		name = "";
	} else {
		series->prefix = xasprintf("%s%.*s", dot, (int)(name - output), output);
	}
	series->stem = xstrdup(*name ? name : DEFAULT_STEM);
	ending = series->stem + strlen(series->stem) - MIN(strlen(suffix), strlen(series->stem));
	if (!strcmp(ending, suffix))
		series->stem[ending - series->stem] = '\0';
	return open_directory(series);
}

void series_free(struct series *series)
{
	if (series->dir >= 0)
		close(series->dir);
	free(series->prefix);
	free(series->stem);
}

char *series_name(const struct series *series, u64 msec)
{
	time_t seconds = msec / 1000;
	char stamp[sizeof(STAMP_FORM)];
	struct tm date;

	strftime(stamp, sizeof(stamp), "%Y%m%dT%H%M%S", gmtime_r(&seconds, &date));
	return xasprintf("%s-%s.%03dZ%s", series->stem, stamp, (int)(msec % 1000), series->suffix);
}

bool series_has(const struct series *series, const char *name)
{
	if (!starts_with(name, series->stem))
		return false;
	name += strlen(series->stem);
	for (const char *form = STAMP_FORM; *form; form++, name++) {
		if (*form == '0' ? !isdigit((u8)*name) : *name != *form)
			return false;
	}
	if (!starts_with(name, series->suffix))
		return false;
	name += strlen(series->suffix);
	return !*name || !strcmp(name, UNFINISHED);
}
