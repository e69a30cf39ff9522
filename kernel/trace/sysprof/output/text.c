// SPDX-License-Identifier: GPL-2.0
/*
 * Prints the named entries. Documentation/trace/sysprof-format.rst gives the
 * grammar, which programs parse.
 */
#include <linux/ctype.h>
#include <linux/unaligned.h>

#include "../core/settings.h"
#include "../core/stats.h"
#include "format.h"
#include "symbols.h"
#include "text.h"

/* What a line's frames may take up, beside the prefix and the other fields. */
#define FRAMES_TEXT_MAX	((int)TRACE_SEQ_BUFFER_SIZE - 320)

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
	char name[KSYM_SYMBOL_LEN];
	int extra;

	if (!sysprof_name_frame(name, frame, is_return))
		return false;
	extra = strlen(name) + 1 - frame_text_len(frame);
	if (extra > *spare)
		return false;
	*spare -= extra;
	trace_seq_puts(s, name);
	return true;
}

/* As "%lx" does, in a fraction of the time. */
static void print_address(struct trace_seq *s, unsigned long frame)
{
	char text[2 * sizeof(frame)], *end = text + sizeof(text), *digit = end;

	do {
		*--digit = hex_asc_lo(frame);
		frame >>= 4;
	} while (frame);
	trace_seq_putmem(s, digit, end - digit);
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
			print_address(s, frame);
	}
	trace_seq_putc(s, ']');
}

static void print_time(struct trace_iterator *iter, u64 time)
{
	u32 usecs;
	u64 secs;

	if (iter->iter_flags & TRACE_FILE_TIME_IN_NS) {
		time = DIV_ROUND_CLOSEST_ULL(time, NSEC_PER_USEC);
		secs = div_u64_rem(time, USEC_PER_SEC, &usecs);
		trace_seq_printf(&iter->seq, " at=%llu.%06u", secs, usecs);
	} else {
		trace_seq_printf(&iter->seq, " at=%llu", time);
	}
}

static const char *context_name(unsigned int flags)
{
	if (flags & SYSPROF_GUEST)
		return "guest";
	if (flags & SYSPROF_SOFTIRQ)
		return "softirq";
	if (flags & SYSPROF_BLOCKED)
		return "blocked";
	return flags & SYSPROF_RUNNABLE ? "runnable" : "task";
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

	trace_seq_printf(s, " context=%s space=%u", context_name(field->flags), field->space);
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
	if (field->mode != SYSPROF_MODE_CPU)
		trace_seq_printf(&iter->seq, " mode=%s waits_lost=%llu",
				 sysprof_mode_names[field->mode], field->waits_lost);
}

static void print_overhead(struct trace_iterator *iter)
{
	const struct sysprof_overhead_entry *field = (void *)iter->ent;

	trace_seq_printf(&iter->seq, " weight=%u", field->weight);
}

static void print_list(struct trace_iterator *iter)
{
	const struct sysprof_list_entry *field = (void *)iter->ent;
	struct trace_seq *s = &iter->seq;
	struct sysprof_listed frame;

	trace_seq_printf(s, " tag=%u first=%u frames=%s [", field->tag, field->first,
			 sysprof_stop_names[field->stop]);
	for (unsigned int i = 0; i < field->nr; i++) {
		memcpy(&frame, field->data + i * sizeof(frame), sizeof(frame));
		trace_seq_printf(s, "%s%llx:%llx:%x:%u", i ? " " : "", frame.code, frame.digest,
				 frame.position, frame.marked);
	}
	trace_seq_putc(s, ']');
}

static const struct {
	const char	*name;
	void		(*print_fields)(struct trace_iterator *iter);
} printers[SYSPROF_NR_ENTRY_KINDS] = {
	[SYSPROF_ENTRY_SAMPLE]		= { "sysprof_sample:", print_sample },
	[SYSPROF_ENTRY_CONTEXT]		= { "sysprof_context:", print_sample },
	[SYSPROF_ENTRY_KERNEL]		= { "sysprof_kernel:", print_kernel },
	[SYSPROF_ENTRY_MODULE]		= { "sysprof_module:", print_module },
	[SYSPROF_ENTRY_THREAD]		= { "sysprof_thread:", print_thread },
	[SYSPROF_ENTRY_SPACE]		= { "sysprof_space:", print_space },
	[SYSPROF_ENTRY_MAPPING]		= { "sysprof_mapping:", print_mapping },
	[SYSPROF_ENTRY_CPU]		= { "sysprof_cpu:", print_cpu },
	[SYSPROF_ENTRY_OVERHEAD]	= { "sysprof_overhead:", print_overhead },
	[SYSPROF_ENTRY_LIST]		= { "sysprof_list:", print_list },
};

/**
 * sysprof_print_entry - print an entry as its name, and then name=value pairs
 * @iter: the entry
 * @kind: any but %SYSPROF_ENTRY_SPECIAL
 *
 * Return: As for an event's print function.
 */
enum print_line_t sysprof_print_entry(struct trace_iterator *iter, enum sysprof_entry_kind kind)
{
	trace_seq_puts(&iter->seq, printers[kind].name);
	printers[kind].print_fields(iter);
	trace_seq_putc(&iter->seq, '\n');
	return trace_handle_return(&iter->seq);
}
