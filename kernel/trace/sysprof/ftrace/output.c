// SPDX-License-Identifier: GPL-2.0
/*
 * Prints the tracer's entries. Documentation/trace/sysprof-format.rst gives the
 * grammar, which programs parse.
 */
#include <linux/ctype.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/unaligned.h>

#include "../../trace_output.h"
#include "tracer.h"

/* What a line's frames may take up, beside the prefix and the other fields. */
#define FRAMES_TEXT_MAX	((int)TRACE_SEQ_BUFFER_SIZE - 320)

const char * const sysprof_stop_names[SYSPROF_NR_STOPS] = {
	[SYSPROF_OK]		= "none",
	[SYSPROF_ROOT]		= "root",
	[SYSPROF_DEPTH]		= "depth",
	[SYSPROF_UNREADABLE]	= "unreadable",
	[SYSPROF_NO_RULE]	= "no_rule",
	[SYSPROF_NO_PROGRESS]	= "no_progress",
	[SYSPROF_BUDGET]		= "budget",
	[SYSPROF_BAD_ADDRESS]	= "bad_address",
	[SYSPROF_UNFINISHED]	= "unfinished",
	[SYSPROF_PROTECTED]	= "protected",
};

static void print_string(struct trace_seq *s, const char *name, const char *text)
{
	trace_seq_printf(s, " %s=\"", name);
	for (; *text; text++) {
		if (isascii(*text) && isprint(*text) && *text != '"' && *text != '\\')
			trace_seq_putc(s, *text);
		else
			trace_seq_printf(s, "\\x%02x", (u8)*text);
	}
	trace_seq_putc(s, '"');
}

static void print_build_id(struct trace_seq *s, const u8 *id, int len)
{
	if (len)
		trace_seq_printf(s, " build_id=%*phN", len, id);
	else
		trace_seq_puts(s, " build_id=-");
}

/* One stack of a packed entry. */
struct packed_stack {
	const u8		*data;
	unsigned int		nr;
	unsigned int		width;
	enum sysprof_stop	stop;
	bool			kernel;
};

static unsigned long packed_frame(const struct packed_stack *stack, unsigned int i)
{
	unsigned int width = stack->width;
	u64 frame = 0;

	memcpy((u8 *)&frame + (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? sizeof(frame) - width : 0),
	       stack->data + i * width, width);
	return stack->kernel ? sign_extend64(frame, width * BITS_PER_BYTE - 1) : frame;
}

/* The characters that a frame takes as a bare address, with its separator. */
static int frame_text_len(unsigned long frame)
{
	return DIV_ROUND_UP(fls_long(frame | 1), 4) + 1;
}

/* Takes the stack's bare addresses out of @room, and cuts it if they do not fit. */
static void fit_text(struct packed_stack *stack, int *room)
{
	unsigned int i;

	for (i = 0; i < stack->nr; i++) {
		int len = frame_text_len(packed_frame(stack, i));

		if (len > *room) {
			stack->nr = i;
			stack->stop = SYSPROF_DEPTH;
			break;
		}
		*room -= len;
	}
}

/* Prints a kernel frame by name, if it has one and that fits in the @spare room. */
static bool print_symbol(struct trace_seq *s, unsigned long frame, bool is_return, int *spare)
{
	unsigned long offset, size;
	char name[KSYM_NAME_LEN];
	char *module = NULL;
	int extra;

	/* It keeps the module, and so its name, from being freed. */
	guard(preempt)();
	/* A call that never returns may be the last instruction of its function. */
	if (!kallsyms_lookup(frame - is_return, &size, &offset, &module, name))
		return false;
	offset += is_return;

	extra = strlen(name) + strlen("+0x") + frame_text_len(offset) +
		(module ? strlen(module) + 1 : 0) - frame_text_len(frame);
	if (extra > *spare)
		return false;
	*spare -= extra;
	trace_seq_printf(s, "%s+0x%lx%s%s", name, offset, module ? "@" : "", module ?: "");
	return true;
}

static void print_stack(struct trace_seq *s, const struct packed_stack *stack, int *spare)
{
	unsigned int i;

	trace_seq_printf(s, " %s=%s [", stack->kernel ? "kernel" : "user",
			 sysprof_stop_names[stack->stop]);
	for (i = 0; i < stack->nr; i++) {
		unsigned long frame = packed_frame(stack, i);

		if (i)
			trace_seq_putc(s, ' ');
		if (!spare || !print_symbol(s, frame, i, spare))
			trace_seq_printf(s, "%lx", frame);
	}
	trace_seq_putc(s, ']');
}

static void print_time(struct trace_iterator *iter, u64 time)
{
	u32 usecs;
	u64 secs;

	if (iter->iter_flags & TRACE_FILE_TIME_IN_NS) {
		secs = div_u64_rem(ns2usecs(time), USEC_PER_SEC, &usecs);
		trace_seq_printf(&iter->seq, " at=%llu.%06u", secs, usecs);
	} else {
		trace_seq_printf(&iter->seq, " at=%llu", time);
	}
}

static void print_sample(struct trace_iterator *iter)
{
	const struct sysprof_sample_entry *field = (void *)iter->ent;
	struct packed_stack kernel = {
		.nr = field->nr_kernel, .width = field->widths >> 4, .stop = field->kernel_stop,
		.kernel = true,
	}, user = {
		.nr = field->nr_user, .width = field->widths & 0xf, .stop = field->user_stop,
	};
	bool is_guest = field->flags & SYSPROF_GUEST;
	struct trace_seq *s = &iter->seq;
	const u8 *data = field->data;
	int room = FRAMES_TEXT_MAX;
	struct sysprof_guest guest;

	trace_seq_printf(s, " context=%s space=%u",
			 is_guest ? "guest" : field->flags & SYSPROF_SOFTIRQ ? "softirq" : "task",
			 field->space);
	if (field->weight != 1)
		trace_seq_printf(s, " weight=%u", field->weight);
	if (field->flags & SYSPROF_DEFERRED) {
		print_time(iter, get_unaligned((const u64 *)data));
		data += sizeof(u64);
	}
	if (is_guest) {
		memcpy(&guest, data, sizeof(guest));
		trace_seq_printf(s, " vm=%u vcpu=%u root=%llx", guest.vm, guest.vcpu, guest.root);
		data += sizeof(guest);
	}

	kernel.data = data;
	user.data = data + kernel.nr * kernel.width;
	fit_text(&kernel, &room);
	fit_text(&user, &room);
	print_stack(s, &kernel, is_guest ? NULL : &room);
	print_stack(s, &user, NULL);
}

static void print_kernel(struct trace_iterator *iter)
{
	const struct sysprof_kernel_entry *field = (void *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_seq_printf(s, " version=%u word=%u big_endian=%u stext=%lx etext=%lx",
			 field->version, field->word, field->big_endian, field->stext,
			 field->etext);
	print_string(s, "machine", field->machine);
	print_string(s, "release", field->release);
	print_build_id(s, field->build_id, field->build_id_len);
}

static void print_module(struct trace_iterator *iter)
{
	const struct sysprof_module_entry *field = (void *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_seq_printf(s, " start=%lx size=%x init=%u", field->start, field->size, field->init);
	print_string(s, "name", field->name);
	print_build_id(s, field->build_id, field->build_id_len);
}

static void print_thread(struct trace_iterator *iter)
{
	const struct sysprof_thread_entry *field = (void *)iter->ent;

	trace_seq_printf(&iter->seq, " tid=%d tgid=%d ns_tgid=%d cgroup=%llu",
			 field->tid, field->tgid, field->ns_tgid, field->cgroup);
	print_string(&iter->seq, "comm", field->comm);
}

static void print_space(struct trace_iterator *iter)
{
	const struct sysprof_space_entry *field = (void *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_seq_printf(s, " space=%u mnt_ns=%u uid=%u cgroup=%llu",
			 field->space, field->mnt_ns, field->uid, field->cgroup);
	print_string(s, "cgroup_path", field->paths);
	print_string(s, "root", field->paths + strlen(field->paths) + 1);
}

static void print_mapping(struct trace_iterator *iter)
{
	const struct sysprof_mapping_entry *field = (void *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_seq_printf(s, " space=%u start=%lx end=%lx offset=%llx dev=%u:%u inode=%llu flags=%u",
			 field->space, field->start, field->end, field->offset,
			 field->major, field->minor, field->inode, field->flags);
	print_build_id(s, field->build_id, field->build_id_len);
	print_string(s, "path", field->path);
}

static void print_cpu(struct trace_iterator *iter)
{
	const struct sysprof_cpu_entry *field = (void *)iter->ent;

	trace_seq_printf(&iter->seq, " period=%u samples=%llu softirq=%llu idle=%llu filtered=%llu",
			 field->period, field->samples, field->softirq, field->idle,
			 field->filtered);
	trace_seq_printf(&iter->seq, " missed=%llu throttled=%llu lost=%llu",
			 field->missed, field->throttled, field->lost);
}

static void print_overhead(struct trace_iterator *iter)
{
	const struct sysprof_overhead_entry *field = (void *)iter->ent;

	trace_seq_printf(&iter->seq, " weight=%u", field->weight);
}

/* An entry that prints as its name and then name=value pairs. */
struct named_event {
	struct trace_event	event;
	const char		*name;
	void			(*print_fields)(struct trace_iterator *iter);
};

static enum print_line_t named_trace(struct trace_iterator *iter, int flags,
				     struct trace_event *event)
{
	const struct named_event *named = container_of(event, struct named_event, event);

	trace_seq_printf(&iter->seq, "sysprof_%s:", named->name);
	named->print_fields(iter);
	trace_seq_putc(&iter->seq, '\n');
	return trace_handle_return(&iter->seq);
}

static struct trace_event_functions named_funcs = {
	.trace = named_trace,
};

#define NAMED_EVENT(id, name, print) { { .type = (id), .funcs = &named_funcs }, (name), (print) }

static struct named_event named_events[] = {
	NAMED_EVENT(TRACE_SYSPROF_SAMPLE, "sample", print_sample),
	NAMED_EVENT(TRACE_SYSPROF_CONTEXT, "context", print_sample),
	NAMED_EVENT(TRACE_SYSPROF_KERNEL, "kernel", print_kernel),
	NAMED_EVENT(TRACE_SYSPROF_MODULE, "module", print_module),
	NAMED_EVENT(TRACE_SYSPROF_THREAD, "thread", print_thread),
	NAMED_EVENT(TRACE_SYSPROF_SPACE, "space", print_space),
	NAMED_EVENT(TRACE_SYSPROF_MAPPING, "mapping", print_mapping),
	NAMED_EVENT(TRACE_SYSPROF_CPU, "cpu", print_cpu),
	NAMED_EVENT(TRACE_SYSPROF_OVERHEAD, "overhead", print_overhead),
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

static struct trace_event special_event = {
	.type	= TRACE_SPECIAL,
	.funcs	= &special_funcs,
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

int __init sysprof_output_init(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(named_events); i++)
		if (!register_trace_event(&named_events[i].event))
			return -EBUSY;
	return register_trace_event(&special_event) ? 0 : -EBUSY;
}
