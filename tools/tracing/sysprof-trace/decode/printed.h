/* SPDX-License-Identifier: GPL-2.0 */
/* The tracer's entries as text. */
#ifndef SYSPROF_TRACE_PRINTED_H
#define SYSPROF_TRACE_PRINTED_H

#include "decode/classic.h"
#include "decode/fields.h"
#include "decode/prefix.h"

#define HEX_DIGITS	"0123456789abcdef"
#define LOWER_CASE	"abcdefghijklmnopqrstuvwxyz"

/**
 * struct printed - a parser of entries
 * @trace: where they go
 * @classic: the classic samples that are not yet whole; the caller ends it
 * @strings: the resolver's
 * @prefix: of the entry to be taken; set by the caller
 * @raw: an entry was printed under the raw option
 */
struct printed {
	struct trace		*trace;
	struct classic		classic;
	struct strings		*strings;
	struct prefix		prefix;
	bool			raw;

	/* private: */
	struct fields		fields;
	struct tick		tick;
	const struct frame	*named[MAX_TICK_DEPTH];
	const char		*comm;		/* of the latest prefix */
};

/* Takes what follows the prefix. If that is incomplete, returns false and counts nothing. */
bool printed_take(struct printed *text, const char *body);

#endif /* SYSPROF_TRACE_PRINTED_H */
