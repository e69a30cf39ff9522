// SPDX-License-Identifier: GPL-2.0
/* Parses entries as the tracer prints them. One counts only if all of it is there. */
#include <sys/sysmacros.h>

#include "decode/printed.h"
#include "resolve/image.h"

static const char *get_string(struct printed *text, const char *name)
{
	return field_string(&text->fields, name, text->strings);
}

static const char *get_build_id(struct printed *text)
{
	const char *id = get_string(text, "build_id");

	if (!strcmp(id, "-"))
		return intern(text->strings, "");
	text->fields.bad |= !*id || id[strspn(id, HEX_DIGITS)];
	return id;
}

/* The kernel's or a module's is last in its line, where a cut would leave it well formed. */
static const char *get_padded_build_id(struct printed *text)
{
	const char *id = get_build_id(text);

	text->fields.bad |= *id && strlen(id) != 2 * MAX_BUILD_ID;
	return id;
}

static bool take_symbol(struct printed *text, const char **at, const struct frame **frame)
{
	const char *name = *at, *plus = name + strcspn(name, "+ ]"), *module;
	u64 offset;

	*at = plus + strlen("+0x");
	if (plus == name || !starts_with(plus, "+0x") || !take_hex(at, &offset))
		return false;
	module = *at + (**at == '@');
	*at = module + (**at == '@' ? strcspn(module, " ]") : 0);
	*frame = names_symbol(text->trace->names, name, plus - name, module, *at - module);
	return true;
}

/* Reads "REASON [FRAME ...]" into the tick's frames from @first on; returns their number. */
static unsigned int get_stack(struct printed *text, const char *name, unsigned int first, u8 *stop,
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

static void set_where(struct printed *text)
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

static u32 get_weight(struct printed *text)
{
	u64 weight = field_dec(&text->fields, "weight");

	text->fields.bad |= !is_weight(weight);
	return weight;
}

static u8 get_context(struct fields *fields)
{
	static const struct {
		const char	*name;
		u8		flags;
	} contexts[] = {
		{ "task", 0 }, { "softirq", TICK_SOFTIRQ }, { "guest", TICK_GUEST },
		{ "blocked", TICK_BLOCKED }, { "runnable", TICK_RUNNABLE },
	};
	const struct field *context = field_get(fields, "context");

	for (size_t i = 0; i < ARRAY_SIZE(contexts); i++) {
		if (field_is(context, contexts[i].name))
			return contexts[i].flags;
	}
	fields->bad = true;
	return 0;
}

static bool get_tick(struct printed *text)
{
	struct fields *fields = &text->fields;
	const struct field *at = field_find(fields, "at");
	struct tick *tick = &text->tick;

	set_where(text);
	tick->flags = get_context(fields);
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

static void take_sample(struct printed *text)
{
	if (get_tick(text))
		trace_tick(text->trace, &text->tick);
}

static void take_context(struct printed *text)
{
	if (get_tick(text))
		classic_context(&text->classic, &text->tick);
}

static void take_overhead(struct printed *text)
{
	u32 weight = get_weight(text);

	if (!text->fields.bad)
		trace_overhead(text->trace, text->prefix.cpu, text->prefix.time, weight);
}

static void take_kernel(struct printed *text)
{
	struct fields *fields = &text->fields;
	u32 version = field_dec(fields, "version");
	struct machine machine = {
		.arch		= get_string(text, "machine"),
		.release	= get_string(text, "release"),
		.build_id	= get_padded_build_id(text),
		.stext		= field_hex(fields, "stext"),
		.etext		= field_find(fields, "etext") ? field_hex(fields, "etext") : 0,
		.word		= field_dec(fields, "word"),
		.big_endian	= field_dec(fields, "big_endian"),
	};

	if (!fields->bad)
		trace_kernel(text->trace, text->prefix.cpu, version, machine);
}

static void take_module(struct printed *text)
{
	struct fields *fields = &text->fields;
	struct traced_module module = {
		.name		= get_string(text, "name"),
		.build_id	= get_padded_build_id(text),
		.start		= field_hex(fields, "start"),
		.size		= field_hex(fields, "size"),
		.init		= field_dec(fields, "init"),
	};

	if (!fields->bad)
		metadata_add_module(&text->trace->metadata, &module);
}

static void take_thread(struct printed *text)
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
		metadata_add_thread(&text->trace->metadata, text->prefix.cpu, &thread);
}

static void take_space(struct printed *text)
{
	struct fields *fields = &text->fields;
	struct traced_space space = {
		.cgroup_path	= get_string(text, "cgroup_path"),
		.root		= get_string(text, "root"),
		.cgroup		= field_dec(fields, "cgroup"),
		.space		= field_dec(fields, "space"),
		.mnt_ns		= field_dec(fields, "mnt_ns"),
		.has_uid	= field_find(fields, "uid"),
	};

	if (space.has_uid)
		space.uid = field_dec(fields, "uid");
	if (!fields->bad)
		metadata_add_space(&text->trace->metadata, &space);
}

static void take_mapping(struct printed *text)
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
	u64 major = 0, minor = 0;

	fields->bad |= !take_dec(&dev, &major) || *dev++ != ':' || !take_dec(&dev, &minor);
	if (fields->bad)
		return;
	mapping.dev = makedev(major, minor);
	metadata_add_mapping(&text->trace->metadata, &mapping);
}

static void take_counts(struct printed *text)
{
	struct fields *fields = &text->fields;
	u32 period = field_dec(fields, "period");
	enum mode mode = get_mode(fields);
	u64 waits_lost = mode == MODE_CPU ? 0 : field_dec(fields, "waits_lost");
	struct cpu_counts counts;

	get_counts(fields, &counts);
	if (fields->bad)
		return;
	tally_waits(&text->trace->tally, text->prefix.cpu, mode, waits_lost);
	tally_counts(&text->trace->tally, text->prefix.cpu, &counts, period);
}

static bool take_named(struct printed *text, const char *body)
{
	static const struct {
		const char	*name;
		void		(*take)(struct printed *text);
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
		if (!fields_parse(&text->fields, body + strlen(kinds[i].name)))
			return false;
		kinds[i].take(text);
		text->trace->entries += !text->fields.bad;
		return !text->fields.bad;
	}
	/* It is a later release's, unless its name is cut off. */
	return body[strspn(body, LOWER_CASE "_")] == ':';
}

static bool take_special(struct printed *text, const char *body)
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
	classic_entry(&text->classic, &text->tick, args[0], args[1], args[2]);
	return true;
}

bool printed_take(struct printed *text, const char *body)
{
	tally_entry(&text->trace->tally, text->prefix.cpu, text->prefix.time);
	return *body == '#' ? take_special(text, body) : take_named(text, body);
}
