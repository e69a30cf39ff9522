// SPDX-License-Identifier: GPL-2.0
/* Reads and writes name=value pairs. */
#include <stdlib.h>

#include "decode/fields.h"

static int hex_digit(char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

bool take_hex(const char **at, u64 *value)
{
	const char *start = *at, *next = start;
	u64 sum = 0;

	for (int digit; (digit = hex_digit(*next)) >= 0; next++)
		sum = sum << 4 | digit;
	*at = next;
	*value = sum;
	return next > start && next - start <= 16;
}

bool take_dec(const char **at, u64 *value)
{
	const char *start = *at;

	for (*value = 0; **at >= '0' && **at <= '9'; ++*at) {
		if (__builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, **at - '0', value))
			return false;
	}
	return *at > start;
}

static const char *value_end(const char *value)
{
	const char *end;

	if (*value == '"') {
		end = strchr(value + 1, '"');
	} else {
		end = strchrnul(value, ' ');
		if (!starts_with(end, " ["))
			return end;
		end = strchr(end, ']');
	}
	return end ? end + 1 : NULL;
}

bool fields_parse(struct fields *fields, const char *text)
{
	fields->nr = 0;
	fields->bad = false;
	while (*text == ' ' && fields->nr < MAX_FIELDS) {
		struct field *field = &fields->list[fields->nr++];

		field->name = ++text;
		while ((*text >= 'a' && *text <= 'z') || *text == '_' || hex_digit(*text) >= 0)
			text++;
		if (*text != '=')
			return false;
		field->name_len = text - field->name;
		field->value = text + 1;
		text = value_end(field->value);
		if (!text)
			return false;
		field->len = text - field->value;
	}
	return !*text;
}

const struct field *field_find(const struct fields *fields, const char *name)
{
	size_t len = strlen(name);

	for (const struct field *field = fields->list; field < fields->list + fields->nr; field++) {
		if (field->name_len == len && !memcmp(field->name, name, len))
			return field;
	}
	return NULL;
}

const struct field *field_get(struct fields *fields, const char *name)
{
	static const struct field missing = { .value = "" };
	const struct field *field = field_find(fields, name);

	fields->bad |= !field;
	return field ?: &missing;
}

bool field_is(const struct field *field, const char *value)
{
	return field->len == strlen(value) && !memcmp(field->value, value, field->len);
}

static u64 field_number(struct fields *fields, const char *name,
			bool (*take)(const char **at, u64 *value))
{
	const struct field *field = field_get(fields, name);
	const char *at = field->value;
	u64 value;

	fields->bad |= !take(&at, &value) || at != field->value + field->len;
	return value;
}

u64 field_dec(struct fields *fields, const char *name)
{
	return field_number(fields, name, take_dec);
}

u64 field_hex(struct fields *fields, const char *name)
{
	return field_number(fields, name, take_hex);
}

const char *field_string(struct fields *fields, const char *name, struct strings *strings)
{
	const struct field *field = field_get(fields, name);
	const char *from = field->value, *result;
	char *text, *to;

	if (*from != '"')
		return intern_bytes(strings, from, field->len);
	text = xmalloc(field->len);
	for (to = text, from++; *from != '"'; to++, from++) {
		*to = *from;
		if (*from == '\\' && from[1] == 'x' && hex_digit(from[2]) >= 0 &&
		    hex_digit(from[3]) >= 0) {
			*to = hex_digit(from[2]) << 4 | hex_digit(from[3]);
			from += 3;
		}
	}
	*to = '\0';
	result = intern(strings, text);
	free(text);
	return result;
}

void get_counts(struct fields *fields, struct cpu_counts *counts)
{
	*counts = (struct cpu_counts){
		.samples	= field_dec(fields, "samples"),
		.softirq	= field_dec(fields, "softirq"),
		.idle		= field_dec(fields, "idle"),
		.filtered	= field_dec(fields, "filtered"),
		.missed		= field_dec(fields, "missed"),
		.throttled	= field_dec(fields, "throttled"),
		.lost		= field_dec(fields, "lost"),
	};
}

enum mode get_mode(struct fields *fields)
{
	const struct field *field = field_find(fields, "mode");

	for (enum mode mode = MODE_CPU; field && mode < NR_MODES; mode++) {
		if (field_is(field, mode_name(mode)))
			return mode;
	}
	fields->bad |= !!field;
	return MODE_CPU;
}

static u64 optional_dec(struct fields *fields, const char *name)
{
	return field_find(fields, name) ? field_dec(fields, name) : 0;
}

void get_totals(struct fields *fields, struct totals *totals, struct strings *strings)
{
	totals->start = field_dec(fields, "start");
	totals->end = field_dec(fields, "end");
	totals->duration = field_dec(fields, "duration");
	totals->period = field_dec(fields, "period");
	totals->lost = field_dec(fields, "lost");
	totals->throttled = field_dec(fields, "throttled");
	totals->torn = field_dec(fields, "torn");
	totals->covered = optional_dec(fields, "covered");
	totals->overwritten = optional_dec(fields, "overwritten");
	totals->older = optional_dec(fields, "older");
	totals->missing = optional_dec(fields, "missing");
	totals->mode = get_mode(fields);
	totals->waits_lost = optional_dec(fields, "waits_lost");
	totals->wall_start = optional_dec(fields, "wall_start");
	totals->host = field_find(fields, "host") ? field_string(fields, "host", strings) : NULL;
}

void put_totals(FILE *out, const struct totals *totals)
{
	fprintf(out, " start=%" PRIu64 " end=%" PRIu64 " duration=%" PRIu64 " period=%u",
		totals->start, totals->end, totals->duration, totals->period);
	fprintf(out, " lost=%" PRIu64 " throttled=%" PRIu64 " torn=%" PRIu64, totals->lost,
		totals->throttled, totals->torn);
	fprintf(out, " covered=%" PRIu64 " overwritten=%" PRIu64 " older=%" PRIu64
		" missing=%" PRIu64, totals->covered, totals->overwritten, totals->older,
		totals->missing);
	if (totals->mode != MODE_CPU)
		fprintf(out, " mode=%s waits_lost=%" PRIu64, mode_name(totals->mode),
			totals->waits_lost);
	if (totals->wall_start)
		fprintf(out, " wall_start=%" PRIu64, totals->wall_start);
	if (totals->host)
		put_string(out, "host", totals->host);
}

static enum stop optional_stop(struct fields *fields, const char *name)
{
	const struct field *field = field_find(fields, name);

	return field ? stop_named(field->value, field->len) : STOP_NONE;
}

void get_wait(struct fields *fields, struct sample *sample)
{
	u64 state = field_dec(fields, "state"), weight = field_dec(fields, "weight");
	u64 period = field_dec(fields, "period");

	fields->bad |= state == STATE_RUNNING || state >= NR_STATES || !is_weight(weight) ||
		       !period || period > UINT32_MAX;
	sample->state = state;
	sample->weight = weight;
	sample->period = period;
	sample->kernel_stop = optional_stop(fields, "kernel");
	sample->user_stop = optional_stop(fields, "user");
}

void put_wait(FILE *out, const struct sample *sample)
{
	fprintf(out, " state=%u weight=%u period=%u", sample->state, sample->weight,
		sample->period);
	if (sample_truncated(sample))
		fprintf(out, " kernel=%s user=%s", stop_name(sample->kernel_stop),
			stop_name(sample->user_stop));
}

void put_string(FILE *out, const char *name, const char *text)
{
	fprintf(out, " %s=\"", name);
	for (; *text; text++) {
		if (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
			putc_unlocked(*text, out);
		else
			fprintf(out, "\\x%02x", (u8)*text);
	}
	fputc('"', out);
}
