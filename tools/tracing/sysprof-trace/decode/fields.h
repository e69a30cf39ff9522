/* SPDX-License-Identifier: GPL-2.0 */
/* The name=value pairs of the tracer's text, which captures' metadata uses too. */
#ifndef SYSPROF_TRACE_FIELDS_H
#define SYSPROF_TRACE_FIELDS_H

#include <stdio.h>

#include "model/sample.h"
#include "util/table.h"

#define MAX_FIELDS	24

/* @bad is set by asking for a field that is missing or malformed. */
struct fields {
	struct field {
		const char	*name;
		const char	*value;
		size_t		name_len;
		size_t		len;
	}		list[MAX_FIELDS];
	unsigned int	nr;
	bool		bad;
};

/* Returns false unless all of @text is pairs. A value may be followed by a [list]. */
bool fields_parse(struct fields *fields, const char *text);

const struct field *field_find(const struct fields *fields, const char *name);
const struct field *field_get(struct fields *fields, const char *name);
bool field_is(const struct field *field, const char *value);
u64 field_dec(struct fields *fields, const char *name);
u64 field_hex(struct fields *fields, const char *name);
const char *field_string(struct fields *fields, const char *name, struct strings *strings);
void get_counts(struct fields *fields, struct cpu_counts *counts);
/* %MODE_CPU if no mode is given. */
enum mode get_mode(struct fields *fields);

/* The totals that a capture stores: those that its samples and its CPUs' counts do not give. */
void get_totals(struct fields *fields, struct totals *totals, struct strings *strings);
void put_totals(FILE *out, const struct totals *totals);

/* A wait in a capture: its state, weight and period, and why its walks ended. */
void get_wait(struct fields *fields, struct sample *sample);
void put_wait(FILE *out, const struct sample *sample);

/* Writes " name=" and @text in quotes. */
void put_string(FILE *out, const char *name, const char *text);

/* Each reads at least one digit and moves past the last, or returns false. */
bool take_dec(const char **at, u64 *value);
bool take_hex(const char **at, u64 *value);

#endif /* SYSPROF_TRACE_FIELDS_H */
