// SPDX-License-Identifier: GPL-2.0
/* Has ftrace print the tracer's entries. */
#include <linux/ctype.h>

#include "../../trace_output.h"
#include "../output/text.h"
#include "prefix.h"
#include "print.h"

#define LONG_DIGITS	19

static enum print_line_t named_text(struct trace_iterator *iter, int flags,
				    struct trace_event *event)
{
	return sysprof_print_entry(iter, event->type - TRACE_SPECIAL);
}

static struct trace_event_functions named_funcs = {
	.trace = named_text,
};

/* These lines are so many that printf would take most of a reader's time. */
static char *put_long(char *to, long value)
{
	*to++ = ' ';
	if (value < 0)
		*to++ = '-';
	return to + num_to_str(to, LONG_DIGITS, value < 0 ? -(unsigned long)value : value, 0);
}

static enum print_line_t special_text(struct trace_iterator *iter, int flags,
				      struct trace_event *event)
{
	const struct special_entry *field = (void *)iter->ent;
	char line[sizeof("#\n") + 3 * (sizeof(" -") + LONG_DIGITS)], *end = line;

	*end++ = '#';
	end = put_long(end, field->arg1);
	end = put_long(end, field->arg2);
	end = put_long(end, field->arg3);
	*end++ = '\n';
	trace_seq_putmem(&iter->seq, line, end - line);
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

static bool prefix_is_unsafe(struct trace_iterator *iter)
{
	char comm[TASK_COMM_LEN], *c;

	trace_find_cmdline(iter->ent->pid, comm);
	for (c = comm; *c; c++)
		if (iscntrl(*c))
			return true;
	return false;
}

static enum print_line_t print_with_prefix(struct trace_iterator *iter)
{
	bool special = iter->ent->type == TRACE_SPECIAL;

	sysprof_print_prefix(iter, special);
	if (special)
		return special_text(iter, 0, NULL);
	return sysprof_print_entry(iter, iter->ent->type - TRACE_SPECIAL);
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

	if (type < TRACE_SPECIAL || type > TRACE_SYSPROF_LIST)
		return TRACE_TYPE_UNHANDLED;
	/* Readers of these forms expect three longs, and not even a prefix besides. */
	if (flags & (TRACE_ITER_RAW | TRACE_ITER_HEX | TRACE_ITER_BIN))
		return type == TRACE_SPECIAL ? TRACE_TYPE_UNHANDLED : TRACE_TYPE_HANDLED;
	if (!(flags & TRACE_ITER_CONTEXT_INFO))
		return TRACE_TYPE_UNHANDLED;
	if ((sysprof_reads_pipe(iter) && !(flags & TRACE_ITER_FIELDS)) || prefix_is_unsafe(iter))
		return print_with_prefix(iter);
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

	BUILD_BUG_ON(TRACE_SYSPROF_LIST - TRACE_SPECIAL != SYSPROF_ENTRY_LIST);
	for (unsigned int kind = 0; kind < SYSPROF_NR_ENTRY_KINDS; kind++) {
		types[kind] = TRACE_SPECIAL + kind;
		events[kind].type = types[kind];
		events[kind].funcs = kind == SYSPROF_ENTRY_SPECIAL ? &special_funcs : &named_funcs;
		if (!register_trace_event(&events[kind]))
			return -EBUSY;
	}
	return 0;
}
