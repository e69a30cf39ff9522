// SPDX-License-Identifier: GPL-2.0
/* Filters by process, thread, cgroup, CPU, state and time. */
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "profile/filter.h"

#define CGROUP_MOUNT	"/sys/fs/cgroup"

enum { UNDECIDED, PASSES, FAILS };

const char filter_options_help[] =
	"  -p, --pid LIST       only these processes, such as 412,500-510\n"
	"  -t, --tid LIST       only these threads\n"
	"      --comm NAME      only threads of this name or shell pattern; repeatable\n"
	"      --cgroup PATH    only this cgroup and those below it; repeatable\n"
	"  -C, --cpu LIST       only these CPUs, such as 0,2-3\n"
	"      --state LIST     only running, blocked or runnable time; waiting is the\n"
	"                       last two\n"
	"      --time FROM,TO   only these seconds of the trace's clock, or with +, since\n"
	"                       its first sample; either may be left out\n";

static int add_pattern(struct patterns *list, const char *pattern)
{
	list->patterns = xrealloc(list->patterns, list->nr + 1, sizeof(pattern));
	list->patterns[list->nr++] = pattern;
	return 1;
}

static int parse_moment(struct moment *moment, const char *text)
{
	*moment = (struct moment){ .given = *text, .relative = *text == '+' };
	return moment->given ? parse_seconds("--time", text, &moment->time) : 0;
}

static int set_times(struct filter *filter, const char *arg)
{
	struct moment *from = &filter->from, *until = &filter->until;
	char *copy = xstrdup(arg), *second = copy, *first = strsep(&second, ",");
	int ret = 1;

	if (!second)
		ret = fail("--time takes FROM,TO in seconds, such as +1,+2.5, not '%s'", arg);
	else if (parse_moment(from, first) || parse_moment(until, second))
		ret = -1;
	else if (until->given && from->relative == until->relative && until->time < from->time)
		ret = fail("--time %s ends before it begins", arg);
	free(copy);
	return ret;
}

static int add_states(struct filter *filter, const char *arg)
{
	char *rest = strdupa(arg);

	while (rest) {
		const char *word = strsep(&rest, ",");
		unsigned int states = 0;

		for (enum state state = STATE_RUNNING; state < NR_STATES; state++) {
			if (!strcmp(word, state_name(state)) ||
			    (!strcmp(word, "waiting") && state != STATE_RUNNING))
				states |= 1 << state;
		}
		if (!states)
			return fail("--state takes running, blocked, runnable or waiting, not '%s'",
				    word);
		filter->states |= states;
	}
	return 1;
}

int filter_option(struct filter *filter, int opt, const char *arg)
{
	size_t mount = strlen(CGROUP_MOUNT);

	switch (opt) {
	case 'p':
		return add_ranges(&filter->pids, "--pid", arg, INT_MAX);
	case 't':
		return add_ranges(&filter->tids, "--tid", arg, INT_MAX);
	case 'C':
		return add_ranges(&filter->cpus, "--cpu", arg, MAX_CPUS - 1);
	case OPT_FILTER_COMM:
		return add_pattern(&filter->comms, arg);
	case OPT_FILTER_CGROUP:
		if (!strncmp(arg, CGROUP_MOUNT, mount) && (!arg[mount] || arg[mount] == '/'))
			arg += mount;
		return add_pattern(&filter->cgroups, arg);
	case OPT_FILTER_TIME:
		return set_times(filter, arg);
	case OPT_FILTER_STATE:
		return add_states(filter, arg);
	}
	return 0;
}

static bool in_patterns(const struct patterns *list, const char *text,
			bool (*matches)(const char *pattern, const char *text))
{
	for (size_t i = 0; i < list->nr; i++) {
		if (matches(list->patterns[i], text))
			return true;
	}
	return !list->nr;
}

/* A name such as "[softirq]" means itself, although it is a pattern too. */
static bool comm_matches(const char *pattern, const char *comm)
{
	if (!strcmp(pattern, comm))
		return true;
	return strpbrk(pattern, "*?") && !fnmatch(pattern, comm, 0);
}

static bool cgroup_holds(const char *outer, const char *path)
{
	size_t len;

	outer += strspn(outer, "/");
	path += strspn(path, "/");
	for (len = strlen(outer); len && outer[len - 1] == '/'; len--)
		;
	return !len || (!strncmp(outer, path, len) && (!path[len] || path[len] == '/'));
}

static bool thread_passes(const struct filter *filter, const struct thread *thread)
{
	return in_ranges(&filter->pids, thread->pid) && in_ranges(&filter->tids, thread->tid) &&
	       in_patterns(&filter->comms, thread->comm, comm_matches) &&
	       in_patterns(&filter->cgroups, thread->cgroup, cgroup_holds);
}

static u64 moment_time(const struct filter *filter, const struct moment *moment)
{
	return moment->time + (moment->relative ? filter->start : 0);
}

void filter_times(const struct filter *filter, u64 *from, u64 *until)
{
	*from = moment_time(filter, &filter->from);
	*until = filter->until.given ? moment_time(filter, &filter->until) : UINT64_MAX;
}

bool filter_passes_time(const struct filter *filter, u64 time)
{
	u64 from, until;

	filter_times(filter, &from, &until);
	/* A sample that was finished late may be older than the first one read. */
	return (filter->from.relative ? MAX(time, filter->start) : time) >= from && time < until;
}

/* A wait is cut as its ticks would be, one at the end of each period, so that ranges add up. */
void filter_trim(const struct filter *filter, struct sample *sample)
{
	u64 period = sample->period * NSEC_PER_USEC, from, until, late = 0, time;

	if (!sample_waits(sample) || !filter_has_times(filter))
		return;
	filter_times(filter, &from, &until);
	if (sample->time >= until)
		late = (sample->time - until) / period + 1;
	if (late >= sample->weight || late * period > sample->time)
		return;
	time = sample->time - late * period;
	if (!filter_passes_time(filter, time))
		return;
	sample->time = time;
	sample->weight -= late;
	if (filter->from.time)
		sample->weight = MIN(sample->weight, (time - from) / period + 1);
}

bool filter_passes(struct filter *filter, const struct sample *sample)
{
	u32 id = sample->thread->id;

	filter->verdicts = xgrow(filter->verdicts, &filter->nr_verdicts, id + 1, 1);
	if (filter->verdicts[id] == UNDECIDED)
		filter->verdicts[id] = thread_passes(filter, sample->thread) ? PASSES : FAILS;

	return filter->verdicts[id] == PASSES && in_ranges(&filter->cpus, sample->cpu) &&
	       (!filter->states || filter->states & 1 << sample->state) &&
	       filter_passes_time(filter, sample->time);
}

void filter_begin(struct filter *filter, u64 start)
{
	filter->start = start;
	free(filter->verdicts);
	filter->verdicts = NULL;
	filter->nr_verdicts = 0;
}

void filter_free(struct filter *filter)
{
	free(filter->pids.ranges);
	free(filter->tids.ranges);
	free(filter->cpus.ranges);
	free(filter->comms.patterns);
	free(filter->cgroups.patterns);
	free(filter->verdicts);
}
