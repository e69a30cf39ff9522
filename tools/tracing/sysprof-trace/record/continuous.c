// SPDX-License-Identifier: GPL-2.0
/*
 * The tracer runs without a break, and its entries are shared out by their time.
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
#include "record/keeper.h"
#include "write/output.h"
#include "write/pprof.h"
#include "write/syscap.h"
#include "write/totals.h"

/* By this age, a source has read the symbols of the programs that are always busy. */
#define SOURCE_WARM_AGE	(2 * NSEC_PER_SEC)
#define SOURCE_MAX_AGE	(300 * NSEC_PER_SEC)
/* A recorder that is further behind puts several intervals in one file, to catch up. */
#define MAX_LAG		(10 * NSEC_PER_SEC)

/* The file of the current interval. It has a capture, or else a profile and its output. */
struct interval_file {
	u64		msec;
	char		*name;
	char		*draft;		/* its path until it is finished */
	struct syscap	*syscap;
	struct profile	*profile;
	struct output	output;
};

struct continuous {
	const struct continuous_options	*options;
	const struct name_options	*names;
	struct series			series;
	struct keeper			keeper;
	struct recording		*recording;
	struct interval_file		file;
	u64				start;		/* of the interval, as now() counts */
	u64				end;
	s64				wall_offset;	/* from that clock to the calendar's */
	struct source			*source;
	struct totals			earlier;	/* the source's, as the interval began */
	u64				source_start;
	bool				source_is_warm;
	size_t				warm_heap;	/* the most that a source needed by then */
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
	struct interval_file *file = data;

	if (file->syscap)
		return syscap_add(sample, file->syscap);
	/* With neither, the next file could not be made. */
	if (file->profile)
		profile_add(file->profile, sample);
	return 0;
}

static void forget_file(struct interval_file *file)
{
	if (file->profile)
		profile_free(file->profile);
	free(file->name);
	free(file->draft);
	*file = (struct interval_file){};
}

static void name_file(struct continuous *continuous)
{
	struct interval_file *file = &continuous->file;
	const struct series *series = &continuous->series;

	update_wall_offset(continuous);
	free(file->name);
	file->msec = (continuous->start + continuous->wall_offset) / NSEC_PER_MSEC;
	file->name = series_name(series, file->msec);
	/* The clock may have been set back. */
	while (!faccessat(series->dir, file->name, F_OK, AT_SYMLINK_NOFOLLOW)) {
		free(file->name);
		file->name = series_name(series, ++file->msec);
	}
}

static int begin_file(struct continuous *continuous)
{
	struct interval_file *file = &continuous->file;

	name_file(continuous);
	file->draft = xasprintf("%s%s" UNFINISHED, continuous->series.prefix, file->name);
	if (!continuous->options->pprof)
		file->syscap = syscap_create(file->draft);
	else if (!output_open(&file->output, file->draft))
		file->profile = profile_new(PROFILE_FILES | PROFILE_THREADS | PROFILE_ADDRESSES);
	if (file->syscap || file->profile)
		return 0;
	forget_file(file);
	return -1;
}

static void discard_file(struct interval_file *file)
{
	if (file->syscap)
		syscap_discard(file->syscap);
	if (file->profile)
		output_discard(&file->output);
	forget_file(file);
}

/* Those of the interval up to @end. The caller frees their @cpus. */
static struct totals interval_totals(const struct continuous *continuous, u64 end)
{
	struct totals totals = totals_since(source_totals(continuous->source),
					    &continuous->earlier);

	totals.start = continuous->start;
	totals.end = end;
	totals.duration = end - totals.start;
	totals.wall_start = totals.start + continuous->wall_offset;
	return totals;
}

static int flush_file(struct continuous *continuous)
{
	struct totals totals = interval_totals(continuous, MIN(now(), continuous->end));
	int err = continuous->file.syscap ? syscap_flush(continuous->file.syscap, &totals) : 0;

	free(totals.cpus);
	return err;
}

static int write_pprof_file(struct interval_file *file, const struct totals *totals)
{
	file->profile->totals[AFTER] = totals;
	file->profile->samples[AFTER] = totals->samples;
	if (!output_begin(&file->output) && !write_pprof(file->output.file, file->profile))
		return output_close(&file->output);
	output_discard(&file->output);
	return -1;
}

static int finish_file(struct continuous *continuous, u64 end)
{
	struct totals totals = interval_totals(continuous, end);
	struct interval_file *file = &continuous->file;
	const struct series *series = &continuous->series;
	int err = file->syscap ? syscap_finish(file->syscap, &totals) :
				 write_pprof_file(file, &totals);

	if (!err && renameat(series->dir, basename(file->draft), series->dir, file->name))
		err = fail("cannot rename %s: %s", file->draft, strerror(errno));
	if (!err && !continuous->options->quiet) {
		char *summary = totals_summary(&totals, totals.samples);

		notice("%s%s: %s", series->prefix, file->name, summary);
		free(summary);
	}
	if (!err)
		keeper_add(&continuous->keeper, file->msec);
	forget_file(file);
	free(totals.cpus);
	return err;
}

/* A new source must read its symbols again, so one is kept until it has grown by a quarter. */
static bool source_is_spent(struct continuous *continuous)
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
		continuous->source = source;
	}
	continuous->source_start = now();
	continuous->source_is_warm = false;
}

static void begin_interval(struct continuous *continuous, u64 start)
{
	u64 every = continuous->options->every, lag = now() - start;

	continuous->start = start;
	continuous->end = start + every;
	if (lag > MAX_LAG + every) {
		warning("the recorder is %.1f s behind, and puts that time in one file", lag / 1e9);
		continuous->end = start + lag / every * every;
	}
	recording_set_limit(continuous->recording, continuous->end);
	free(continuous->earlier.cpus);
	continuous->earlier = totals_since(source_totals(continuous->source), &(struct totals){});
}

/* Returns true if there was an interval to end, and the next has begun. */
static bool end_interval(struct continuous *continuous)
{
	if (!recording_reach_limit(continuous->recording))
		return false;
	if (!finish_file(continuous, continuous->end)) {
		if (source_is_spent(continuous))
			renew_source(continuous);
		begin_interval(continuous, continuous->end);
		if (!begin_file(continuous))
			return true;
	}
	recording_fail(continuous->recording);
	return false;
}

static int follow(struct continuous *continuous)
{
	struct recording *recording = continuous->recording;
	u64 flushed = now(), end;
	int status;

	begin_interval(continuous, recording_start_time(recording));
	/* The first file was made before that time was known. */
	name_file(continuous);
	continuous->source_start = now();
	while (recording_poll(recording, RECORD_POLL_MS, -1) > 0) {
		if (end_interval(continuous) || now() - flushed < RECORD_FLUSH_INTERVAL)
			continue;
		flushed = now();
		if (flush_file(continuous))
			recording_fail(recording);
	}
	end = recording_halt(recording);
	while (end_interval(continuous))
		;
	status = recording_stop(recording);
	if (!continuous->file.name || finish_file(continuous, end) || status < 0)
		return EXIT_FAILURE;
	return status;
}

static int record_series(struct continuous *continuous, const struct record_options *record)
{
	int status = EXIT_FAILURE;

	continuous->source = source_new(continuous->names);
	if (!continuous->source)
		return status;
	/* Before the command starts, so that a bad directory stops that. */
	continuous->start = now();
	if (!begin_file(continuous))
		continuous->recording = recording_start(record, continuous->source, take_sample,
							&continuous->file, &status);
	if (continuous->recording)
		status = follow(continuous);
	discard_file(&continuous->file);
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
		.keeper		= {
			.series = &continuous.series, .command = options->then,
			.keep = options->keep,
		},
	};
	int status = EXIT_FAILURE;

	if (!series_open(&continuous.series, options->output,
			 options->pprof ? PPROF_SUFFIX : ".syscap") &&
	    !keeper_start(&continuous.keeper)) {
		status = record_series(&continuous, record);
		if (keeper_finish(&continuous.keeper))
			status = status ?: EXIT_FAILURE;
	}
	series_free(&continuous.series);
	return status;
}
