// SPDX-License-Identifier: GPL-2.0
/*
 * Prints ftrace's prefix. It is most of the work for a line of the classic stream, and
 * within one sample only its microseconds change. So a reader of trace_pipe copies it
 * from the CPU's previous line.
 */
#include <linux/ctype.h>
#include <linux/slab.h>

#include "../../trace_output.h"
#include "prefix.h"

#define NR_PREFIXES	8
/* A prefix ends in the microseconds, a colon and a space. */
#define USEC_DIGITS	6
#define TAIL_LEN	(USEC_DIGITS + 2)

/**
 * struct prefix - the latest that was printed for a CPU
 * @cpu: the CPU
 * @pid: the task
 * @second: the start of its second, in nanoseconds
 * @len: the length of @text; 0 if there is none
 * @text: all of it
 */
struct prefix {
	int		cpu;
	pid_t		pid;
	u64		second;
	unsigned int	len;
	char		text[80];
};

/* A reader that gets no memory only goes slower. */
void sysprof_prefixes_open(struct trace_iterator *iter)
{
	iter->private = kcalloc(NR_PREFIXES, sizeof(struct prefix), GFP_KERNEL);
}

void sysprof_prefixes_close(struct trace_iterator *iter)
{
	kfree(iter->private);
}

static struct prefix *cpu_prefix(struct trace_iterator *iter)
{
	struct prefix *prefixes = iter->private;

	if (!sysprof_reads_pipe(iter) || !prefixes || iter->iter_flags & TRACE_FILE_LAT_FMT ||
	    !(iter->iter_flags & TRACE_FILE_TIME_IN_NS))
		return NULL;
	return &prefixes[iter->cpu % NR_PREFIXES];
}

/* ftrace rounds to the nearest microsecond. */
static u64 rounded_time(struct trace_iterator *iter)
{
	return iter->ts + NSEC_PER_USEC / 2;
}

static bool repeat_prefix(struct trace_iterator *iter, struct prefix *prefix)
{
	u64 nsecs = rounded_time(iter) - prefix->second;
	char digits[USEC_DIGITS + 1];

	if (!prefix->len || prefix->cpu != iter->cpu || prefix->pid != iter->ent->pid ||
	    nsecs >= NSEC_PER_SEC)
		return false;
	/* The leading 1 keeps the zeroes after it. */
	num_to_str(digits, sizeof(digits), USEC_PER_SEC + (u32)nsecs / NSEC_PER_USEC, 0);
	memcpy(prefix->text + prefix->len - TAIL_LEN, digits + 1, USEC_DIGITS);
	trace_seq_putmem(&iter->seq, prefix->text, prefix->len);
	return true;
}

static void keep_prefix(struct trace_iterator *iter, struct prefix *prefix, unsigned int start)
{
	unsigned int len = trace_seq_used(&iter->seq) - start;

	prefix->len = 0;
	if (trace_seq_has_overflowed(&iter->seq) || len < TAIL_LEN || len > sizeof(prefix->text))
		return;
	prefix->cpu = iter->cpu;
	prefix->pid = iter->ent->pid;
	prefix->second = div_u64(rounded_time(iter), NSEC_PER_SEC) * NSEC_PER_SEC;
	prefix->len = len;
	memcpy(prefix->text, iter->seq.buffer + start, len);
}

/**
 * sysprof_print_prefix - print what ftrace puts before one of the tracer's entries
 * @iter: the entry
 * @continues: it is of the same sample as the entry before it on its CPU
 */
void sysprof_print_prefix(struct trace_iterator *iter, bool continues)
{
	struct prefix *prefix = cpu_prefix(iter);
	struct trace_seq *s = &iter->seq;
	unsigned int start = trace_seq_used(s);

	if (prefix && continues && repeat_prefix(iter, prefix))
		return;

	if (iter->iter_flags & TRACE_FILE_LAT_FMT)
		trace_print_lat_context(iter);
	else
		trace_print_context(iter);
	/* ftrace prints a task's name as it is, and one with a newline could forge a line. */
	for (unsigned int i = start; i < trace_seq_used(s); i++)
		if (iscntrl(s->buffer[i]))
			s->buffer[i] = '?';
	if (prefix)
		keep_prefix(iter, prefix, start);
}
