// SPDX-License-Identifier: GPL-2.0
/*
 * CPython on 64-bit machines. Its structures keep their layout within a minor version,
 * except for those of the runtime and of an interpreter. From 3.13 on, the file itself says
 * where those have their lists.
 */
#include <iconv.h>
#include <stdlib.h>
#include <unistd.h>

#include "decode/fields.h"
#include "decode/packed.h"
#include "record/language.h"
#include "resolve/parts.h"

#define FIRST_TAG	300

/* In any object, in one of variable size, and in a string or bytes. */
enum { OBJECT_TYPE = 8, OBJECT_LENGTH = 16, STRING_STATE = 32, BYTES_DATA = 32 };
/* In a code object. The first traceable instruction is noted this far before the code. */
enum { CODE_FILE = 112, CODE_NAME = 128, CODE_LINES = 136, READY_BEFORE_CODE = 16 };
/* In _Py_DebugOffsets, with which the runtime begins. */
enum { DEBUG_FREE_THREADED = 16, DEBUG_HEAD = 40, DEBUG_NEXT = 64, DEBUG_THREADS = 72 };
enum { THREAD_NEXT = 8, FRAME_POSITION = 56 };

/* A string's state has the size of a character, and two flags. */
#define STATE_UNIT(unit)	((unit) << 2)
#define STATE_COMPACT		0x20
#define STATE_ASCII		0x40
#define STATE_MASK		(STATE_UNIT(7) | STATE_COMPACT | STATE_ASCII)

#define CODE_UNIT	2
/* pthread_self() is the thread pointer, or on arm64 a structure's length below it. */
#define THREAD_SLACK	4096
/* The bytes that go into a digest, and those that are read at all. */
#define DIGESTED_NAME	256
#define DIGESTED_LINES	64
#define MAX_NAME	4096
#define MAX_LINES	(1 << 20)

static const struct version {
	u32	minor;
	u32	head, next_interpreter, first_thread;
	u32	thread_id, top;
	int	top_inner;
	u32	caller, code, mark, mark_value;
	u32	first_line, bytecode;
	u32	ascii_data, wide_data;
} versions[] = {
	{
		.minor = 11, .head = 40, .first_thread = 16, .thread_id = 152, .top = 56,
		.top_inner = 8, .caller = 48, .code = 32, .mark = 68, .mark_value = 1,
		.first_line = 72, .bytecode = 184, .ascii_data = 48, .wide_data = 72,
	}, {
		.minor = 12, .head = 40, .first_thread = 72, .thread_id = 136, .top = 56,
		.caller = 8, .mark = 70, .mark_value = 3,
		.first_line = 68, .bytecode = 192, .ascii_data = 40, .wide_data = 56,
	}, {
		.minor = 13, .thread_id = 152, .top = 72, .top_inner = -1,
		.caller = 8, .mark = 70, .mark_value = 3,
		.first_line = 68, .bytecode = 200, .ascii_data = 40, .wide_data = 56,
	}, {
		.minor = 14, .thread_id = 152, .top = 72, .top_inner = -1,
		.caller = 8, .mark = 74, .mark_value = 3,
		.first_line = 68, .bytecode = 208, .ascii_data = 40, .wide_data = 56,
	},
};

static const struct string_form {
	u8		state;
	u8		unit;
	const char	*encoding;
} forms[] = {
	{ STATE_COMPACT | STATE_UNIT(1) | STATE_ASCII, 1, "ISO-8859-1" },
	{ STATE_COMPACT | STATE_UNIT(1), 1, "ISO-8859-1" },
	{ STATE_COMPACT | STATE_UNIT(2), 2, "UCS-2LE" },
	{ STATE_COMPACT | STATE_UNIT(4), 4, "UCS-4LE" },
};

static const struct version *find_version(u32 minor)
{
	for (size_t i = 0; i < ARRAY_SIZE(versions); i++) {
		if (versions[i].minor == minor)
			return &versions[i];
	}
	return NULL;
}

static u32 data_of(const struct version *version, const struct string_form *form)
{
	return form->state & STATE_ASCII ? version->ascii_data : version->wide_data;
}

static bool may_be_python(const char *file_name)
{
	/* The names of extension modules have ".cpython-". */
	return starts_with(file_name, "python") || starts_with(file_name, "libpython") ||
	       starts_with(file_name, "platform-python");
}

/* A word of the file's initial data, or 0. */
static u64 initial_word(const struct image *image, u64 addr)
{
	const u8 *bytes = addr ? image_bytes(image, addr, sizeof(u64)) : NULL;

	return bytes ? get_number(bytes, sizeof(u64), false) : 0;
}

static bool read_version(struct image *image, u64 runtime, struct version *version)
{
	u64 number = initial_word(image, image_export(image, "Py_Version"));
	const struct version *known = number >> 24 == 3 ? find_version(number >> 16 & 0xff) : NULL;
	const char *why = NULL;

	if (!known || image->header.e_ident[EI_CLASS] != ELFCLASS64)
		why = "is not a 64-bit CPython 3.11 to 3.14";
	else if (!known->head && initial_word(image, runtime + DEBUG_FREE_THREADED))
		why = "is a free-threaded build";
	if (why) {
		warning("%s %s, so its stacks have only native frames", image->path, why);
		return false;
	}
	*version = *known;
	if (!known->head) {
		version->head = initial_word(image, runtime + DEBUG_HEAD);
		version->next_interpreter = initial_word(image, runtime + DEBUG_NEXT);
		version->first_thread = initial_word(image, runtime + DEBUG_THREADS);
	}
	return true;
}

static void describe_string(const struct version *version, u32 pointer, FILE *out)
{
	for (const struct string_form *form = forms; form < forms + ARRAY_SIZE(forms); form++)
		fprintf(out, " text=%u:%u:%u:%u:%u:%u:%u:%u", pointer, STRING_STATE, STATE_MASK,
			form->state, OBJECT_LENGTH, form->unit, data_of(version, form),
			DIGESTED_NAME);
}

static bool describe_python(struct image *image, u64 base, FILE *out, u64 *loop)
{
	u64 runtime = image_export(image, "_PyRuntime");
	struct version version;

	*loop = image_export(image, "_PyEval_EvalFrameDefault");
	/* A program that only starts libpython has none of its own. */
	if (!(*loop ?: image_export(image, "PyEval_EvalFrameEx")) ||
	    !read_version(image, runtime, &version))
		return false;
	fprintf(out, " tag=%u root=%" PRIx64 " groups=%u:%u threads=%u:%u:%u top=%u:%d",
		FIRST_TAG + version.minor, runtime + version.head - base, version.next_interpreter,
		version.first_thread, THREAD_NEXT, version.thread_id, THREAD_SLACK, version.top,
		version.top_inner);
	fprintf(out, " frame=%u:%u:%u mark=%u:%u type=%u:%" PRIx64 " number=%u", version.caller,
		version.code, FRAME_POSITION, version.mark, version.mark_value, OBJECT_TYPE,
		image_export(image, "PyCode_Type") - base, version.first_line);
	describe_string(&version, CODE_NAME, out);
	describe_string(&version, CODE_FILE, out);
	fprintf(out, " text=%u:0:0:0:%u:1:%u:%u", CODE_LINES, OBJECT_LENGTH, BYTES_DATA,
		DIGESTED_LINES);
	return true;
}

/* A code object that is being read. It may have been freed, so nothing in it is trusted. */
struct code {
	const struct version	*version;
	int			memory;
	u8			head[256];
	u64			digest;
};

static u64 number_at(const u8 *bytes, size_t offset, size_t size)
{
	return get_number(bytes + offset, size, false);
}

static bool read_memory(const struct code *code, u64 addr, void *buf, size_t size)
{
	return pread(code->memory, buf, size, addr) == (ssize_t)size;
}

/* Writes a string of the code object as UTF-8, less any characters that are not Unicode's. */
static bool put_text(struct code *code, u32 pointer, const char *name, FILE *out)
{
	u64 string = number_at(code->head, pointer, sizeof(u64));
	char head[STRING_STATE + 1], raw[MAX_NAME], text[2 * MAX_NAME + 1], *from = raw, *to = text;
	const struct string_form *form = forms;
	size_t size, room = sizeof(text) - 1;
	iconv_t converter;

	if (!read_memory(code, string, head, sizeof(head)))
		return false;
	while ((head[STRING_STATE] & STATE_MASK) != form->state) {
		if (++form == forms + ARRAY_SIZE(forms))
			return false;
	}
	size = number_at((u8 *)head, OBJECT_LENGTH, sizeof(u64)) * form->unit;
	if (size > sizeof(raw) ||
	    !read_memory(code, string + data_of(code->version, form), raw, size))
		return false;
	code->digest = digest_word(code->digest, digest_text((u8 *)raw, size, DIGESTED_NAME));

	converter = iconv_open("UTF-8//IGNORE", form->encoding);
	iconv(converter, &from, &size, &to, &room);
	iconv_close(converter);
	*to = '\0';
	put_string(out, name, text);
	return true;
}

/* Six bits at a time, the lowest first, and then the sign in the lowest bit. */
static int take_signed(const u8 **at, const u8 *end)
{
	u32 value = 0;

	for (unsigned int shift = 0; *at < end && shift < 32; shift += 6) {
		value |= (**at & 63U) << shift;
		if (!(*(*at)++ & 64))
			break;
	}
	return value & 1 ? -(int)(value >> 1) : (int)(value >> 1);
}

/* An entry begins at each byte whose top bit is set, and covers 1 to 8 units of code. */
static void put_line_table(const struct code *code, const u8 *at, const u8 *end, FILE *out)
{
	enum { ONE_LINE = 10, NO_COLUMNS = 13, LONG_FORM = 14 };
	u32 line = number_at(code->head, code->version->first_line, 4), last = line;
	u32 position = code->version->bytecode;

	fprintf(out, " lines=\"0:%u,", line);
	while (at < end) {
		u8 head = *at++, kind = head >> 3 & 15;

		if (!(head & 128))
			continue;
		if (kind == NO_COLUMNS || kind == LONG_FORM)
			line += take_signed(&at, end);
		else if (kind >= ONE_LINE && kind < NO_COLUMNS)
			line += kind - ONE_LINE;
		if (line != last)
			fprintf(out, "%u:%u,", position, line);
		last = line;
		position += ((head & 7) + 1) * CODE_UNIT;
	}
	fputc('"', out);
}

static bool put_lines(struct code *code, FILE *out)
{
	u64 table = number_at(code->head, CODE_LINES, sizeof(u64)), size;
	bool is_read;
	u8 *bytes;

	if (!read_memory(code, table + OBJECT_LENGTH, &size, sizeof(size)) || size > MAX_LINES)
		return false;
	bytes = xmalloc(size + 1);
	is_read = read_memory(code, table + BYTES_DATA, bytes, size);
	if (is_read) {
		code->digest = digest_word(code->digest, digest_text(bytes, size, DIGESTED_LINES));
		put_line_table(code, bytes, bytes + size, out);
	}
	free(bytes);
	return is_read;
}

static u64 read_python_function(u32 tag, int memory, u64 addr, FILE *out)
{
	struct code code = { .version = find_version(tag - FIRST_TAG), .memory = memory };
	u32 bytecode = code.version ? code.version->bytecode : 0;

	if (!bytecode || !read_memory(&code, addr, code.head, bytecode))
		return 0;
	code.digest = number_at(code.head, code.version->first_line, 4);
	/* Before 3.13, a frame points to the instruction that has been run last. */
	fprintf(out, " begin=%u ready=%u end=%u", bytecode - CODE_UNIT,
		bytecode + CODE_UNIT * (u32)number_at(code.head, bytecode - READY_BEFORE_CODE, 4),
		bytecode + CODE_UNIT * (u32)(number_at(code.head, OBJECT_LENGTH, 4) + 1));
	if (!put_text(&code, CODE_NAME, "name", out) || !put_text(&code, CODE_FILE, "file", out) ||
	    !put_lines(&code, out))
		return 0;
	return code.digest | 1;
}

const struct language cpython = {
	.name		= "python",
	.first_tag	= FIRST_TAG,
	.may_be		= may_be_python,
	.describe	= describe_python,
	.read_function	= read_python_function,
};
