// SPDX-License-Identifier: GPL-2.0
/*
 * Reads Go's pclntab, as Go 1.18 and later write it. The runtime needs the table
 * for its collector, so stripping leaves it in, and it is exact at each instruction.
 * Go's src/runtime/symtab.go defines the layouts.
 */
#include <linux/kernel.h>
#include <linux/string.h>

#include "pclntab.h"

#define MAGIC_1_18		0xfffffff0
#define MAGIC_1_20		0xfffffff1

#define NOTE_GO_BUILD_ID	4
#define BUILD_INFO		"\xff Go buildinf:"

/* The words of the header that follow its first eight bytes. */
enum {
	HEADER_NR_FUNCS,
	HEADER_NAMES = 3,
	HEADER_VALUES = 6,
	HEADER_FUNCS,
	HEADER_WORDS
};

/* The words of the runtime's moduledata, which begins with the header's address. */
enum {
	MODULE_NAMES = 1,
	MODULE_TEXT = 22,
};

/* No header, with its padding, is longer. The names follow it. */
#define MAX_HEADER_SIZE		128

/* The offsets in a function's entry. Go 1.20 put four more bytes before the ID. */
#define FUNC_NAME		4
#define FUNC_SIZES		16
#define FUNC_ID_1_18		36
#define FUNC_ID_1_20		40

/* The sorted index has a pair for each function, and then the end of the last. */
struct func_ref {
	u32	start;
	u32	entry;
};

/* Go's linker marks a program in two ways. The note can be turned off. */
static bool is_go_program(struct sysprof_elf *elf, unsigned long bias)
{
	struct sysprof_code *code = elf->code;
	struct sysprof_elf_segment segment;
	char mark[sizeof(BUILD_INFO) - 1];
	unsigned int i;
	u64 offset;

	for (i = 0; sysprof_elf_segment(elf, i, &segment); i++) {
		if (segment.type == PT_LOAD && segment.flags & PF_W &&
		    segment.size >= sizeof(mark) &&
		    !code->read(code, bias + segment.addr, mark, sizeof(mark)) &&
		    !memcmp(mark, BUILD_INFO, sizeof(mark)))
			return true;
	}
	return sysprof_elf_note(elf, "Go", NOTE_GO_BUILD_ID, &offset);
}

static unsigned long word_at(struct sysprof_cursor *c, const struct sysprof_tables *tables,
			     unsigned long words, unsigned int index)
{
	sysprof_seek(c, words + index * c->ptr_size, tables->end);
	return sysprof_get_word(c);
}

/* Sets @tables->go, if @module is the moduledata and @header the table that it begins with. */
static bool open_module(struct sysprof_code *code, struct sysprof_tables *tables,
			unsigned long bias, unsigned long module, unsigned long header)
{
	unsigned long words, nr_funcs;
	struct sysprof_pclntab go;
	struct sysprof_cursor c;
	u32 magic;

	sysprof_cursor_init(&c, code, tables->ptr_size);
	sysprof_seek(&c, header, tables->end);
	magic = sysprof_get_u32(&c);
	if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || sysprof_get_u16(&c))
		return false;
	go.id_offset = magic == MAGIC_1_18 ? FUNC_ID_1_18 : FUNC_ID_1_20;
	go.quantum = sysprof_get_u8(&c);
	if (!go.quantum || sysprof_get_u8(&c) != tables->ptr_size)
		return false;

	words = c.pos;
	nr_funcs = word_at(&c, tables, words, HEADER_NR_FUNCS);
	go.names = header + word_at(&c, tables, words, HEADER_NAMES);
	go.values = header + word_at(&c, tables, words, HEADER_VALUES);
	go.funcs = header + word_at(&c, tables, words, HEADER_FUNCS);
	go.text = bias + word_at(&c, tables, module, MODULE_TEXT);
	if (go.names != bias + word_at(&c, tables, module, MODULE_NAMES) ||
	    nr_funcs >= S32_MAX / sizeof(struct func_ref))
		return false;

	go.nr_funcs = nr_funcs;
	sysprof_seek(&c, go.funcs + nr_funcs * sizeof(struct func_ref), tables->end);
	go.text_size = sysprof_get_u32(&c);
	if (!c.stop)
		tables->go = go;
	return !c.stop;
}

/* A read of what is not loaded would fail, and count against the file. */
static bool is_loaded(struct sysprof_elf *elf, unsigned long addr)
{
	struct sysprof_elf_segment segment;
	unsigned int i;

	for (i = 0; sysprof_spend(elf->code, 1) && sysprof_elf_segment(elf, i, &segment); i++) {
		if (segment.type == PT_LOAD && addr - segment.addr < segment.size)
			return true;
	}
	return false;
}

static bool search_segment(struct sysprof_elf *elf, struct sysprof_tables *tables,
			   unsigned long bias, const struct sysprof_elf_segment *segment)
{
	unsigned long start = bias + segment->addr, header = 0, names;
	struct sysprof_code *code = elf->code;
	struct sysprof_cursor c;

	sysprof_cursor_init(&c, code, tables->ptr_size);
	sysprof_seek(&c, ALIGN(start, c.ptr_size), start + segment->size);
	for (; !c.stop; header = names) {
		names = sysprof_get_word(&c);
		if (names - header > HEADER_WORDS * c.ptr_size &&
		    names - header <= MAX_HEADER_SIZE && header && is_loaded(elf, header) &&
		    open_module(code, tables, bias, c.pos - 2 * c.ptr_size, bias + header))
			return true;
	}
	return false;
}

/**
 * sysprof_pclntab_open - find a Go program's table
 * @tables: with its end and pointer size set
 * @elf: the file
 * @bias: what loading added to the file's addresses
 *
 * Section headers are no help: routers' programs have none, and a C linker merges
 * the table into other data. So this looks for the runtime's own pointers to it.
 *
 * Context: Process. May sleep.
 */
void sysprof_pclntab_open(struct sysprof_tables *tables, struct sysprof_elf *elf,
			  unsigned long bias)
{
	struct sysprof_elf_segment segment;
	unsigned int i;

	if (!is_go_program(elf, bias))
		return;
	for (i = 0; sysprof_elf_segment(elf, i, &segment); i++) {
		if (segment.type == PT_LOAD && segment.flags & PF_W &&
		    search_segment(elf, tables, bias, &segment))
			return;
	}
}

/* Reads the entry at @index, which is less than the number of functions. */
void sysprof_pclntab_func(struct sysprof_cursor *c, const struct sysprof_tables *tables, u32 index,
			  struct sysprof_go_func *func)
{
	const struct sysprof_pclntab *go = &tables->go;
	unsigned long entry;

	func->index = index;
	sysprof_seek(c, go->funcs + index * sizeof(struct func_ref), tables->end);
	func->start = go->text + sysprof_get_u32(c);
	entry = go->funcs + sysprof_get_u32(c);
	func->end = go->text + sysprof_get_u32(c);

	sysprof_seek(c, entry + FUNC_NAME, tables->end);
	func->name = sysprof_get_u32(c);
	sysprof_seek(c, entry + FUNC_SIZES, tables->end);
	func->sizes = sysprof_get_u32(c);
	sysprof_seek(c, entry + go->id_offset, tables->end);
	func->special = sysprof_get_u8(c);
	func->flags = sysprof_get_u8(c);
}

/* Reads the entry for @pc, which lies in the table's text. */
void sysprof_pclntab_find(struct sysprof_cursor *c, const struct sysprof_tables *tables,
			  unsigned long pc, struct sysprof_go_func *func)
{
	const struct sysprof_pclntab *go = &tables->go;
	struct sysprof_code *code = c->window.code;
	u32 low = 0, high = go->nr_funcs, start;

	while (high - low > 1 && !c->stop) {
		u32 mid = low + (high - low) / 2;

		if (!sysprof_spend(code, 1))
			sysprof_fail(c, SYSPROF_BUDGET);
		else if (code->read(code, go->funcs + mid * sizeof(struct func_ref), &start,
				    sizeof(start)))
			sysprof_fail(c, SYSPROF_UNREADABLE);
		else if (start <= pc - go->text)
			low = mid;
		else
			high = mid;
	}
	sysprof_pclntab_func(c, tables, low, func);
}

/* Gives as much of the name as fits in @size bytes, with a terminator. */
void sysprof_pclntab_name(struct sysprof_cursor *c, const struct sysprof_tables *tables,
			  const struct sysprof_go_func *func, char *name, size_t size)
{
	size_t i;

	sysprof_seek(c, tables->go.names + func->name, tables->end);
	for (i = 0; i < size - 1; i++) {
		name[i] = sysprof_get_u8(c);
		if (!name[i])
			break;
	}
	name[i] = '\0';
}

/**
 * sysprof_pclntab_frame - look up how far a function has lowered the stack pointer
 * @c: the cursor
 * @tables: the file's
 * @func: the function
 * @pc: an address in it
 * @size: the result, in bytes
 * @span: set to the addresses for which that holds
 *
 * The sizes are a list of runs, each with a change of size and a length.
 *
 * Return: False if the list does not reach @pc, which is then in padding.
 */
bool sysprof_pclntab_frame(struct sysprof_cursor *c, const struct sysprof_tables *tables,
			   const struct sysprof_go_func *func, unsigned long pc, s32 *size,
			   struct sysprof_span *span)
{
	unsigned long at = func->start;
	u32 value = U32_MAX, change;
	u64 len;

	if (!func->sizes || pc < func->start || pc >= func->end)
		return false;
	sysprof_seek(c, tables->go.values + func->sizes, tables->end);
	for (;; at += len) {
		change = sysprof_get_uleb(c);
		if (c->stop || (!change && at != func->start))
			return false;
		/* The sign is in the lowest bit. */
		value += change & 1 ? ~(change >> 1) : change >> 1;
		len = (u64)(u32)sysprof_get_uleb(c) * tables->go.quantum;
		if (len > pc - at)
			break;
	}
	*size = value;
	span->first = at;
	span->last = at + min_t(u64, len, func->end - at) - 1;
	return true;
}
