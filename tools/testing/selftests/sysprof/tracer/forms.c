// SPDX-License-Identifier: GPL-2.0
/* The classic stream says the same as text, raw, hex and bin. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trace.h"

struct special {
	int	pid;
	int	cpu;
	long	args[3];
};

static struct special *wanted;
static int nr_wanted;

/* Reading "trace" consumes nothing, so each form shows the same entries. */
static char *same_entries_as(const char *option, size_t *len)
{
	struct trace *trace;

	set("sysprof_packed", "0");
	trace = profile_user(spawn(outer), 20);
	check_min(check_user(trace, "spin ...", "root: spin inner outer" SPAWNED), 10);
	wanted = calloc(trace->nr_entries, sizeof(*wanted));
	for_each_entry(entry, trace, "# ") {
		struct special *s = &wanted[nr_wanted++];

		*s = (struct special){ entry->pid, entry->cpu, {} };
		if (sscanf(entry->body, "# %ld %ld %ld", s->args, s->args + 1, s->args + 2) != 3)
			fail("bad line: %s", entry->line);
	}
	set("trace_options", "%s", option);
	return read_file("trace_pipe", len);
}

static void check_special(int index, const struct special *got)
{
	check(index < nr_wanted && !memcmp(got, &wanted[index], sizeof(*got)), "entry %d differs",
	      index);
}

static void check_lines(const char *option, const char *format)
{
	char *rest = same_entries_as(option, NULL), *line;
	int nr = 0, used;

	while (*(line = strsep(&rest, "\n"))) {
		struct special got;

		check(sscanf(line, format, &got.pid, &got.cpu, got.args, got.args + 1, got.args + 2,
			     &used) == 5 && !line[used], "bad line: %s", line);
		check_special(nr++, &got);
	}
	check_eq(nr, nr_wanted);
}

TEST(raw_has_three_longs_and_no_other_entries)
{
	check_lines("raw", "%d %d %*u # %ld %ld %ld%n");
}

TEST(hex_has_three_fields_and_no_other_entries)
{
	check_lines("hex", "%x %x %*x %lx %lx %lx %n");
}

TEST(bin_has_records_of_pid_cpu_time_and_three_longs)
{
	const size_t size = 4 + 4 + 8 + 3 * sizeof(long);
	struct special got;
	size_t len;
	const char *bytes = same_entries_as("bin", &len);

	check_eq(len, nr_wanted * size);
	for (int i = 0; i < nr_wanted; i++, bytes += size) {
		memcpy(&got.pid, bytes, 4);
		memcpy(&got.cpu, bytes + 4, 4);
		memcpy(got.args, bytes + 16, sizeof(got.args));
		check_special(i, &got);
	}
}

/* The tracer prints the pipe's prefixes itself, and ftrace those of "trace". */
TEST(the_pipe_has_the_very_lines_of_the_trace)
{
	struct trace *trace, *pipe;
	pid_t pid = spawn(outer);

	set("sysprof_packed", "0");
	set("options/record-tgid", "1");
	sample_only(pid);
	await_stat("samples", 200);
	trace = stop_and_read();
	finish(pid);
	pipe = read_trace("trace_pipe");
	check_min(trace->nr_entries, 1000);
	check_eq(pipe->nr_entries, trace->nr_entries);
	for (int i = 0; i < trace->nr_entries; i++)
		check(!strcmp(pipe->entries[i].line, trace->entries[i].line), "'%s' is not '%s'",
		      pipe->entries[i].line, trace->entries[i].line);
}

TEST(a_callers_place_lies_in_the_stack_and_above_the_last)
{
	uintptr_t top = (uintptr_t)__builtin_frame_address(0) + 65536;
	struct trace *trace;

	set("sysprof_packed", "0");
	trace = profile_user(spawn(outer), 20);
	for_each_sample(sample, trace) {
		const struct frame *frames = sample->user.frames;

		for (int i = 1; i < sample->user.nr; i++)
			check_range(frames[i].place, i > 1 ? frames[i - 1].place : top - 131072,
				    top);
	}
	check_min(count_samples(trace, NULL, "spin inner ..."), 10);
}
