// SPDX-License-Identifier: GPL-2.0
/* Has ftrace print the tracer's entries. */
#include <linux/ctype.h>

#include "../../trace_output.h"
#include "../output/text.h"
#include "print.h"

static enum print_line_t named_text(struct trace_iterator *iter, int flags,
				    struct trace_event *event)
{
	return sysprof_print_entry(iter, event->type - TRACE_SPECIAL);
}

static struct trace_event_functions named_funcs = {
	.trace = named_text,
};

static enum print_line_t special_text(struct trace_iterator *iter, int flags,
				      struct trace_event *event)
{
	const struct special_entry *field = (void *)iter->ent;

	trace_seq_printf(&iter->seq, "# %ld %ld %ld\n", field->arg1, field->arg2, field->arg3);
	return trace_handle_return(&iter->seq);
}

static enum print_line_t special_hex(struct trace_iterator *iter, int flags,
				     struct trace_event *event)
{
	const struct special_entry *field = (void *)iter->ent;

	SEQ_PUT_HEX_FIELD(&iter->seq, field->arg1);
	SEQ_PUT_HEX_FIELD(&iter->seq, field->arg2);
	SEQ_PUT_HEX_FIELD(&iter->seq, field->arg3);
	return trace_handle_return(&iter->seq);
}

static enum print_line_t special_bin(struct trace_iterator *iter, int flags,
				     struct trace_event *event)
{
	const struct special_entry *field = (void *)iter->ent;

	SEQ_PUT_FIELD(&iter->seq, field->arg1);
	SEQ_PUT_FIELD(&iter->seq, field->arg2);
	SEQ_PUT_FIELD(&iter->seq, field->arg3);
	return trace_handle_return(&iter->seq);
}

static struct trace_event_functions special_funcs = {
	.trace	= special_text,
	.raw	= special_text,
	.hex	= special_hex,
	.binary	= special_bin,
};

/* ftrace prints a task's name as it is, and one with a newline could forge a line. */
static bool prefix_is_unsafe(struct trace_iterator *iter)
{
	char comm[TASK_COMM_LEN], *c;

	trace_find_cmdline(iter->ent->pid, comm);
	for (c = comm; *c; c++)
		if (iscntrl(*c))
			return true;
	return false;
}

static enum print_line_t print_safely(struct trace_iterator *iter)
{
	struct trace_event *event = ftrace_find_event(iter->ent->type);
	struct trace_seq *s = &iter->seq;
	unsigned int i = trace_seq_used(s);

	if (iter->iter_flags & TRACE_FILE_LAT_FMT)
		trace_print_lat_context(iter);
	else
		trace_print_context(iter);
	for (; i < trace_seq_used(s); i++)
		if (iscntrl(s->buffer[i]))
			s->buffer[i] = '?';
	return event->funcs->trace(iter, 0, event);
}

/**
 * sysprof_print_line - the tracer's say before ftrace prints an entry
 * @iter: the entry
 *
 * Return: %TRACE_TYPE_UNHANDLED to leave it to ftrace.
 */
enum print_line_t sysprof_print_line(struct trace_iterator *iter)
{
	unsigned int flags = iter->tr->trace_flags, type = iter->ent->type;

	if (type < TRACE_SPECIAL || type > TRACE_SYSPROF_OVERHEAD)
		return TRACE_TYPE_UNHANDLED;
	/* Readers of these forms expect three longs, and not even a prefix besides. */
	if (flags & (TRACE_ITER_RAW | TRACE_ITER_HEX | TRACE_ITER_BIN))
		return type == TRACE_SPECIAL ? TRACE_TYPE_UNHANDLED : TRACE_TYPE_HANDLED;
	if (flags & TRACE_ITER_CONTEXT_INFO && prefix_is_unsafe(iter))
		return print_safely(iter);
	return TRACE_TYPE_UNHANDLED;
}

/**
 * sysprof_register_entries - tell ftrace of the entries
 * @types: set to their IDs, which trace.h lists in the order of their kinds
 *
 * Return: 0, or -EBUSY.
 */
int __init sysprof_register_entries(u16 *types)
{
	static struct trace_event events[SYSPROF_NR_ENTRY_KINDS];

	BUILD_BUG_ON(TRACE_SYSPROF_OVERHEAD - TRACE_SPECIAL != SYSPROF_ENTRY_OVERHEAD);
	for (unsigned int kind = 0; kind < SYSPROF_NR_ENTRY_KINDS; kind++) {
		types[kind] = TRACE_SPECIAL + kind;
		events[kind].type = types[kind];
		events[kind].funcs = kind == SYSPROF_ENTRY_SPECIAL ? &special_funcs : &named_funcs;
		if (!register_trace_event(&events[kind]))
			return -EBUSY;
	}
	return 0;
}
