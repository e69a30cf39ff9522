// SPDX-License-Identifier: GPL-2.0
/* Binary entries, of a machine of any word size and byte order. */
#include <kbuffer.h>
#include <stdlib.h>
#include <sys/sysmacros.h>

#include "decode/classic.h"
#include "decode/entries.h"
#include "decode/list.h"
#include "resolve/image.h"

enum {
	SAMPLE, THREAD, MAPPING, SPACE, KERNEL, COUNTS,
	/* Format 1 lacks the first two of these, and the module lacks the others. */
	OVERHEAD, LIST, SPECIAL, CONTEXT, MODULE,
	NR_KINDS
};

#define NR_SYSTEMS	2

const char * const entry_names[NR_KINDS + 1] = {
	[SAMPLE] = "sysprof_sample",	[SPECIAL] = "special",
	[CONTEXT] = "sysprof_context",	[THREAD] = "sysprof_thread",
	[MAPPING] = "sysprof_mapping",	[SPACE] = "sysprof_space",
	[MODULE] = "sysprof_module",	[KERNEL] = "sysprof_kernel",
	[COUNTS] = "sysprof_cpu",	[OVERHEAD] = "sysprof_overhead",
	[LIST] = "sysprof_list",
};

const char * const entry_systems[NR_SYSTEMS + 1] = { "ftrace", "sysprof" };

#define TIME_STAMP_SIZE	8

/* The entries of the built-in tracer, or those of the module. A kernel can have both. */
struct system {
	const char		*name;
	struct tep_event	*events[NR_KINDS];
	struct packed_format	packed;
	struct list_format	list;
	struct tep_format_field	*args[3];	/* of a special entry */
};

struct entries {
	struct trace		*trace;
	struct strings		*strings;
	struct kbuffer		*kbuffer;
	struct system		systems[NR_SYSTEMS];
	unsigned int		nr_systems;
	const struct system	*system;	/* that of the buffer's first entry */
	bool			warned;
	bool			big_endian;
	unsigned int		word;
	size_t			page_size;
	struct classic		classic;
	struct lists		lists;
	struct tick		tick;
};

/* The entry being decoded. @bad is set if it is too short for a field. */
struct entry {
	struct entries		*entries;
	struct tep_event	*event;
	const u8		*data;
	size_t			size;
	bool			bad;
};

static bool find_system(struct system *system, struct tep_handle *tep, const char *name)
{
	static const char * const args[] = { "arg1", "arg2", "arg3" };

	system->name = name;
	for (int kind = 0; kind < NR_KINDS; kind++) {
		system->events[kind] = tep_find_event_by_name(tep, name, entry_names[kind]);
		if (!system->events[kind] && kind < OVERHEAD)
			return false;
	}
	for (size_t i = 0; system->events[SPECIAL] && i < ARRAY_SIZE(args); i++) {
		system->args[i] = tep_find_field(system->events[SPECIAL], args[i]);
		if (!system->args[i] || (system->args[i]->size != 4 && system->args[i]->size != 8))
			return false;
	}
	if (!list_format_init(&system->list, system->events[LIST]))
		system->events[LIST] = NULL;
	return packed_format_init(&system->packed, system->events[SAMPLE]);
}

struct entries *entries_new(struct trace *trace, struct tep_handle *tep)
{
	struct entries *entries = xcalloc(1, sizeof(*entries));

	for (const char * const *name = entry_systems; *name; name++)
		entries->nr_systems += find_system(&entries->systems[entries->nr_systems], tep,
						   *name);
	/* A page's length is a long. */
	entries->word = tep_get_header_page_size(tep);
	if (!entries->nr_systems || (entries->word != 4 && entries->word != 8)) {
		free(entries);
		return NULL;
	}
	entries->big_endian = tep_is_file_bigendian(tep);
	entries->trace = trace;
	entries->strings = &trace->resolver->strings;
	entries->classic.trace = trace;
	trace->metadata.word = entries->word;
	entries->page_size = tep_get_sub_buffer_size(tep);
	entries->kbuffer = kbuffer_alloc(entries->word == 8 ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
					 entries->big_endian ? KBUFFER_ENDIAN_BIG :
							       KBUFFER_ENDIAN_LITTLE);
	return entries;
}

void entries_free(struct entries *entries)
{
	classic_end(&entries->classic);
	lists_free(&entries->lists);
	kbuffer_free(entries->kbuffer);
	free(entries);
}

static const u8 *field_bytes(struct entry *entry, const struct tep_format_field *field,
			     size_t *size)
{
	if (!field || field->offset < 0 || field->size < 0 ||
	    (size_t)field->offset + field->size > entry->size) {
		entry->bad = true;
		*size = 0;
		return entry->data;
	}
	*size = field->size ? (size_t)field->size : entry->size - field->offset;
	return entry->data + field->offset;
}

static u64 field_number(struct entry *entry, const struct tep_format_field *field)
{
	size_t size;
	const u8 *bytes = field_bytes(entry, field, &size);

	entry->bad |= !size || size > sizeof(u64);
	return entry->bad ? 0 : get_number(bytes, size, entry->entries->big_endian);
}

static u64 number(struct entry *entry, const char *name)
{
	return field_number(entry, tep_find_field(entry->event, name));
}

static bool has_field(struct entry *entry, const char *name)
{
	return tep_find_field(entry->event, name);
}

/* A field can hold several strings, each ending in a null. */
static const char *nth_string(struct entry *entry, const char *name, unsigned int skip)
{
	size_t size;
	const char *text = (const char *)field_bytes(entry, tep_find_field(entry->event, name),
						     &size);

	while (skip--) {
		size_t len = MIN(strnlen(text, size) + 1, size);

		text += len;
		size -= len;
	}
	return intern_bytes(entry->entries->strings, text, strnlen(text, size));
}

static const char *string(struct entry *entry, const char *name)
{
	return nth_string(entry, name, 0);
}

static const char *build_id(struct entry *entry)
{
	size_t size, len = number(entry, "build_id_len");
	const u8 *id = field_bytes(entry, tep_find_field(entry->event, "build_id"), &size);
	char text[2 * MAX_BUILD_ID + 1];

	format_hex(text, id, MIN(MIN(len, size), MAX_BUILD_ID));
	return intern(entry->entries->strings, text);
}

static void take_special(struct entry *entry)
{
	struct entries *entries = entry->entries;
	s64 args[ARRAY_SIZE(entries->system->args)];

	for (size_t i = 0; i < ARRAY_SIZE(args); i++) {
		args[i] = field_number(entry, entries->system->args[i]);
		args[i] = entries->word == 4 ? (int32_t)args[i] : args[i];
	}
	if (entry->bad || entry->size < entries->system->packed.pid + sizeof(u32)) {
		classic_break(&entries->classic, entries->tick.cpu);
		return;
	}
	entries->tick.tid = get_number(entry->data + entries->system->packed.pid, sizeof(u32),
				       entries->big_endian);
	entries->tick.comm = NULL;
	classic_entry(&entries->classic, &entries->tick, args[0], args[1], args[2]);
}

static void take_thread(struct entry *entry, struct trace *trace, u32 cpu)
{
	struct traced_thread thread = {
		.comm = string(entry, "comm"),	.cgroup = number(entry, "cgroup"),
		.tid = number(entry, "tid"),	.tgid = number(entry, "tgid"),
		.ns_tgid = number(entry, "ns_tgid"),
	};

	if (!entry->bad)
		metadata_add_thread(&trace->metadata, cpu, &thread);
}

static void take_mapping(struct entry *entry, struct trace *trace)
{
	struct traced_mapping mapping = {
		.path = string(entry, "path"),		.build_id = build_id(entry),
		.start = number(entry, "start"),	.end = number(entry, "end"),
		.offset = number(entry, "offset"),	.inode = number(entry, "inode"),
		.space = number(entry, "space"),
		.dev = makedev(number(entry, "major"), number(entry, "minor")),
	};

	if (!entry->bad)
		metadata_add_mapping(&trace->metadata, &mapping);
}

static void take_space(struct entry *entry, struct trace *trace)
{
	struct traced_space space = {
		.cgroup_path = string(entry, "paths"),	.root = nth_string(entry, "paths", 1),
		.cgroup = number(entry, "cgroup"),	.space = number(entry, "space"),
		.mnt_ns = number(entry, "mnt_ns"),	.has_uid = has_field(entry, "uid"),
	};

	if (space.has_uid)
		space.uid = number(entry, "uid");
	if (!entry->bad)
		metadata_add_space(&trace->metadata, &space);
}

static void take_module(struct entry *entry, struct trace *trace)
{
	struct traced_module module = {
		.name = string(entry, "name"),		.build_id = build_id(entry),
		.start = number(entry, "start"),	.size = number(entry, "size"),
		.init = number(entry, "init"),
	};

	if (!entry->bad)
		metadata_add_module(&trace->metadata, &module);
}

static struct machine machine_of(struct entry *entry)
{
	struct machine machine = {
		.arch = string(entry, "machine"),	.release = string(entry, "release"),
		.build_id = build_id(entry),		.stext = number(entry, "stext"),
		.word = number(entry, "word"),		.big_endian = number(entry, "big_endian"),
	};

	if (has_field(entry, "etext"))
		machine.etext = number(entry, "etext");
	return machine;
}

static void take_kernel(struct entry *entry, struct trace *trace, u32 cpu)
{
	u32 version = number(entry, "version");
	struct machine machine = machine_of(entry);

	if (!entry->bad)
		trace_kernel(trace, cpu, version, machine);
}

void entries_preview_kernel(struct entries *entries, const u8 *data, size_t size)
{
	struct entry entry = { entries, entries->systems[0].events[KERNEL], data, size, false };
	struct machine machine = machine_of(&entry);

	if (!entry.bad)
		metadata_add_kernel(&entries->trace->metadata, machine);
}

static void take_counts(struct entry *entry, struct trace *trace, u32 cpu)
{
	u32 period = number(entry, "period");
	struct cpu_counts counts = {
		.samples = number(entry, "samples"),	.softirq = number(entry, "softirq"),
		.idle = number(entry, "idle"),		.filtered = number(entry, "filtered"),
		.missed = number(entry, "missed"),	.throttled = number(entry, "throttled"),
		.lost = number(entry, "lost"),
	};

	if (has_field(entry, "mode") && !entry->bad)
		tally_waits(&trace->tally, cpu, number(entry, "mode"), number(entry, "waits_lost"));
	if (!entry->bad)
		tally_counts(&trace->tally, cpu, &counts, period);
}

static void take_overhead(struct entry *entry, struct trace *trace, u32 cpu)
{
	u64 weight = number(entry, "weight");

	if (!entry->bad)
		trace_overhead(trace, cpu, entry->entries->tick.time, weight);
}

static void take_list(struct entries *entries, u32 cpu, const u8 *data, size_t size)
{
	struct list_part part;

	if (list_decode(&entries->system->list, data, size, &part))
		lists_add(&entries->lists, cpu, &part);
}

static void take_sample(struct entries *entries)
{
	if (entries->tick.flags & TICK_LISTED)
		lists_attach(&entries->lists, &entries->tick);
	trace_tick(entries->trace, &entries->tick);
}

static void take_other(struct entries *entries, int kind, u32 cpu, const u8 *data, size_t size)
{
	struct entry entry = { entries, entries->system->events[kind], data, size, false };
	struct trace *trace = entries->trace;

	switch (kind) {
	case SPECIAL:
		return take_special(&entry);
	case THREAD:
		return take_thread(&entry, trace, cpu);
	case MAPPING:
		return take_mapping(&entry, trace);
	case SPACE:
		return take_space(&entry, trace);
	case MODULE:
		return take_module(&entry, trace);
	case KERNEL:
		return take_kernel(&entry, trace, cpu);
	case COUNTS:
		return take_counts(&entry, trace, cpu);
	case LIST:
		return take_list(entries, cpu, data, size);
	case OVERHEAD:
		return take_overhead(&entry, trace, cpu);
	}
}

/* Returns %NR_KINDS for an entry that is not the system's. */
static int kind_of(const struct system *system, int type)
{
	int kind = 0;

	while (kind < NR_KINDS && (!system->events[kind] || system->events[kind]->id != type))
		kind++;
	return kind;
}

/* If both sample into one buffer, they see the same ticks, and number their spaces apart. */
static void choose_system(struct entries *entries, int type)
{
	for (unsigned int i = 0; i < entries->nr_systems; i++) {
		if (kind_of(&entries->systems[i], type) == NR_KINDS)
			continue;
		if (!entries->system) {
			entries->system = &entries->systems[i];
		} else if (!entries->warned) {
			warning("the tracer and the module wrote to one buffer; %s/ is left out",
				entries->systems[i].name);
			entries->warned = true;
		}
	}
}

void entries_take(struct entries *entries, u32 cpu, u64 time, const u8 *data, size_t size)
{
	struct trace *trace = entries->trace;
	struct tick *tick = &entries->tick;
	int type, kind;

	if (size < sizeof(u16))
		return;
	type = get_number(data, sizeof(u16), entries->big_endian);
	if (!entries->system || kind_of(entries->system, type) == NR_KINDS)
		choose_system(entries, type);
	kind = entries->system ? kind_of(entries->system, type) : NR_KINDS;
	if (kind == NR_KINDS)
		return;
	trace->entries++;
	tick->cpu = cpu;
	tick->time = time;
	tally_entry(&trace->tally, cpu, time);
	if (kind != SAMPLE && kind != CONTEXT)
		take_other(entries, kind, cpu, data, size);
	else if (!packed_decode(&entries->system->packed, data, size, tick))
		trace->sink->totals->torn++;
	else if (kind == SAMPLE)
		take_sample(entries);
	else
		classic_context(&entries->classic, tick);
}

void entries_lost(struct entries *entries, u32 cpu, u64 nr)
{
	classic_break(&entries->classic, cpu);
	trace_lost(entries->trace, cpu, nr);
}

const char *entries_symbol(void *tep, u64 addr)
{
	const char *name = tep_find_function(tep, addr);

	return name && strcmp(name, "_etext") && strcmp(name, "_einittext") ? name : NULL;
}

size_t entries_page_size(const struct entries *entries)
{
	return entries->page_size;
}

static bool take_entries(struct entries *entries, u32 cpu, void *page, size_t used)
{
	const u8 *data, *first = page + TIME_STAMP_SIZE + entries->word, *end = first + used;
	struct kbuffer *kbuffer = entries->kbuffer;
	unsigned long long time;
	int missed;

	kbuffer_load_subbuffer(kbuffer, page);
	missed = kbuffer_missed_events(kbuffer);
	if (missed)
		entries_lost(entries, cpu, MAX(missed, 0));
	for (data = kbuffer_read_event(kbuffer, &time); data && data < end;
	     data = kbuffer_next_event(kbuffer, &time)) {
		int len = kbuffer_event_size(kbuffer);

		if (data < first || len < 0 || len > end - data)
			return false;
		entries_take(entries, cpu, time, data, len);
	}
	return true;
}

bool entries_take_page(struct entries *entries, u32 cpu, void *page, size_t size)
{
	size_t header = TIME_STAMP_SIZE + entries->word;
	u64 used;

	/* kbuffer trusts the page. The top two bits of its length tell of lost events. */
	if (size < header)
		return false;
	used = get_number(page + TIME_STAMP_SIZE, entries->word, entries->big_endian);
	used &= (1 << 30) - 1;
	return used <= size - header && take_entries(entries, cpu, page, used);
}
