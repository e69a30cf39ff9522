// SPDX-License-Identifier: GPL-2.0
/* Raw pages go to the output's path while the work runs. The capture then takes their place. */
#include <stdlib.h>
#include <unistd.h>

#include "record/single.h"
#include "util/place.h"
#include "write/advice.h"
#include "write/syscap.h"
#include "write/totals.h"

struct single {
	const char	*path;
	bool		is_stream;
	struct spool	*spool;
	struct syscap	*syscap;
};

/* A pipe or a device is opened now, so that no recording is made in vain. */
static int open_output(struct single *single)
{
	struct place place;

	single->is_stream = !strcmp(single->path, "-");
	if (!single->is_stream) {
		if (place_find(&place, single->path))
			return -1;
		single->is_stream = place.is_stream;
		place_free(&place);
	}
	if (single->is_stream) {
		single->syscap = syscap_create(single->path);
		if (!single->syscap)
			return -1;
	}
	single->spool = spool_create(single->is_stream ? NULL : single->path);
	return single->spool ? 0 : -1;
}

/* Only at the end, so that a recorder that is killed leaves no second file. */
static int begin_capture(struct single *single)
{
	if (single->is_stream)
		return 0;
	single->syscap = syscap_create(single->path);
	if (!single->syscap)
		return -1;
	syscap_replace(single->syscap);
	return 0;
}

static int take_sample(const struct sample *sample, void *data)
{
	struct single *single = data;

	return syscap_add(sample, single->syscap);
}

static int finish_capture(struct single *single, const struct totals *totals)
{
	struct syscap *syscap = single->syscap;

	single->syscap = NULL;
	return syscap_finish(syscap, totals);
}

/* @elapsed is the time that a command took, or 0 if the profile is not of one. */
static void print_summary(const char *path, const struct totals *totals, u64 elapsed)
{
	char *summary = totals_summary(totals, totals->samples);

	notice("%s: %s", path, summary);
	free(summary);
	write_gaps(stderr, totals);
	write_cuts(stderr, totals);
	write_wall_hint(stderr, totals, elapsed);
}

static int record_into(struct single *single, bool quiet, const struct record_options *options,
		       struct source *source)
{
	struct recording *recording;
	int polled, status;
	u64 elapsed = 0;

	recording = recording_start(options, single->spool, source, take_sample, single, &status);
	if (!recording)
		return status;
	if (!options->command && !options->duration && isatty(STDERR_FILENO))
		notice("sampling; Ctrl-C ends it");
	if (spool_install(single->spool))
		recording_fail(recording);
	do {
		polled = recording_poll(recording, RECORD_POLL_MS, -1);
	} while (polled > 0);
	if (!polled && begin_capture(single))
		recording_fail(recording);
	if (record_follows_command(options))
		elapsed = recording_end_time(recording) - recording_start_time(recording);

	status = recording_stop(recording);
	if (status < 0 || finish_capture(single, source_totals(source))) {
		if (!single->is_stream)
			notice("%s has what was recorded, as raw pages that report reads",
			       single->path);
		return EXIT_FAILURE;
	}
	if (!quiet)
		print_summary(single->path, source_totals(source), elapsed);
	return status;
}

int record_single(const char *path, bool quiet, const struct record_options *options,
		  const struct name_options *names)
{
	struct source *source = source_new(names);
	struct single single = { .path = path };
	int status = EXIT_FAILURE;

	if (!source)
		return status;
	if (!open_output(&single))
		status = record_into(&single, quiet, options, source);
	if (single.syscap)
		syscap_discard(single.syscap);
	spool_close(single.spool);
	source_free(source);
	return status;
}
