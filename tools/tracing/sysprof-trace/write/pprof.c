// SPDX-License-Identifier: GPL-2.0
/*
 * pprof's gzipped profile.proto. A message's fields may come in any order, so
 * each string is written when it is first used, and nothing is held back.
 */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "write/totals.h"
#include "write/write.h"

/* The numbers of the fields in each message. */
enum {
	PROFILE_SAMPLE_TYPE = 1, PROFILE_SAMPLE, PROFILE_MAPPING, PROFILE_LOCATION,
	PROFILE_FUNCTION, PROFILE_STRING,
	PROFILE_DURATION = 10, PROFILE_PERIOD_TYPE, PROFILE_PERIOD, PROFILE_COMMENT,
};

enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SOURCE = 4 };
enum { WIRE_NUMBER = 0, WIRE_BYTES = 2 };

#define GZIP_HEADER	16
#define MAX_VARINT	10
#define FLUSH_SIZE	(64 << 10)

struct message {
	u8	*bytes;
	size_t	len;
	size_t	room;
};

struct pprof {
	FILE		*out;
	z_stream	zlib;
	struct message	profile;
	struct message	outer;		/* a field of @profile, being made */
	struct message	inner;		/* a field of @outer */
	struct strings	strings;
	struct map	indexes;	/* of the strings written */
	struct map	mappings;	/* IDs, by the index of the file's name */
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
static u64 number_key(struct map *map, u64 key, bool *new)
{
	uintptr_t number = (uintptr_t)map_get(map, key, 0);

	*new = !number;
	if (*new) {
		number = map->used + 1;
		map_set(map, key, 0, (void *)number);
	}
	return number;
}

static u64 string(struct pprof *pprof, const char *text)
{
	bool new;
	u64 number = number_key(&pprof->indexes, (uintptr_t)intern(&pprof->strings, text), &new);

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
	if (totals->period) {
		put_type(pprof, PROFILE_SAMPLE_TYPE, "cpu", "nanoseconds");
		put_type(pprof, PROFILE_PERIOD_TYPE, "cpu", "nanoseconds");
		put_number(&pprof->profile, PROFILE_PERIOD, totals->period * NSEC_PER_USEC);
	}
	put_number(&pprof->profile, PROFILE_DURATION, totals->duration);
	for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		put_number(&pprof->profile, PROFILE_COMMENT, string(pprof, line));
	free(text);
}

static u64 mapping(struct pprof *pprof, const char *file)
{
	u64 name = string(pprof, file);
	bool new;
	u64 id = number_key(&pprof->mappings, name, &new);

	if (new) {
		put_number(&pprof->outer, MAPPING_ID, id);
		put_number(&pprof->outer, MAPPING_FILE, name);
		/* Otherwise pprof looks for the file, to name the frames again. */
		put_number(&pprof->outer, MAPPING_HAS_FUNCTIONS, true);
		finish_field(pprof, PROFILE_MAPPING);
	}
	return id;
}

/* A function has one location, with the same ID. Those count from 1. */
static void put_function(struct pprof *pprof, const struct function *function)
{
	u64 id = function->id + 1;
	u64 mapping_id = *function->file ? mapping(pprof, function->file) : 0;

	put_number(&pprof->outer, FUNCTION_ID, id);
	put_number(&pprof->outer, FUNCTION_NAME, string(pprof, function->symbol));
	put_number(&pprof->outer, FUNCTION_SOURCE, string(pprof, function->source));
	finish_field(pprof, PROFILE_FUNCTION);

	put_number(&pprof->outer, LOCATION_ID, id);
	put_number(&pprof->outer, LOCATION_MAPPING, mapping_id);
	put_number(&pprof->inner, LINE_FUNCTION, id);
	put_number(&pprof->inner, LINE_NUMBER, function->line);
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

static void put_sample(struct pprof *pprof, const struct call *call, u64 count, u32 period)
{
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
	if (period)
		put_number(&pprof->outer, SAMPLE_VALUE, call->self[AFTER] * NSEC_PER_USEC);

	thread = outermost->function->thread;
	put_label(pprof, "thread", "%s", outermost->function->name);
	put_label(pprof, "pid", "%d", thread->pid);
	put_label(pprof, "tid", "%d", thread->tid);
	put_label(pprof, "cgroup", "%s", thread->cgroup);
	finish_field(pprof, PROFILE_SAMPLE);
}

int write_pprof(FILE *out, const struct profile *profile)
{
	struct pprof pprof = { .out = out };
	const struct call *call;
	u32 depth;

	if (deflateInit2(&pprof.zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_HEADER,
			 MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		return fail("out of memory");

	put_header(&pprof, profile);
	for (u32 id = 0; id < profile->nr_functions; id++)
		put_function(&pprof, profile->functions[id]);
	for_each_call(call, depth, &profile->tree) {
		if (call_ends_stack(call))
			put_sample(&pprof, call, profile_periods(profile, call->self[AFTER]),
				   profile->totals[AFTER]->period);
	}
	compress_profile(&pprof, Z_FINISH);

	deflateEnd(&pprof.zlib);
	free(pprof.profile.bytes);
	free(pprof.outer.bytes);
	free(pprof.inner.bytes);
	strings_free(&pprof.strings);
	map_free(&pprof.indexes);
	map_free(&pprof.mappings);
	return 0;
}
