// SPDX-License-Identifier: GPL-2.0
/* The report command: reads traces, filters their samples, and writes them in a format. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/report-options.h"
#include "cmd/report.h"
#include "input/guests.h"
#include "profile/idle.h"
#include "profile/window.h"
#include "write/folded.h"
#include "write/html.h"
#include "write/output.h"
#include "write/perf-script.h"
#include "write/pprof.h"
#include "write/syscap.h"
#include "write/text.h"
#include "write/totals.h"

struct report {
	struct report_options	options;
	struct source		*sources[NR_SIDES];
	struct window		windows[NR_SIDES];
	/* The samples that pass the filter go to one of these two. */
	struct profile		*profile;
	struct syscap		*syscap;
	const struct sample_writer *writer;	/* if the format has one, it fills the profile */
	void			*state;		/* the writer's */
	struct idle_threads	idle;
	enum side		side;
	u64			selected;
	bool			reading;	/* a file of this side has begun */
	bool			in_file;	/* a sample of this file has been seen */
};

/* By format; NULL for one that is written from the profile alone. */
static const struct sample_writer * const sample_writers[NR_FORMATS] = {
	[FORMAT_HTML]		= &html_writer,
	[FORMAT_PERF_SCRIPT]	= &perf_script_writer,
};

static int take_sample(const struct sample *whole, void *data)
{
	struct sample trimmed = *whole, *sample = &trimmed;
	struct report *report = data;

	if (!report->in_file)
		filter_begin(&report->options.filter, sample_start(sample));
	report->in_file = true;
	filter_trim(&report->options.filter, sample);
	if (filter_has_times(&report->options.filter))
		window_sample(&report->windows[report->side], &report->options.filter, sample);
	if (!filter_passes(&report->options.filter, sample))
		return 0;

	report->selected += sample->thread->context != CONTEXT_OVERHEAD;
	if (report->syscap)
		return syscap_add(sample, report->syscap);
	if (sample->stack && !report->options.names.runtime)
		sample->stack = sample->stack->brief;
	if (report->writer)
		return report->writer->add(report->state, report->side, sample);
	if (report->options.hide_idle)
		idle_threads_add(&report->idle, report->profile, sample);
	else
		profile_add(report->profile, sample);
	return 0;
}

/* Ctrl-C is the only way to end trace_pipe, so there it asks for the report. */
static bool is_endless(const char *path)
{
	struct stat st;

	if (strcmp(path, "-") ? stat(path, &st) : fstat(STDIN_FILENO, &st))
		return false;
	/* Tracefs calls its pipes empty regular files. */
	return !S_ISREG(st.st_mode) || !st.st_size;
}

static void end_file(struct report *report)
{
	struct filter *filter = &report->options.filter;
	const struct totals *so_far = source_totals(report->sources[report->side]);

	if (!report->reading || !filter_has_times(filter))
		return;
	if (!report->in_file)
		filter_begin(filter, so_far->last_file.start);
	window_end_file(&report->windows[report->side], filter, so_far);
}

static void begin_file(const char *path, void *data)
{
	struct report *report = data;

	if (is_endless(path))
		catch_interrupts();
	end_file(report);
	if (report->profile)
		report->profile->input++;
	report->reading = true;
	report->in_file = false;
}

static const struct totals *read_side(struct report *report, enum side side,
				      const char * const *paths, int nr)
{
	struct source *source = source_new(&report->options.names);
	const struct totals *totals;

	report->sources[side] = source;
	report->side = side;
	report->reading = false;
	report->selected = 0;
	if (!source)
		return NULL;
	if (source_read_all(source, paths, nr, begin_file, take_sample, report))
		return NULL;
	end_file(report);

	totals = source_totals(source);
	if (totals->samples && !report->selected)
		warning("none of the %" PRIu64 " samples passes the filters", totals->samples);
	return filter_has_times(&report->options.filter) ? &report->windows[side].totals : totals;
}

/* A second Ctrl-C must not cut short a write of what the first one asked for. */
static void hold_interrupts(void)
{
	struct sigaction action;

	sigaction(SIGINT, NULL, &action);
	if (action.sa_handler != SIG_DFL)
		signal(SIGINT, SIG_IGN);
}

static int report_syscap(struct report *report)
{
	const struct report_options *options = &report->options;
	const struct totals *totals;

	report->syscap = syscap_create(options->output);
	if (!report->syscap)
		return -1;
	totals = read_side(report, AFTER, options->inputs, options->nr_inputs);
	if (!totals) {
		syscap_discard(report->syscap);
		return -1;
	}
	hold_interrupts();
	if (syscap_finish(report->syscap, totals))
		return -1;
	if (!options->quiet)
		write_totals(stderr, "", totals, report->selected);
	return 0;
}

static int fill_side(struct report *report, enum side side, const char * const *paths, int nr)
{
	struct profile *profile = report->profile;

	profile_switch(profile, side);
	profile->totals[side] = read_side(report, side, paths, nr);
	idle_threads_end(&report->idle, profile);
	profile->samples[side] = report->selected;
	profile->titles[side] = intern_format(&profile->strings, "%s%s",
					      strcmp(*paths, "-") ? basename(*paths) :
					      "standard input", nr > 1 ? " and others" : "");
	if (!profile->totals[side])
		return -1;
	/* The unit of the counts does not depend on what the filters select. */
	if (profile->totals[side]->period)
		profile->period = MIN(profile->period ?: UINT32_MAX, profile->totals[side]->period);
	return 0;
}

static unsigned int text_detail(const struct text_options *text, bool diff)
{
	unsigned int keys = text_groups(text), detail = groups_detail(keys, diff);

	if (!(keys & GROUP_CODE) && !text->tree)
		detail |= PROFILE_NO_STACKS;
	return detail | (text->processes ? PROFILE_THREAD_TIMES : 0);
}

static void check_modes(const struct profile *profile, const struct filter *filter)
{
	enum mode before = profile->totals[BEFORE]->mode, after = profile->totals[AFTER]->mode;

	if (before != after && !filter->states)
		warning("the modes differ, %s and %s; --state compares what both have",
			mode_name(before), mode_name(after));
}

static int fill_profile(struct report *report)
{
	const struct report_options *options = &report->options;
	unsigned int detail = 0;

	/* Between two runs, thread IDs change, and files move. */
	if (!options->diff && options->format != FORMAT_FOLDED)
		detail = PROFILE_FILES | PROFILE_THREADS;
	if (options->format == FORMAT_TEXT)
		detail = text_detail(&options->write.text, options->diff);
	if (options->format == FORMAT_PPROF)
		detail |= PROFILE_ADDRESSES;
	report->profile = profile_new(detail);
	report->writer = sample_writers[options->format];
	if (report->writer) {
		report->state = report->writer->create(report->profile, &options->write);
		if (!report->state)
			return -1;
	}

	if (!options->diff)
		return fill_side(report, AFTER, options->inputs, options->nr_inputs);
	if (fill_side(report, BEFORE, options->inputs, 1) ||
	    fill_side(report, AFTER, options->inputs + 1, 1))
		return -1;
	check_modes(report->profile, &options->filter);
	return 0;
}

static int write_profile(FILE *out, struct profile *profile, const struct report_options *options)
{
	if (options->format == FORMAT_PPROF)
		return write_pprof(out, profile);
	if (options->format == FORMAT_FOLDED)
		write_folded(out, profile, options->write.shares);
	else
		return write_text(out, profile, &options->write);
	return 0;
}

static int report_profile(struct report *report)
{
	const struct report_options *options = &report->options;
	struct output output;
	int err;

	if (output_open(&output, options->output))
		return -1;
	if (fill_profile(report) || output_begin(&output)) {
		output_discard(&output);
		return -1;
	}
	hold_interrupts();
	err = report->writer ? report->writer->write(report->state, output.file) :
			       write_profile(output.file, report->profile, options);
	if (err)
		output_discard(&output);
	if (err || output_close(&output))
		return -1;
	/* The other formats have a place for the totals. */
	if ((options->format == FORMAT_FOLDED || options->format == FORMAT_PERF_SCRIPT) &&
	    !options->quiet)
		write_profile_totals(stderr, report->profile);
	return 0;
}

int cmd_report(int argc, char **argv)
{
	struct report report = {};
	int ret = report_parse(&report.options, argc, argv);

	if (ret)
		ret = ret < 0 ? EXIT_USAGE : EXIT_SUCCESS;
	else if (report.options.format == FORMAT_SYSCAP)
		ret = report_syscap(&report) ? EXIT_FAILURE : EXIT_SUCCESS;
	else
		ret = report_profile(&report) ? EXIT_FAILURE : EXIT_SUCCESS;

	if (report.state)
		report.writer->free(report.state);
	if (report.profile)
		profile_free(report.profile);
	for (enum side side = BEFORE; side < NR_SIDES; side++) {
		if (report.sources[side])
			source_free(report.sources[side]);
		window_free(&report.windows[side]);
	}
	filter_free(&report.options.filter);
	return ret;
}
