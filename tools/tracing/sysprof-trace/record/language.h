/* SPDX-License-Identifier: GPL-2.0 */
/* All that the recorder needs to know of one language's interpreters. */
#ifndef SYSPROF_TRACE_LANGUAGE_H
#define SYSPROF_TRACE_LANGUAGE_H

#include <stdio.h>

#include "resolve/image.h"

/**
 * struct language - a language
 * @name: in lower case
 * @first_tag: the tags of its lists are from here to %TAGS_PER_LANGUAGE later
 * @may_be: a quick test of a mapped file's name, before it is opened
 * @describe: if @image is an interpreter whose frames can be followed, writes what
 *	sysprof_lists takes after "file=", sets @loop to the address of the function that
 *	runs them, and returns true. An address in a list is one of @image less @base.
 * @read_function: writes the pairs that follow the digest in a line for scripts_take(), of
 *	the code object at @code in @memory. Returns its digest, or 0.
 */
struct language {
	const char	*name;
	u32		first_tag;
	bool		(*may_be)(const char *file_name);
	bool		(*describe)(struct image *image, u64 base, FILE *out, u64 *loop);
	u64		(*read_function)(u32 tag, int memory, u64 code, FILE *out);
};

#define TAGS_PER_LANGUAGE	100

extern const struct language cpython;

/* The tracer's digest, as Documentation/trace/sysprof-format.rst defines it. */
static inline u64 digest_word(u64 digest, u64 word)
{
	digest = (digest ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return digest ^ digest >> 32;
}

static inline u64 digest_text(const u8 *bytes, size_t size, size_t most)
{
	u64 digest = size;

	for (size_t at = (size - MIN(size, most)) / 8 * 8; at < size; at += 8) {
		u64 word = 0;

		memcpy(&word, bytes + at, MIN(size - at, sizeof(word)));
		digest = digest_word(digest, word);
	}
	return digest;
}

#endif /* SYSPROF_TRACE_LANGUAGE_H */
