// SPDX-License-Identifier: GPL-2.0
/*
 * Samples in the order of time, as "perf script" prints them. Most programs that read
 * this ignore a record's period. So each record has the period 1, and a sample is
 * written once for each period that it stands for, at the times of the ticks before it.
 */
#include <ctype.h>
#include <stdlib.h>

#include "write/perf-script.h"

/* @order keeps records of one time as they came. */
struct record {
	u64			time;
	u64			usec;
	size_t			order;
	const struct call	*call;
	const struct function	*thread;
	u32			cpu;
};

struct records {
	struct record	*list;
	size_t		nr;
	size_t		room;
};

struct script {
	struct profile	*profile;
	struct records	samples;
	struct map	threads;	/* functions, by thread */
};

static void add_record(struct records *records, struct record record)
{
	records->list = xgrow(records->list, &records->room, records->nr + 1, sizeof(record));
	record.order = records->nr;
	records->list[records->nr++] = record;
}

static int by_time(const void *left, const void *right)
{
	const struct record *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

static void sort_records(struct records *records)
{
	if (records->nr)
		qsort(records->list, records->nr, sizeof(*records->list), by_time);
}

static void *create_script(struct profile *profile, const struct write_options *options)
{
	struct script *script = xcalloc(1, sizeof(*script));

	(void)options;
	script->profile = profile;
	profile->detail |= PROFILE_SHARED_STACKS | PROFILE_ADDRESSES;
	return script;
}

static int add_sample(void *state, enum side side, const struct sample *sample)
{
	struct script *script = state;
	const struct function *thread = map_get(&script->threads, (uintptr_t)sample->thread, 0);

	(void)side;
	if (!thread) {
		thread = profile_thread(script->profile, sample->thread);
		map_set(&script->threads, (uintptr_t)sample->thread, 0, (void *)thread);
	}
	add_record(&script->samples, (struct record){
		.time = sample->time, .usec = sample_usec(sample), .cpu = sample->cpu,
		.call = profile_add(script->profile, sample), .thread = thread,
	});
	return 0;
}

/* Where periods differ, what rounding leaves of a sample goes to its function's next one. */
static u64 count_periods(const struct profile *profile, const struct record *sample,
			 struct map *sums, struct arena *arena)
{
	const struct function *innermost = sample->call->function ?: sample->thread;
	u64 *sum = map_get(sums, (uintptr_t)innermost->name, 0);

	if (!sum) {
		sum = arena_alloc(arena, sizeof(*sum));
		map_set(sums, (uintptr_t)innermost->name, 0, sum);
	}
	*sum += sample->usec;
	return profile_periods(profile, *sum) - profile_periods(profile, *sum - sample->usec);
}

/* A sample's ticks lie between it and its CPU's previous sample. */
static struct records spread_samples(struct script *script)
{
	u64 *previous = xcalloc(MAX_CPUS, sizeof(*previous));
	u64 period = script->profile->period * NSEC_PER_USEC;
	struct records ticks = {};
	struct arena arena = {};
	struct map sums = {};

	sort_records(&script->samples);
	for (size_t i = 0; i < script->samples.nr; i++) {
		const struct record *sample = &script->samples.list[i];
		u64 nr = count_periods(script->profile, sample, &sums, &arena);
		u64 step = MIN(period, (sample->time - previous[sample->cpu]) / MAX(nr, 1));
		struct record tick = *sample;

		while (nr--) {
			tick.time = sample->time - nr * step;
			add_record(&ticks, tick);
		}
		previous[sample->cpu] = sample->time;
	}
	sort_records(&ticks);
	map_free(&sums);
	arena_free(&arena);
	free(previous);
	return ticks;
}

static void put_char(FILE *out, char c, bool escaped)
{
	if (escaped)
		fprintf(out, "\\x%02x", c);
	else
		putc_unlocked(c, out);
}

/* Readers take "#" for a comment, a leading space for a frame, and " 7" for the PID. */
static void put_header(FILE *out, const struct record *tick)
{
	const struct thread *thread = tick->thread->thread;
	const char *name = tick->thread->name;

	for (const char *at = name; *at; at++)
		put_char(out, *at, at == name ? *at == '#' || *at == ' ' :
						*at == ' ' && isdigit((u8)at[1]));
	/* They also want two characters before the space. */
	fprintf(out, "%s %5d/%-5d [%03u] %5" PRIu64 ".%06" PRIu64 ": %10d cpu-clock:\n",
		name[1] ? "" : " ", thread->pid, thread->tid, tick->cpu, tick->time / NSEC_PER_SEC,
		tick->time % NSEC_PER_SEC / NSEC_PER_USEC, 1);
}

static const char *file_of(const struct function *function)
{
	if (!strcmp(function->file, "[kernel]"))
		return "[kernel.kallsyms]";
	return *function->file ? function->file : "[unknown]";
}

static void put_frame(FILE *out, const struct function *function)
{
	const struct frame *frame = function->frame;

	/* Readers take one offset off a name, and "file+0xoffset" has to keep its own. */
	fprintf(out, "\t%16" PRIx64 " %s%s (",
		frame && frame->offset != OFFSET_UNKNOWN ? frame->offset : 0, function->name,
		strstr(function->name, "+0x") ? "+0x0" : "");
	for (const char *at = file_of(function); *at; at++)
		put_char(out, *at, *at == ' ');
	fputs(")\n", out);
}

static int write_script(void *state, FILE *out)
{
	struct records ticks = spread_samples(state);

	for (size_t i = 0; i < ticks.nr && !ferror(out); i++) {
		put_header(out, &ticks.list[i]);
		for (const struct call *up = ticks.list[i].call; up->function; up = up->caller)
			put_frame(out, up->function);
		fputc('\n', out);
	}
	free(ticks.list);
	return 0;
}

static void free_script(void *state)
{
	struct script *script = state;

	free(script->samples.list);
	map_free(&script->threads);
	free(script);
}

const struct sample_writer perf_script_writer = {
	.create	= create_script,
	.add	= add_sample,
	.write	= write_script,
	.free	= free_script,
};
