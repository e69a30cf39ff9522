// SPDX-License-Identifier: GPL-2.0
/* The top command: a table of where the time goes, live. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmd/top.h"
#include "profile/filter.h"
#include "profile/idle.h"
#include "record/recording.h"
#include "write/screen.h"
#include "write/table.h"
#include "write/totals.h"

#define DEFAULT_INTERVAL	(2 * NSEC_PER_SEC)
#define MIN_INTERVAL		(100 * NSEC_PER_MSEC)
/* How soon a new window size is noticed. */
#define MAX_WAIT_MS		250
#define PLAIN_ROWS		25
/* With more CPUs, the screen shows their mean. */
#define MAX_CPU_LINES		4

/* The samples of one stretch of time, and the source's totals at its ends. */
struct interval {
	struct profile	*profile;
	struct totals	totals;
	u64		began;
};

struct top {
	struct record_options	record;
	struct name_options	names;
	struct write_options	write;
	struct filter		filter;
	u64			length;		/* of an interval */
	u64			iterations;
	bool			has_pid_range;
	bool			keep_idle;

	struct source		*source;
	struct screen		screen;
	struct idle_threads	idle;
	bool			has_sample;
	bool			on_screen;
	bool			paused;
	bool			quit;
	struct interval		filling;	/* its totals are the source's as it began */
	struct interval		shown;		/* its totals are its own */
};

enum { OPT_FULL_NAMES = 0x100, OPT_IDLE };

static const struct option own_options[] = {
	{ "interval",	required_argument, NULL, 'i' },
	{ "count",	required_argument, NULL, 'c' },
	{ "group",	required_argument, NULL, 'g' },
	{ "sort",	required_argument, NULL, 's' },
	{ "limit",	required_argument, NULL, 'n' },
	{ "full-names",	no_argument, NULL, OPT_FULL_NAMES },
	{ "idle",	no_argument, NULL, OPT_IDLE },
	{ "tid",	required_argument, NULL, 't' },
	{ "comm",	required_argument, NULL, OPT_FILTER_COMM },
	{ "state",	required_argument, NULL, OPT_FILTER_STATE },
	{ "time",	required_argument, NULL, OPT_FILTER_TIME },
	{ "help",	no_argument, NULL, 'h' },
	{}
};

static const char help_head[] =
	"Usage: sysprof-trace top [OPTION]... [-- COMMAND...]\n"
	"\n"
	"Shows the hottest functions of each interval. Keys: s and t sort by self and\n"
	"total time, g groups by the next key, p pauses, q quits. Into a file or a pipe,\n"
	"it prints plain tables.\n"
	"\n"
	"  -i, --interval SECS  time between tables; 2 by default\n"
	"  -c, --count N        stop after this many\n"
	"  -g, --group KEYS     a row for each function (the default), process, thread,\n"
	"                       cgroup or file, or for several of these\n"
	"  -s, --sort KEYS      by self (the default) or total time; or by process, thread,\n"
	"                       cgroup or file, which groups by it too\n"
	"  -n, --limit ROWS     rows in a plain table; 0 for all; 25 by default\n"
	"      --full-names     do not shorten long C++ names\n"
	"      --idle           with --wall or --off-cpu on the whole machine, keep the\n"
	"                       threads that slept throughout\n"
	"\n"
	"Filters, as report has them; -p, -C and --cgroup are below:\n"
	"  -t, --tid LIST       only these threads\n"
	"      --comm NAME      only threads of this name or shell pattern; repeatable\n"
	"      --state LIST     only running, blocked, runnable or waiting time\n"
	"      --time FROM,TO   only these seconds of the monotonic clock, or with +, since\n"
	"                       the first sample; either may be left out\n";

static const char help_examples[] =
	"Examples:\n"
	"  sysprof-trace top\n"
	"  sysprof-trace top -p \"$(pidof -s nginx)\" --sort total\n"
	"  sysprof-trace top --group process,function --comm 'worker*'\n"
	"  sysprof-trace top -i 10 -c 6 > minute.txt\n";

static int take_option(struct top *top, int opt, const char *arg)
{
	int taken;

	switch (opt) {
	case 'i':
		if (parse_seconds("--interval", arg, &top->length))
			return -1;
		return top->length < MIN_INTERVAL ? fail("--interval must be at least 0.1") : 0;
	case 'c':
		return parse_number("--count", arg, 1, UINT32_MAX, &top->iterations);
	case 'g':
		return parse_group(arg, &top->write.text);
	case 's':
		if (parse_sort(arg, &top->write.text))
			return -1;
		return top->write.text.order.direction ? fail("top has no diff to sort by") : 0;
	case 'n':
		return parse_number("--limit", arg, 0, UINT32_MAX, &top->write.text.rows);
	case OPT_FULL_NAMES:
		top->write.full_names = true;
		return 0;
	case OPT_IDLE:
		top->keep_idle = true;
		return 0;
	case 'p':
		top->has_pid_range |= !!strchr(arg, '-');
		if (filter_option(&top->filter, opt, arg) < 0)
			return -1;
		if (top->has_pid_range)
			return 0;
		break;
	case OPT_CGROUP:
		filter_option(&top->filter, OPT_FILTER_CGROUP, arg);
		break;
	}

	taken = record_option(&top->record, opt, arg) ?: filter_option(&top->filter, opt, arg) ?:
		name_option(&top->names, opt, arg);
	if (!taken)
		return fail("'sysprof-trace top --help' lists the options");
	return MIN(taken, 0);
}

/*
 * The tracer can choose a list of processes, with their children, and one cgroup.
 * For a range or several cgroups it samples everything, and the filter chooses.
 */
static void share_filters(struct top *top)
{
	if (top->has_pid_range)
		top->record.nr_pids = 0;
	else
		top->filter.pids.nr = 0;
	if (top->filter.cgroups.nr > 1)
		top->record.cgroup = NULL;
	else
		top->filter.cgroups.nr = 0;
	if ((top->filter.pids.nr || top->filter.cgroups.nr) && !top->record.nr_pids &&
	    !top->record.cgroup && !top->record.cpus.nr)
		top->record.all = true;
}

static int take_sample(const struct sample *whole, void *data)
{
	struct sample shown = *whole, *sample = &shown;
	struct top *top = data;

	if (!top->has_sample)
		filter_begin(&top->filter, sample->time);
	top->has_sample = true;
	if (!filter_passes(&top->filter, sample))
		return 0;
	if (sample->stack && !top->names.runtime)
		sample->stack = sample->stack->brief;
	if (top->record.mode && !top->keep_idle)
		idle_threads_add(&top->idle, top->filling.profile, sample);
	else
		profile_add(top->filling.profile, sample);
	return 0;
}

static void interval_free(struct interval *interval)
{
	if (interval->profile)
		profile_free(interval->profile);
	free(interval->totals.cpus);
	*interval = (struct interval){};
}

static void interval_begin(struct interval *interval, const struct totals *so_far)
{
	/* A key can change the grouping of an interval that is over. */
	interval->profile = profile_new(PROFILE_FILES | PROFILE_THREADS);
	interval->totals = totals_since(so_far, &(struct totals){});
	interval->began = now();
}

/* Turns the totals from what went before the interval into what happened in it. */
static void interval_end(struct interval *interval, const struct totals *so_far)
{
	struct totals change = totals_since(so_far, &interval->totals);

	free(interval->totals.cpus);
	change.duration = now() - interval->began;
	change.start = 0;
	change.end = 0;
	interval->totals = change;
	tree_sum(&interval->profile->tree);
}

static void write_interval(FILE *out, const struct top *top)
{
	const struct totals *totals = &top->shown.totals;
	struct totals brief = *totals;

	if (top->on_screen && totals->nr_cpus > MAX_CPU_LINES)
		brief.nr_cpus = 0;
	write_totals(out, "", &brief, top->shown.profile->samples[AFTER]);
	if (brief.nr_cpus != totals->nr_cpus) {
		struct cpu_counts all = {};

		for (u32 cpu = 0; cpu < totals->nr_cpus; cpu++)
			add_counts(&all, &totals->cpus[cpu], 1);
		write_cpu_shares(out, "All CPUs", &all);
	}
	write_idle(out, top->shown.profile, "--idle");
	fputc('\n', out);
	write_table(out, top->shown.profile, &top->write);
}

static void draw(struct top *top)
{
	char *text = NULL, *status;
	size_t size;
	FILE *out = top->shown.profile ? open_memstream(&text, &size) : NULL;

	if (out) {
		top->write.text.rows = top->screen.rows;
		write_interval(out, top);
		fclose(out);
	}
	status = xasprintf(" %s %s time.  s: self  t: total  g: group  p: %s  q: quit",
			   top->paused ? "Paused. By" : "By",
			   top->write.text.order.by_total ? "total" : "self",
			   top->paused ? "resume" : "pause");
	screen_show(&top->screen, text ?: "Sampling...", status);
	free(status);
	free(text);
}

static int show_interval(struct top *top)
{
	const struct totals *so_far = source_totals(top->source);

	idle_threads_end(&top->idle, top->filling.profile);
	if (top->paused) {
		interval_free(&top->filling);
	} else {
		interval_free(&top->shown);
		top->shown = top->filling;
		interval_end(&top->shown, so_far);
	}
	interval_begin(&top->filling, so_far);

	if (top->on_screen) {
		draw(top);
		return 0;
	}
	write_interval(stdout, top);
	putchar('\n');
	if (!fflush(stdout))
		return 0;
	/* A reader such as head has had enough. */
	top->quit = true;
	return errno == EPIPE ? 0 : fail("cannot write standard output: %s", strerror(errno));
}

/* Goes from functions through processes, threads, cgroups and files, and back. */
static void group_by_next(struct text_options *text)
{
	unsigned int keys = text_groups(text);

	text->groups = keys & GROUP_FUNCTION || keys & (keys - 1) ? GROUP_PROCESS : keys << 1;
	text->order.section = 0;
}

static void answer_terminal(struct top *top)
{
	bool changed = screen_resized(&top->screen);
	int key;

	for (; (key = screen_key(&top->screen)); changed = true) {
		if (key == 'q')
			top->quit = true;
		else if (key == 's' || key == 't')
			top->write.text.order.by_total = key == 't';
		else if (key == 'g')
			group_by_next(&top->write.text);
		else if (key == 'p' || key == ' ')
			top->paused = !top->paused;
	}
	if (changed)
		draw(top);
}

/* Returns 1 if the user or --count ended it, 0 if the recording did, and -1 on failure. */
static int follow(struct top *top, struct recording *recording)
{
	while (!top->quit) {
		u64 due = top->filling.began + top->length, time = now();
		int wait_ms = due > time ? MIN((due - time) / NSEC_PER_MSEC + 1, MAX_WAIT_MS) : 0;
		int ret = recording_poll(recording, wait_ms,
					 top->on_screen ? top->screen.keyboard : -1);

		if (ret <= 0)
			return ret;
		if (top->on_screen)
			answer_terminal(top);
		if (now() < due)
			continue;
		if (show_interval(top))
			return -1;
		if (top->iterations && !--top->iterations)
			break;
	}
	return 1;
}

static int run(struct top *top)
{
	struct recording *recording;
	int ret, status;

	interval_begin(&top->filling, source_totals(top->source));
	recording = recording_start(&top->record, NULL, top->source, take_sample, top, &status);
	if (!recording)
		return status;
	top->filling.began = now();

	top->on_screen = isatty(STDOUT_FILENO) && strcmp(getenv("TERM") ?: "", "dumb");
	if (top->on_screen) {
		screen_open(&top->screen);
		draw(top);
	}
	ret = follow(top, recording);
	if (top->on_screen)
		screen_close(&top->screen);

	status = recording_stop(recording);
	idle_threads_end(&top->idle, top->filling.profile);
	if (!top->on_screen && !ret && top->filling.profile->samples[AFTER])
		ret = show_interval(top);
	return ret < 0 || status < 0 ? EXIT_FAILURE : status;
}

int cmd_top(int argc, char **argv)
{
	const struct option *long_options = join_options(own_options, record_long_options,
							 name_long_options);
	struct top top = { .length = DEFAULT_INTERVAL, .write.text.rows = PLAIN_ROWS };
	int opt, status;

	while ((opt = getopt_long(argc, argv, "+i:c:g:s:n:t:h" RECORD_SHORT_OPTIONS,
				  long_options, NULL)) != -1) {
		if (opt == 'h') {
			printf("%s\nWhat to sample:\n%s\nNames:\n%s\n%s", help_head,
			       record_options_help, name_options_help, help_examples);
			return EXIT_SUCCESS;
		}
		if (take_option(&top, opt, optarg))
			return EXIT_USAGE;
	}
	if (optind < argc)
		top.record.command = argv + optind;
	share_filters(&top);

	top.source = source_new(&top.names);
	if (!top.source)
		return EXIT_FAILURE;
	status = run(&top);
	interval_free(&top.filling);
	interval_free(&top.shown);
	source_free(top.source);
	filter_free(&top.filter);
	free(top.record.cpus.ranges);
	return status;
}
