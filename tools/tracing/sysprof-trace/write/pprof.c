// SPDX-License-Identifier: GPL-2.0
/*
 * pprof's gzipped profile.proto. A message's fields may come in any order, so
 * each string is written when it is first used, and nothing is held back.
 */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "profile/groups.h"
#include "resolve/image.h"
#include "resolve/resolver.h"
#include "write/pprof.h"
#include "write/totals.h"

/* The numbers of the fields in each message. */
enum {
	PROFILE_SAMPLE_TYPE = 1, PROFILE_SAMPLE, PROFILE_MAPPING, PROFILE_LOCATION,
	PROFILE_FUNCTION, PROFILE_STRING,
	PROFILE_TIME = 9, PROFILE_DURATION, PROFILE_PERIOD_TYPE, PROFILE_PERIOD, PROFILE_COMMENT,
};

enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };
enum {
	MAPPING_ID = 1, MAPPING_START, MAPPING_LIMIT, MAPPING_OFFSET, MAPPING_FILE,
	MAPPING_BUILD_ID, MAPPING_HAS_FUNCTIONS,
};

enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SOURCE = 4 };
enum { WIRE_NUMBER = 0, WIRE_BYTES = 2 };

#define GZIP_HEADER	16
#define MAX_VARINT	10
#define FLUSH_SIZE	(64 << 10)
/* Where a file that can be loaded anywhere is said to be. */
#define ANY_ADDRESS	UINT64_C(0x7f0000000000)

struct message {
	u8	*bytes;
	size_t	len;
	size_t	room;
};

struct pprof {
	FILE		*out;
	const char	*host;
	bool		has_times;	/* the trace gives its period */
	bool		has_waits;
	z_stream	zlib;
	struct message	profile;
	struct message	outer;		/* a field of @profile, being made */
	struct message	inner;		/* a field of @outer */
	struct strings	strings;
	struct map	indexes;	/* of the strings written */
	struct map	mappings;	/* IDs, by the object, or else by the file's name */
	struct map	functions;	/* IDs, by the name and the source file */
	struct groups	processes;
	/* A function of the main binary, or NULL. */
	const struct function *program;
};

static void put_varint(struct message *message, u64 value)
{
	message->bytes = xgrow(message->bytes, &message->room, message->len + MAX_VARINT, 1);
	for (; value >= 0x80; value >>= 7)
		message->bytes[message->len++] = value | 0x80;
	message->bytes[message->len++] = value;
}

static void put_number(struct message *message, int field, u64 value)
{
	put_varint(message, field << 3 | WIRE_NUMBER);
	put_varint(message, value);
}

static void put_bytes(struct message *message, int field, const void *bytes, size_t len)
{
	put_varint(message, field << 3 | WIRE_BYTES);
	put_varint(message, len);
	message->bytes = xgrow(message->bytes, &message->room, message->len + len, 1);
	memcpy(message->bytes + message->len, bytes, len);
	message->len += len;
}

/* Moves @part into @message, and leaves it empty. */
static void put_message(struct message *message, int field, struct message *part)
{
	put_bytes(message, field, part->bytes, part->len);
	part->len = 0;
}

static void compress_profile(struct pprof *pprof, int flush)
{
	u8 chunk[16 << 10];

	pprof->zlib.next_in = pprof->profile.bytes;
	pprof->zlib.avail_in = pprof->profile.len;
	do {
		pprof->zlib.next_out = chunk;
		pprof->zlib.avail_out = sizeof(chunk);
		deflate(&pprof->zlib, flush);
		fwrite(chunk, 1, sizeof(chunk) - pprof->zlib.avail_out, pprof->out);
	} while (!pprof->zlib.avail_out);
	pprof->profile.len = 0;
}

static void finish_field(struct pprof *pprof, int field)
{
	put_message(&pprof->profile, field, &pprof->outer);
	if (pprof->profile.len >= FLUSH_SIZE)
		compress_profile(pprof, Z_NO_FLUSH);
}

/* Numbers keys from 1 in the order that they are first seen. */
static u64 number_key(struct map *map, u64 a, u64 b, bool *new)
{
	uintptr_t number = (uintptr_t)map_get(map, a, b);

	*new = !number;
	if (*new) {
		number = map->used + 1;
		map_set(map, a, b, (void *)number);
	}
	return number;
}

static u64 string(struct pprof *pprof, const char *text)
{
	bool new;
	uintptr_t key = (uintptr_t)intern(&pprof->strings, text);
	u64 number = number_key(&pprof->indexes, key, 0, &new);

	if (new)
		put_bytes(&pprof->profile, PROFILE_STRING, text, strlen(text));
	return number - 1;
}

static void put_type(struct pprof *pprof, int field, const char *name, const char *unit)
{
	put_number(&pprof->outer, TYPE_NAME, string(pprof, name));
	put_number(&pprof->outer, TYPE_UNIT, string(pprof, unit));
	finish_field(pprof, field);
}

static void put_header(struct pprof *pprof, const struct profile *profile)
{
	const struct totals *totals = profile->totals[AFTER];
	char *text = totals_text("", totals, profile->samples[AFTER]), *rest;

	string(pprof, "");
	put_type(pprof, PROFILE_SAMPLE_TYPE, "samples", "count");
	if (pprof->has_times) {
		put_type(pprof, PROFILE_SAMPLE_TYPE, "cpu", "nanoseconds");
		/* pprof shows the last type by default. */
		if (pprof->has_waits)
			put_type(pprof, PROFILE_SAMPLE_TYPE, "wall", "nanoseconds");
		put_type(pprof, PROFILE_PERIOD_TYPE, pprof->has_waits ? "wall" : "cpu",
			 "nanoseconds");
		put_number(&pprof->profile, PROFILE_PERIOD, totals->period * NSEC_PER_USEC);
	}
	if (totals->wall_start)
		put_number(&pprof->profile, PROFILE_TIME, totals->wall_start +
			   MAX(totals->start, totals->covered) - totals->start);
	put_number(&pprof->profile, PROFILE_DURATION, totals->duration);
	for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		put_number(&pprof->profile, PROFILE_COMMENT, string(pprof, line));
	free(text);
}

static u64 raw_string(struct pprof *pprof, const char *raw)
{
	char *text = printable(raw);
	u64 index = string(pprof, text);

	free(text);
	return index;
}

/* Only these get addresses. The kernel's would give away where it is loaded. */
static bool is_in_file(const struct function *function)
{
	const struct frame *frame = function->frame;

	return frame && frame->object->key.type == OBJECT_FILE && frame->offset != OFFSET_UNKNOWN;
}

static bool is_in_program(const struct function *function)
{
	const char *name = basename(function->file);
	const char *suffix = strstr(name, ".so");

	return is_in_file(function) && *function->file != '[' &&
	       !(suffix && (!suffix[3] || suffix[3] == '.'));
}

/* pprof takes the first mapping for the main binary. It is the program with the most time. */
static const struct function *main_program(const struct profile *profile)
{
	const struct function *best = NULL;
	struct arena arena = {};
	const struct call *call;
	struct map times = {};
	u32 depth, inside = 0;
	u64 most = 0, *time;

	for_each_call(call, depth, &profile->tree) {
		uintptr_t file = (uintptr_t)call->function->file;

		/* A stack counts once, at its outermost frame in a program. */
		if (inside && depth > inside)
			continue;
		inside = is_in_program(call->function) ? depth : 0;
		if (!inside)
			continue;
		time = map_get(&times, file, 0) ?: arena_alloc(&arena, sizeof(*time));
		map_set(&times, file, 0, time);
		*time += call->total[AFTER];
		if (*time > most) {
			most = *time;
			best = call->function;
		}
	}
	map_free(&times);
	arena_free(&arena);
	return best;
}

/*
 * One mapping stands for all processes. The main binary is where it was linked, since
 * Go's own pprof knows no other address; files that can move are put out of its way.
 */
static u64 mapping_start(const struct pprof *pprof, const struct function *function)
{
	const struct frame *frame = function->frame;
	const struct object *object = frame->object;
	const struct image *image = frame_image(frame);
	bool is_main = pprof->program && pprof->program->file == function->file;
	u64 addr;

	if (image && (is_main || image->header.e_type == ET_EXEC) &&
	    image_address(image, &object->key, frame->offset, &addr))
		return addr - (frame->offset - object->key.start);
	if (!image && object->address)
		return object->address;
	return ANY_ADDRESS + ((u64)object->id << 32) + object->key.start;
}

/* pprof has to find the file, so it gets the path under a sysroot if that is where it is. */
static const char *mapping_path(const struct frame *frame)
{
	const struct image *image = frame_image(frame);
	const char *traced = frame->object->key.path;

	return image && !strcmp(basename(image->path), basename(traced)) ? image->path : traced;
}

static u64 mapping(struct pprof *pprof, const struct function *function)
{
	const struct object *object = is_in_file(function) ? function->frame->object : NULL;
	bool new;
	u64 id = number_key(&pprof->mappings, (uintptr_t)object, (uintptr_t)function->file, &new);
	struct message *message = &pprof->outer;

	if (!new)
		return id;
	put_number(message, MAPPING_ID, id);
	if (object) {
		u64 start = mapping_start(pprof, function);

		put_number(message, MAPPING_START, start);
		put_number(message, MAPPING_LIMIT, start + object->key.size);
		put_number(message, MAPPING_OFFSET, object->key.start);
		put_number(message, MAPPING_FILE, raw_string(pprof, mapping_path(function->frame)));
		put_number(message, MAPPING_BUILD_ID, raw_string(pprof, object->key.build_id));
	} else {
		put_number(message, MAPPING_FILE, string(pprof, function->file));
	}
	/* Otherwise pprof looks for the file, to name the frames again. */
	put_number(message, MAPPING_HAS_FUNCTIONS, true);
	finish_field(pprof, PROFILE_MAPPING);
	return id;
}

static u64 function_id(struct pprof *pprof, const char *symbol, const char *source)
{
	u64 name = string(pprof, symbol), file = raw_string(pprof, source);
	bool new;
	u64 id = number_key(&pprof->functions, name, file, &new);

	if (new) {
		put_number(&pprof->outer, FUNCTION_ID, id);
		put_number(&pprof->outer, FUNCTION_NAME, name);
		put_number(&pprof->outer, FUNCTION_SOURCE, file);
		finish_field(pprof, PROFILE_FUNCTION);
	}
	return id;
}

/* Each of the profile's functions is one address. pprof's IDs count from 1. */
static void put_location(struct pprof *pprof, const struct function *function)
{
	const struct frame *frame = function->frame;
	u64 mapping_id = *function->file ? mapping(pprof, function) : 0;
	u32 line = 0;
	const char *source = frame ? frame_source(frame, &line) : NULL;
	u64 id = function_id(pprof, function->symbol, source ?: "");

	put_number(&pprof->outer, LOCATION_ID, function->id + 1);
	put_number(&pprof->outer, LOCATION_MAPPING, mapping_id);
	if (is_in_file(function))
		put_number(&pprof->outer, LOCATION_ADDRESS, mapping_start(pprof, function) +
			   frame_place(frame) - frame->object->key.start);
	put_number(&pprof->inner, LINE_FUNCTION, id);
	put_number(&pprof->inner, LINE_NUMBER, line);
	put_message(&pprof->outer, LOCATION_LINE, &pprof->inner);
	finish_field(pprof, PROFILE_LOCATION);
}

static __printf(3, 4) void put_label(struct pprof *pprof, const char *key, const char *fmt, ...)
{
	char *raw, *text;
	va_list args;

	va_start(args, fmt);
	raw = xvasprintf(fmt, args);
	va_end(args);
	text = printable(raw);
	if (*text) {
		put_number(&pprof->inner, LABEL_KEY, string(pprof, key));
		put_number(&pprof->inner, LABEL_TEXT, string(pprof, text));
		put_message(&pprof->outer, SAMPLE_LABEL, &pprof->inner);
	}
	free(text);
	free(raw);
}

static void put_sample(struct pprof *pprof, const struct call *call, u64 count)
{
	u64 nsec = call->self[AFTER] * NSEC_PER_USEC;
	const struct call *outermost = call;
	const struct thread *thread;

	/* The thread is a label, as is usual in pprof, unless the stack has nothing else. */
	for (const struct call *up = call; up->function; up = up->caller) {
		if (up->function->kind != FUNCTION_THREAD || up == call)
			put_varint(&pprof->inner, up->function->id + 1);
		outermost = up;
	}
	put_message(&pprof->outer, SAMPLE_LOCATION, &pprof->inner);
	put_number(&pprof->outer, SAMPLE_VALUE, count);
	if (pprof->has_times)
		put_number(&pprof->outer, SAMPLE_VALUE, call_is_wait(call) ? 0 : nsec);
	if (pprof->has_times && pprof->has_waits)
		put_number(&pprof->outer, SAMPLE_VALUE, nsec);

	thread = outermost->function->thread;
	put_label(pprof, "host", "%s", pprof->host);
	put_label(pprof, "process", "%s",
		  groups_owner(&pprof->processes, outermost->function)->process);
	put_label(pprof, "thread", "%s", outermost->function->name);
	put_label(pprof, "pid", "%d", thread->pid);
	put_label(pprof, "tid", "%d", thread->tid);
	put_label(pprof, "cgroup", "%s", thread->cgroup);
	if (pprof->has_waits)
		put_label(pprof, "state", "%s", state_name(call->function->state));
	finish_field(pprof, PROFILE_SAMPLE);
}

int write_pprof(FILE *out, struct profile *profile)
{
	const struct totals *totals = profile->totals[AFTER];
	struct pprof pprof = {
		.out = out, .host = totals->host ?: "", .has_times = totals->period,
		.has_waits = totals_have_waits(totals),
	};
	const struct call *call;
	u64 usec = 0, count;
	u32 depth;

	if (deflateInit2(&pprof.zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_HEADER,
			 MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		return fail("out of memory");

	tree_sort(&profile->tree, BY_NAME);
	groups_init(&pprof.processes, profile, GROUP_PROCESS);
	put_header(&pprof, profile);
	pprof.program = main_program(profile);
	if (pprof.program)
		mapping(&pprof, pprof.program);
	for (u32 id = 0; id < profile->nr_functions; id++)
		put_location(&pprof, profile->functions[id]);
	for_each_call(call, depth, &profile->tree) {
		if (!call_ends_stack(call))
			continue;
		/* Where periods differ, what rounding leaves of one stack goes to the next. */
		count = profile_periods(profile, usec + call->self[AFTER]) -
			profile_periods(profile, usec);
		usec += call->self[AFTER];
		put_sample(&pprof, call, count);
	}
	compress_profile(&pprof, Z_FINISH);

	deflateEnd(&pprof.zlib);
	free(pprof.profile.bytes);
	free(pprof.outer.bytes);
	free(pprof.inner.bytes);
	strings_free(&pprof.strings);
	map_free(&pprof.indexes);
	map_free(&pprof.mappings);
	map_free(&pprof.functions);
	groups_free(&pprof.processes);
	return 0;
}
