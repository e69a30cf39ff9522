// SPDX-License-Identifier: GPL-2.0
/*
 * Reads text saved from trace or trace_pipe. A line counts only if all of it is
 * as the tracer prints it; the rest is taken for a console's noise.
 */
#include <ctype.h>
#include <stdlib.h>
#include <sys/sysmacros.h>

#include "read/fields.h"
#include "read/prefix.h"
#include "read/trace.h"

/* The tracer's lines have 8 KiB at most. */
#define MAX_LINE	(64 * 1024)
/* A file with no entry this far in is refused. */
#define MAX_PREAMBLE	(16 << 20)
#define HEX_DIGITS	"0123456789abcdef"

struct text {
	struct trace		*trace;
	struct strings		*strings;
	struct prefix		prefix;
	struct fields		fields;
	struct tick		tick;
	const struct frame	*named[MAX_TICK_DEPTH];
	const char		*comm;		/* of the latest prefix */
	const char		*hint;		/* why there may be no entries */
	bool			ours;		/* the header names this tracer */
	bool			raw;
};

static const char *get_string(struct text *text, const char *name)
{
	return field_string(&text->fields, name, text->strings);
}

static const char *get_build_id(struct text *text)
{
	const char *id = get_string(text, "build_id");

	if (!strcmp(id, "-"))
		return intern(text->strings, "");
	text->fields.bad |= !*id || id[strspn(id, HEX_DIGITS)];
	return id;
}

static bool take_symbol(struct text *text, const char **at, const struct frame **frame)
{
	const char *name = *at, *plus = name + strcspn(name, "+ ]"), *module;
	u64 offset;

	*at = plus + strlen("+0x");
	if (plus == name || !starts_with(plus, "+0x") || !take_hex(at, &offset))
		return false;
	module = *at + (**at == '@');
	*at = module + (**at == '@' ? strcspn(module, " ]") : 0);
	*frame = names_symbol(text->trace, name, plus - name, module, *at - module);
	return true;
}

/* Reads "REASON [FRAME ...]" into the tick's frames from @first on; returns their number. */
static unsigned int get_stack(struct text *text, const char *name, unsigned int first, u8 *stop,
			      bool symbols)
{
	const struct field *field = field_get(&text->fields, name);
	const char *at = memchr(field->value, ' ', field->len);
	unsigned int nr = first;

	if (!at)
		goto bad;
	*stop = stop_named(field->value, at - field->value);
	for (at += strlen(" ["); *at != ']'; at += *at == ' ', nr++) {
		const char *word = at;

		if (nr == MAX_TICK_DEPTH)
			goto bad;
		text->named[nr] = NULL;
		if (take_hex(&at, &text->tick.frames[nr]) && (*at == ' ' || *at == ']'))
			continue;
		at = word;
		if (!symbols || !take_symbol(text, &at, &text->named[nr]) ||
		    (*at != ' ' && *at != ']'))
			goto bad;
		text->tick.named = text->named;
	}
	return nr - first;
bad:
	text->fields.bad = true;
	return 0;
}

static void set_where(struct text *text)
{
	const struct prefix *prefix = &text->prefix;

	if (prefix->comm && (!text->comm || strncmp(text->comm, prefix->comm, prefix->comm_len) ||
			     text->comm[prefix->comm_len]))
		text->comm = intern_bytes(text->strings, prefix->comm, prefix->comm_len);
	text->tick.comm = prefix->comm && strcmp(text->comm, "<...>") ? text->comm : NULL;
	text->tick.time = prefix->time;
	text->tick.cpu = prefix->cpu;
	text->tick.tid = prefix->pid;
}

static u32 get_weight(struct text *text)
{
	u64 weight = field_dec(&text->fields, "weight");

	text->fields.bad |= !is_weight(weight);
	return weight;
}

static bool get_tick(struct text *text)
{
	struct fields *fields = &text->fields;
	const struct field *at = field_find(fields, "at");
	const char *context = field_get(fields, "context")->value;
	struct tick *tick = &text->tick;

	set_where(text);
	tick->flags = starts_with(context, "softirq ") ? TICK_SOFTIRQ :
		      starts_with(context, "guest ") ? TICK_GUEST : 0;
	fields->bad |= !tick->flags && !starts_with(context, "task ");
	tick->space = field_dec(fields, "space");
	tick->weight = field_find(fields, "weight") ? get_weight(text) : 0;
	/* The latency format's times count from the start of the buffer, and this does not. */
	if (at && !text->prefix.relative) {
		const char *time = at->value;

		fields->bad |= !take_time(&time, &tick->time);
	}
	if (tick->flags & TICK_GUEST) {
		tick->vm = field_dec(fields, "vm");
		tick->vcpu = field_dec(fields, "vcpu");
		tick->root = field_hex(fields, "root");
	}
	tick->named = NULL;
	tick->nr_kernel = get_stack(text, "kernel", 0, &tick->kernel_stop,
				    !(tick->flags & TICK_GUEST));
	tick->nr_user = get_stack(text, "user", tick->nr_kernel, &tick->user_stop, false);
	return !fields->bad;
}

static void take_sample(struct text *text)
{
	if (get_tick(text))
		trace_tick(text->trace, &text->tick);
}

static void take_context(struct text *text)
{
	if (get_tick(text))
		classic_context(text->trace, &text->tick);
}

static void take_overhead(struct text *text)
{
	u32 weight = get_weight(text);

	if (!text->fields.bad)
		trace_overhead(text->trace, text->prefix.cpu, text->prefix.time, weight);
}

static void take_kernel(struct text *text)
{
	struct fields *fields = &text->fields;
	u32 version = field_dec(fields, "version");
	struct machine machine = {
		.arch		= get_string(text, "machine"),
		.release	= get_string(text, "release"),
		.build_id	= get_build_id(text),
		.stext		= field_hex(fields, "stext"),
		.etext		= field_find(fields, "etext") ? field_hex(fields, "etext") : 0,
		.word		= field_dec(fields, "word"),
		.big_endian	= field_dec(fields, "big_endian"),
	};

	/* A build ID is last in its line, where a cut would leave it well formed. */
	fields->bad |= *machine.build_id && strlen(machine.build_id) != 40;
	if (!fields->bad)
		trace_kernel(text->trace, text->prefix.cpu, version, machine);
}

static void take_module(struct text *text)
{
	struct fields *fields = &text->fields;
	struct traced_module module = {
		.name		= get_string(text, "name"),
		.build_id	= get_build_id(text),
		.start		= field_hex(fields, "start"),
		.size		= field_hex(fields, "size"),
		.init		= field_dec(fields, "init"),
	};

	if (!fields->bad)
		names_module(text->trace, &module);
}

static void take_thread(struct text *text)
{
	struct fields *fields = &text->fields;
	struct traced_thread thread = {
		.comm		= get_string(text, "comm"),
		.cgroup		= field_dec(fields, "cgroup"),
		.tid		= field_dec(fields, "tid"),
		.tgid		= field_dec(fields, "tgid"),
		.ns_tgid	= field_dec(fields, "ns_tgid"),
	};

	if (!fields->bad)
		names_thread(text->trace, text->prefix.cpu, &thread);
}

static void take_space(struct text *text)
{
	struct fields *fields = &text->fields;
	struct traced_space space = {
		.cgroup_path	= get_string(text, "cgroup_path"),
		.root		= get_string(text, "root"),
		.cgroup		= field_dec(fields, "cgroup"),
		.space		= field_dec(fields, "space"),
		.mnt_ns		= field_dec(fields, "mnt_ns"),
	};

	if (!fields->bad)
		names_space(text->trace, &space);
}

static void take_mapping(struct text *text)
{
	struct fields *fields = &text->fields;
	const char *dev = field_get(fields, "dev")->value;
	struct traced_mapping mapping = {
		.path		= get_string(text, "path"),
		.build_id	= get_build_id(text),
		.start		= field_hex(fields, "start"),
		.end		= field_hex(fields, "end"),
		.offset		= field_hex(fields, "offset"),
		.inode		= field_dec(fields, "inode"),
		.space		= field_dec(fields, "space"),
	};
	u64 major, minor;

	if (fields->bad || !take_dec(&dev, &major) || *dev++ != ':' || !take_dec(&dev, &minor))
		return;
	mapping.dev = makedev(major, minor);
	names_mapping(text->trace, &mapping);
}

static void take_counts(struct text *text)
{
	struct fields *fields = &text->fields;
	u32 period = field_dec(fields, "period");
	struct cpu_counts counts;

	get_counts(fields, &counts);
	if (!fields->bad)
		trace_counts(text->trace, text->prefix.cpu, &counts, period);
}

static void take_named(struct text *text, const char *body)
{
	static const struct {
		const char	*name;
		void		(*take)(struct text *text);
	} kinds[] = {
		{ "sysprof_sample:", take_sample },	{ "sysprof_context:", take_context },
		{ "sysprof_thread:", take_thread },	{ "sysprof_mapping:", take_mapping },
		{ "sysprof_space:", take_space },	{ "sysprof_module:", take_module },
		{ "sysprof_kernel:", take_kernel },	{ "sysprof_cpu:", take_counts },
		{ "sysprof_overhead:", take_overhead },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (!starts_with(body, kinds[i].name))
			continue;
		if (fields_parse(&text->fields, body + strlen(kinds[i].name)))
			kinds[i].take(text);
		else
			text->fields.bad = true;
		if (!text->fields.bad)
			text->trace->entries++;
		else if (kinds[i].take == take_sample)
			text->trace->sink->totals->torn++;
		else if (kinds[i].take == take_context)
			classic_break(text->trace, text->prefix.cpu);
		if (text->fields.bad && strstr(body, "=0x"))
			text->hint = "it was saved with options/fields set; clear that";
		return;
	}
}

static bool take_special(struct text *text, const char *body)
{
	const char *at = body + 1;
	u64 args[3];

	for (size_t i = 0; i < ARRAY_SIZE(args); i++) {
		bool negative = starts_with(at, " -");

		if (*at++ != ' ')
			return false;
		at += negative;
		if (!take_dec(&at, &args[i]))
			return false;
		args[i] = negative ? -args[i] : args[i];
	}
	if (*at)
		return false;
	set_where(text);
	text->raw |= !text->prefix.comm;
	text->trace->entries++;
	classic_entry(text->trace, &text->tick, args[0], args[1], args[2]);
	return true;
}

/* A thread's name can look like the start of an entry, so each candidate is tried. */
static bool take_entry(struct text *text, const char *line)
{
	int damaged = -1;

	for (const char *body = line; (body = strpbrk(body, "#s")); body++) {
		if (!starts_with(body, *body == '#' ? "# " : "sysprof_") ||
		    !prefix_parse(&text->prefix, line, body))
			continue;
		trace_time(text->trace, text->prefix.cpu, text->prefix.time);
		if (*body == 's')
			take_named(text, body);
		if (*body == 's' || take_special(text, body))
			return true;
		damaged = text->prefix.cpu;
	}
	if (damaged >= 0)
		classic_break(text->trace, damaged);
	return damaged >= 0;
}

static void take_header(struct text *text, const char *line)
{
	u64 kept, written;
	const char *at;

	if (starts_with(line, "# tracer: ")) {
		text->ours = !strcmp(line, "# tracer: sysprof");
		if (!text->ours)
			text->hint = intern_format(text->strings,
						   "it is a trace of the%.40s tracer",
						   line + strlen("# tracer:"));
	}
	if (starts_with(line, "# entries-in-buffer/entries-written: "))
		at = strchr(line, ':') + 2;
	else if (starts_with(line, "# latency: ") && strstr(line, ", #"))
		at = strstr(line, ", #") + 3;
	else
		return;
	if (take_dec(&at, &kept) && *at++ == '/' && take_dec(&at, &written) && written > kept)
		trace_overwritten(text->trace, written - kept);
}

static void take_other(struct text *text, const char *line)
{
	const char *at = strstr(line, "CPU:");
	u64 cpu, lost = 0;

	at = at ? at + strlen("CPU:") : "";
	if (take_dec(&at, &cpu) && cpu < MAX_CPUS && starts_with(at, " [LOST ")) {
		at += strlen(" [LOST ");
		take_dec(&at, &lost);
		trace_lost(text->trace, cpu, lost);
	} else if (starts_with(line, "sysprof_") && strchr(line, '=')) {
		text->hint = "it was saved with options/context-info clear, so it lacks threads";
	} else if (strstr(line, "ms (+") && strstr(line, "sysprof_")) {
		text->hint = "it was saved with options/verbose set; clear that";
	} else if (strlen(line) > 50 && !line[strspn(line, HEX_DIGITS " ")]) {
		text->hint = "it was saved with options/hex set; clear that";
	} else if (*line == '#') {
		take_header(text, line);
	}
	/* The end of a sample whose beginning was cut off; a broken one has been counted. */
	if (strstr(line, "sysprof_sample:") ||
	    (!text->trace->entries && *line && line[strlen(line) - 1] == ']' &&
	     strstr(line, " user=")))
		text->trace->sink->totals->torn++;
}

/* Returns the next line, without its ending and its nulls; or NULL at the end. */
static char *next_line(struct input *input, bool *binary)
{
	char *end, *line;

	while (!(end = memchr(input->at, '\n', input->end - input->at))) {
		size_t have = input->end - input->at;

		if (have < MAX_LINE && input_need(input, have + 1))
			continue;
		if (!have)
			return NULL;
		end = input->end;
		break;
	}
	line = input->at;
	input->at = MIN(end + 1, input->end);
	for (char *null = line; (null = memchr(null, '\0', end - null)); *null = ' ')
		*binary = true;
	while (end > line && (end[-1] == '\r' || end[-1] == ' ' || end[-1] == '\t'))
		end--;
	*end = '\0';
	return line + (starts_with(line, "\xef\xbb\xbf") ? 3 : 0);
}

int read_text(struct sink *sink, struct input *input)
{
	struct text *text = xcalloc(1, sizeof(*text));
	bool binary = false;
	size_t preamble = 0;
	char *line;
	int err = 0;

	text->trace = trace_new(sink);
	text->strings = &sink->resolver->strings;
	while (!sink->stopped && preamble < MAX_PREAMBLE && (line = next_line(input, &binary))) {
		if (!take_entry(text, line))
			take_other(text, line);
		if (!text->trace->entries)
			preamble += input->at - line;
	}

	if (!text->hint && binary)
		text->hint = "it is no capture, trace.dat or tar, and is not text (options/bin?)";
	if (text->trace->entries && text->raw)
		warning("%s was saved with options/raw set, which leaves out the names",
			input->name);
	else if (!text->trace->entries && text->ours && !text->hint)
		warning("%s has no samples", input->name);
	else if (!text->trace->entries && !input->failed)
		err = fail("%s has no entries of the sysprof tracer%s%s%s", input->name,
			   preamble < MAX_PREAMBLE ? "" : " in its first 16 MiB",
			   text->hint ? ": " : "", text->hint ?: "");
	trace_end(text->trace);
	free(text);
	return err;
}
