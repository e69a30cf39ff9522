// SPDX-License-Identifier: GPL-2.0
/*
 * Samples in the order of time, as "perf script" prints them. Most programs that read
 * this ignore a record's period. So each record has the period 1, and a sample is
 * written once for each period that it stands for, at the times of the ticks before it.
 * If waits would make too many records, all of them stand for several periods.
 */
#include <ctype.h>
#include <stdlib.h>

#include "profile/rounding.h"
#include "write/perf-script.h"

#define MAX_RECORDS	250000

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
	u64		running_usec;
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
	script->running_usec += sample_waits(sample) ? 0 : sample_usec(sample);
	add_record(&script->samples, (struct record){
		.time = sample->time, .usec = sample_usec(sample), .cpu = sample->cpu,
		.call = profile_add(script->profile, sample), .thread = thread,
	});
	return 0;
}

/* Threads wait side by side, so a short recording can have any number of periods. */
static u64 choose_scale(const struct script *script)
{
	u64 all = profile_periods(script->profile, script->profile->usec[AFTER]);
	u64 most = MAX(MAX_RECORDS, 2 * profile_periods(script->profile, script->running_usec));

	return MAX(1, howmany(all, most));
}

/* What rounding leaves of a sample goes to the next of its function, or if scaled, its stack. */
static u64 count_records(struct rounding *rounding, const struct record *sample)
{
	const struct function *innermost = sample->call->function ?: sample->thread;

	if (rounding->coarse)
		return rounding_take(rounding, (uintptr_t)sample->call, (uintptr_t)sample->thread,
				     sample->usec);
	return rounding_take(rounding, (uintptr_t)innermost->name, 0, sample->usec);
}

/* A sample's ticks lie between it and its CPU's previous sample. A wait's fill its stretch. */
static struct records spread_samples(struct script *script, u64 scale)
{
	struct rounding rounding = { .unit = scale * script->profile->period, .coarse = scale > 1 };
	u64 *previous = xcalloc(MAX_CPUS, sizeof(*previous));
	struct records ticks = {};

	sort_records(&script->samples);
	for (size_t i = 0; i < script->samples.nr; i++) {
		const struct record *sample = &script->samples.list[i];
		bool waits = call_is_wait(sample->call);
		u64 room = waits ? MIN(sample->time, sample->usec * NSEC_PER_USEC) :
				   sample->time - previous[sample->cpu];
		u64 nr = count_records(&rounding, sample);
		u64 step = MIN(rounding.unit * NSEC_PER_USEC, room / MAX(nr, 1));
		struct record tick = *sample;

		while (nr--) {
			tick.time = sample->time - nr * step;
			add_record(&ticks, tick);
		}
		if (!waits)
			previous[sample->cpu] = sample->time;
	}
	sort_records(&ticks);
	rounding_free(&rounding);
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
static void put_header(FILE *out, const struct record *tick, u64 scale)
{
	const struct thread *thread = tick->thread->thread;
	const char *name = tick->thread->name;

	for (const char *at = name; *at; at++)
		put_char(out, *at, at == name ? *at == '#' || *at == ' ' :
						*at == ' ' && isdigit((u8)at[1]));
	/* They also want two characters before the space. */
	fprintf(out, "%s %5d/%-5d [%03u] %5" PRIu64 ".%06" PRIu64 ": %10" PRIu64 " cpu-clock:\n",
		name[1] ? "" : " ", thread->pid, thread->tid, tick->cpu, tick->time / NSEC_PER_SEC,
		tick->time % NSEC_PER_SEC / NSEC_PER_USEC, scale);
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
	u64 scale = choose_scale(state);
	struct records ticks = spread_samples(state, scale);

	if (scale > 1)
		notice("there is so much waiting that each record stands for %" PRIu64 " periods",
		       scale);
	for (size_t i = 0; i < ticks.nr && !ferror(out); i++) {
		put_header(out, &ticks.list[i], scale);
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
