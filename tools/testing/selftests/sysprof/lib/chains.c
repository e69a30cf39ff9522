// SPDX-License-Identifier: GPL-2.0
/* Takes profiles, and checks their call chains. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trace.h"

#define CHAINS_SHOWN	12
/*
 * An emulator spends the first samples on translating the code that starts the work.
 * The ticks during the first walk can be any number more, but they come all at once.
 */
#define WARM_UP		30
/* Chance alone goes past this many standard deviations less than once in a million. */
#define SIGMAS		5

struct trace *read_trace(const char *path)
{
	return parse_trace(read_file(path, NULL));
}

struct trace *stop_and_read(void)
{
	sampling_off();
	check_accounts();
	return read_trace("trace");
}

void await_warm_up(const char *stat)
{
	await_stat(stat, WARM_UP);
}

static struct trace *profile_until(pid_t pid, const char *stat, int nr)
{
	sample_only(pid);
	await_warm_up(stat);
	await_stat(stat, nr);
	/* First, so that stopping finds no sample deferred. */
	finish(pid);
	return stop_and_read();
}

struct trace *profile(pid_t pid, int nr)
{
	return profile_until(pid, "samples", nr);
}

struct trace *profile_user(pid_t pid, int nr)
{
	return profile_until(pid, "user", nr);
}

static bool word_matches(const char *word, size_t len, const char *name)
{
	char *rest = strndupa(word, len);

	while (rest) {
		const char *glob = strsep(&rest, "|");

		/* The brackets of "@[vdso]" stand for themselves. */
		if (!strcmp(glob, name) || !fnmatch(glob, name, 0))
			return true;
	}
	return false;
}

static bool frames_match(struct frame *frames, int nr, const char *pattern)
{
	for (;; frames++, nr--) {
		const char *word = pattern + strspn(pattern, " ");
		size_t len = strcspn(word, " ");

		pattern = word + len;
		if (!len)
			return !nr;
		if (len == 3 && !strncmp(word, "...", 3))
			break;
		if (!nr || !word_matches(word, len, frame_name(frames)))
			return false;
	}
	for (int skip = *pattern ? 0 : nr; skip <= nr; skip++)
		if (frames_match(frames + skip, nr - skip, pattern))
			return true;
	return false;
}

bool stack_is(const struct stack *stack, const char *pattern)
{
	size_t len;

	if (!pattern)
		return true;
	len = strcspn(pattern, " ");
	if (!len || pattern[len - 1] != ':')
		return frames_match(stack->frames, stack->nr, pattern);
	return word_matches(pattern, len - 1, stack->stop) &&
	       frames_match(stack->frames, stack->nr, pattern + len);
}

char *stack_text(const struct stack *stack)
{
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	fprintf(out, "%s:", stack->stop);
	for (int i = 0; i < stack->nr; i++)
		fprintf(out, " %s", frame_name(&stack->frames[i]));
	fclose(out);
	return text;
}

int count_samples(const struct trace *trace, const char *kernel, const char *user)
{
	int count = 0;

	for_each_sample(sample, trace)
		count += stack_is(&sample->user, user) && stack_is(&sample->kernel, kernel);
	return count;
}

int weigh_samples(const struct trace *trace, const char *kernel, const char *user)
{
	int weight = 0;

	for_each_sample(sample, trace)
		if (stack_is(&sample->user, user) && stack_is(&sample->kernel, kernel))
			weight += sample->weight;
	return weight;
}

static bool check_stack(const struct sample *sample, const struct stack *stack,
			const char *which, const char *wanted)
{
	if (!stack_is(stack, which))
		return false;
	check(stack_is(stack, wanted), "wanted '%s', got '%s' in: %s", wanted, stack_text(stack),
	      sample->entry->line);
	return true;
}

int check_user(const struct trace *trace, const char *which, const char *wanted)
{
	int count = 0;

	for_each_sample(sample, trace)
		count += check_stack(sample, &sample->user, which, wanted);
	return count;
}

int check_kernel(const struct trace *trace, const char *which, const char *wanted)
{
	int count = 0;

	for_each_sample(sample, trace)
		count += check_stack(sample, &sample->kernel, which, wanted);
	return count;
}

void check_explained(const struct trace *trace)
{
	check(next_entry(trace, NULL, "sysprof_kernel:"), "the kernel is not announced");
	for_each_sample(sample, trace) {
		check(!sample->pid || sample->thread, "no thread for: %s", sample->entry->line);
		/* A walk that never happened has met no mapping. */
		if (sample->guest || stack_is(&sample->user, "unfinished: *"))
			continue;
		for (int i = 0; i < sample->user.nr; i++)
			check(sample->user.frames[i].mapping, "no mapping for user frame %d of: %s",
			      i, sample->entry->line);
	}
}

void check_share(const char *what, int count, int total, int percent)
{
	long long off = 100LL * count - (long long)percent * total;

	note("%s: %d of %d samples, for %d%%", what, count, total, percent);
	check(total && off * off <= (long long)SIGMAS * SIGMAS * total * percent * (100 - percent),
	      "%s is further from %d%% than chance explains", what, percent);
}

struct chain {
	char	*text;
	int	count;
};

static int by_count(const void *a, const void *b)
{
	return ((const struct chain *)b)->count - ((const struct chain *)a)->count;
}

void show_chains(const struct trace *trace)
{
	struct chain *chains = calloc(trace->nr_samples + 1, sizeof(*chains));
	int nr = 0, i;

	for_each_sample(sample, trace) {
		must(asprintf(&chains[nr].text, "%s%.600s / %.600s",
			      sample->softirq ? "softirq " : "", stack_text(&sample->kernel),
			      stack_text(&sample->user)));
		for (i = 0; strcmp(chains[i].text, chains[nr].text); i++)
			;
		chains[i].count++;
		nr += i == nr;
	}
	qsort(chains, nr, sizeof(*chains), by_count);
	note("%d samples in %d chains:", trace->nr_samples, nr);
	for (i = 0; i < nr && i < CHAINS_SHOWN; i++)
		note("%6d %s", chains[i].count, chains[i].text);
}
