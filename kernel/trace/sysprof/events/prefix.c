// SPDX-License-Identifier: GPL-2.0
/*
 * The task's name at the start of a line, which ftrace prints before it calls the event.
 *
 * ftrace saves a name only after a commit of its own, so for our entries it mostly has
 * "<...>". And it prints a name as it is, so one with a newline could forge a line.
 */
#include <linux/ctype.h>

#include "../output/format.h"
#include "prefix.h"

struct printed_thread {
	pid_t	tid;
	char	comm[TASK_COMM_LEN];
};

/*
 * The thread entries that were last printed from each CPU's buffer. The writer repeats
 * one whenever it would have left such a table. Readers of two instances share it without
 * a lock, which at worst spoils a name that is only for the eye.
 */
static DEFINE_PER_CPU(struct printed_thread [SYSPROF_SEEN], printed_threads);

/* The name stands in a field of @width, before the last "-PID " of the unfinished line. */
static char *find_name(struct trace_iterator *iter, int width)
{
	char *text = iter->seq.buffer, *at, pid[16];
	int len = scnprintf(pid, sizeof(pid), "-%d ", iter->ent->pid);

	for (at = text + trace_seq_used(&iter->seq) - len; at >= text + width; at--) {
		if (at[len - 1] == '\n')
			break;
		if (*at == '-' && !memcmp(at, pid, len))
			return at - width;
	}
	return NULL;
}

/**
 * sysprof_mend_prefix - put the task's name, made printable, into the line being written
 * @iter: the reader's
 * @kind: of its entry
 *
 * Context: Any.
 */
void sysprof_mend_prefix(struct trace_iterator *iter, enum sysprof_entry_kind kind)
{
	int width = iter->iter_flags & TRACE_FILE_LAT_FMT ? 8 : TASK_COMM_LEN;
	struct printed_thread *thread = per_cpu(printed_threads, iter->cpu);
	char *name = find_name(iter, width);
	pid_t tid = iter->ent->pid;

	thread += (u32)tid % SYSPROF_SEEN;
	if (kind == SYSPROF_ENTRY_THREAD) {
		const struct sysprof_thread_entry *entry = (void *)iter->ent;

		thread->tid = tid;
		memcpy(thread->comm, entry->comm, sizeof(thread->comm));
	}
	if (!name)
		return;
	if (tid && thread->tid == tid) {
		size_t len = strnlen(thread->comm, width);

		memset(name, ' ', width - len);
		memcpy(name + width - len, thread->comm, len);
	}
	for (int i = 0; i < width; i++)
		if (iscntrl(name[i]))
			name[i] = '?';
}
