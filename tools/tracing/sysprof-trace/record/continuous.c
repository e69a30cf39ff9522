// SPDX-License-Identifier: GPL-2.0
/*
 * The tracer runs without a break, and its entries are shared out by their time.
 * An interval's pages wait in a spool, and are named when the interval is over.
 *
 * A source remembers every process, file and stack that it has seen. So between
 * two intervals it is now and then replaced by a new one, which keeps memory
 * flat, and lets go of deleted files and of containers that have ended.
 */
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "record/continuous.h"
#include "record/rotation.h"
#include "write/output.h"
#include "write/pprof.h"
#include "write/syscap.h"
#include "write/totals.h"

/* By this age, a source has read the symbols of the programs that are always busy. */
#define SOURCE_WARM_AGE	(2 * NSEC_PER_SEC)
#define SOURCE_MAX_AGE	(300 * NSEC_PER_SEC)
/* A recorder that is further behind puts several intervals in one file, to catch up. */
#define MAX_LAG		(10 * NSEC_PER_SEC)

/* One interval. While its samples are named, it has a capture or else a profile. */
struct interval {
	u64		start;		/* as now() counts */
	u64		end;
	u64		msec;		/* the time in its name */
	char		*name;
	char		*draft;		/* its path until it is finished */
	struct spool	*spool;
	struct syscap	*syscap;
	struct profile	*profile;
};

struct continuous {
	const struct continuous_options	*options;
	const struct name_options	*names;
	struct series			series;
	struct rotation			rotation;
	struct recording		*recording;
	struct interval			filling;
	struct interval			naming;
	s64				wall_offset;	/* from now() to the calendar */
	struct source			*source;
	struct totals			earlier;	/* the source's, before @naming */
	u64				source_start;
	bool				source_is_warm;
	size_t				warm_heap;	/* the most that a source needed by then */
	bool				failed;
};

/* Only a step of the calendar's clock moves it, so that each file begins where the last ends. */
static void update_wall_offset(struct continuous *continuous)
{
	struct timespec wall;
	s64 offset;

	clock_gettime(CLOCK_REALTIME, &wall);
	offset = wall.tv_sec * NSEC_PER_SEC + wall.tv_nsec - now();
	if (llabs(offset - continuous->wall_offset) > (s64)NSEC_PER_SEC / 10)
		continuous->wall_offset = offset;
}

static int take_sample(const struct sample *sample, void *data)
{
	struct interval *interval = data;

	if (interval->syscap)
		return syscap_add(sample, interval->syscap);
	if (interval->profile)
		profile_add(interval->profile, sample);
	return 0;
}

static void free_interval(struct interval *interval)
{
	if (interval->syscap)
		syscap_discard(interval->syscap);
	if (interval->profile)
		profile_free(interval->profile);
	spool_close(interval->spool);
	free(interval->name);
	free(interval->draft);
	*interval = (struct interval){};
}

static void name_file(struct continuous *continuous, struct interval *interval)
{
	const struct series *series = &continuous->series;

	update_wall_offset(continuous);
	free(interval->name);
	interval->msec = (interval->start + continuous->wall_offset) / NSEC_PER_MSEC;
	interval->name = series_name(series, interval->msec);
	/* The clock may have been set back. */
	while (!faccessat(series->dir, interval->name, F_OK, AT_SYMLINK_NOFOLLOW)) {
		free(interval->name);
		interval->name = series_name(series, ++interval->msec);
	}
}

static int create_spool(struct continuous *continuous, u64 start)
{
	struct interval *interval = &continuous->filling;

	*interval = (struct interval){ .start = start };
	name_file(continuous, interval);
	interval->draft = xasprintf("%s%s" UNFINISHED, continuous->series.prefix, interval->name);
	interval->spool = spool_create(interval->draft);
	return interval->spool ? 0 : -1;
}

static int begin_filling(struct continuous *continuous)
{
	struct interval *interval = &continuous->filling;
	u64 every = continuous->options->every, lag = now() - interval->start;

	interval->end = interval->start + every;
	if (lag > MAX_LAG + every) {
		warning("the recorder is %.1f s behind, and puts that time in one file", lag / 1e9);
		interval->end = interval->start + lag / every * every;
	}
	recording_set_limit(continuous->recording, interval->end);
	return spool_install(interval->spool);
}

static int begin_naming(struct continuous *continuous)
{
	struct interval *interval = &continuous->naming;

	*interval = continuous->filling;
	continuous->filling = (struct interval){};
	free(continuous->earlier.cpus);
	continuous->earlier = totals_since(source_totals(continuous->source), &(struct totals){});
	if (continuous->options->pprof) {
		interval->profile = profile_new(PROFILE_FILES | PROFILE_THREADS |
						PROFILE_ADDRESSES);
		return 0;
	}
	interval->syscap = syscap_create(interval->draft);
	if (!interval->syscap)
		return -1;
	syscap_replace(interval->syscap);
	return 0;
}

/* The caller frees their @cpus. */
static struct totals interval_totals(const struct continuous *continuous)
{
	struct totals totals = totals_since(source_totals(continuous->source),
					    &continuous->earlier);

	totals.start = continuous->naming.start;
	totals.end = continuous->naming.end;
	totals.duration = totals.end - totals.start;
	totals.wall_start = totals.start + continuous->wall_offset;
	return totals;
}

/* Writes the interval's samples over its spool. */
static int write_file(struct interval *interval, const struct totals *totals)
{
	struct syscap *syscap = interval->syscap;
	struct output output;

	interval->syscap = NULL;
	if (syscap)
		return syscap_finish(syscap, totals);
	interval->profile->totals[AFTER] = totals;
	interval->profile->samples[AFTER] = totals->samples;
	if (output_open(&output, interval->draft))
		return -1;
	if (!output_begin(&output) && !write_pprof(output.file, interval->profile))
		return output_close(&output);
	output_discard(&output);
	return -1;
}

static int finish_naming(struct continuous *continuous)
{
	struct totals totals = interval_totals(continuous);
	struct interval *interval = &continuous->naming;
	const struct series *series = &continuous->series;
	int err = write_file(interval, &totals);

	if (!err && renameat(series->dir, basename(interval->draft), series->dir, interval->name))
		err = fail("cannot rename %s: %s", interval->draft, strerror(errno));
	if (!err && !continuous->options->quiet) {
		char *summary = totals_summary(&totals, totals.samples);

		notice("%s%s: %s", series->prefix, interval->name, summary);
		free(summary);
	}
	if (!err) {
		rotation_add(&continuous->rotation, interval->msec);
		free_interval(interval);
	}
	free(totals.cpus);
	return err;
}

/* A new source must read its symbols again, so one is kept until it has grown by a quarter. */
static bool source_needs_renewal(struct continuous *continuous)
{
	u64 age = now() - continuous->source_start;
	struct mallinfo2 heap = mallinfo2();
	size_t used = heap.uordblks + heap.hblkhd;

	if (age < SOURCE_WARM_AGE)
		return false;
	if (!continuous->source_is_warm)
		continuous->warm_heap = MAX(continuous->warm_heap, used);
	continuous->source_is_warm = true;
	return age >= SOURCE_MAX_AGE || used > continuous->warm_heap + continuous->warm_heap / 4;
}

static void renew_source(struct continuous *continuous)
{
	struct source *source = source_new(continuous->names);

	/* If a file that the user named has gone, the old source still has its symbols. */
	if (source) {
		recording_replace_source(continuous->recording, source);
		source_free(continuous->source);
		continuous->source = source;
	}
	continuous->source_start = now();
	continuous->source_is_warm = false;
}

/* Returns true if there was an interval to end, and the next has begun. */
static bool end_interval(struct continuous *continuous)
{
	struct recording *recording = continuous->recording;

	if (!recording_reach_limit(recording))
		return false;
	if (begin_naming(continuous) || create_spool(continuous, continuous->naming.end) ||
	    begin_filling(continuous) ||
	    recording_replace_spool(recording, continuous->filling.spool) ||
	    finish_naming(continuous)) {
		recording_fail(recording);
		continuous->failed = true;
		return false;
	}
	if (source_needs_renewal(continuous))
		renew_source(continuous);
	return true;
}

static int record_intervals(struct continuous *continuous)
{
	struct recording *recording = continuous->recording;
	int polled = -1, status;

	/* The first spool was made before this time was known. */
	continuous->filling.start = recording_start_time(recording);
	name_file(continuous, &continuous->filling);
	continuous->source_start = now();
	if (!begin_filling(continuous)) {
		while ((polled = recording_poll(recording, RECORD_POLL_MS, -1)) > 0)
			end_interval(continuous);
	}
	while (!polled && end_interval(continuous))
		;
	continuous->filling.end = recording_end_time(recording);
	if (polled || continuous->failed || begin_naming(continuous))
		recording_fail(recording);
	status = recording_stop(recording);
	return status < 0 || finish_naming(continuous) ? EXIT_FAILURE : status;
}

static int record_series(struct continuous *continuous, const struct record_options *record)
{
	int status = EXIT_FAILURE;

	continuous->source = source_new(continuous->names);
	if (!continuous->source)
		return status;
	/* Before the command starts, so that a bad directory stops that. */
	if (!create_spool(continuous, now()))
		continuous->recording = recording_start(record, continuous->filling.spool,
							continuous->source, take_sample,
							&continuous->naming, &status);
	if (continuous->recording)
		status = record_intervals(continuous);
	free_interval(&continuous->filling);
	free_interval(&continuous->naming);
	source_free(continuous->source);
	free(continuous->earlier.cpus);
	return status;
}

int record_continuously(const struct continuous_options *options,
			const struct record_options *record, const struct name_options *names)
{
	struct continuous continuous = {
		.options	= options,
		.names		= names,
		.rotation	= {
			.series = &continuous.series, .command = options->then,
			.keep = options->keep,
		},
	};
	int status = EXIT_FAILURE;

	if (!series_open(&continuous.series, options->output,
			 options->pprof ? PPROF_SUFFIX : ".syscap") &&
	    !rotation_start(&continuous.rotation)) {
		status = record_series(&continuous, record);
		if (rotation_finish(&continuous.rotation))
			status = status ?: EXIT_FAILURE;
	}
	series_free(&continuous.series);
	return status;
}
