// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the entry of .eh_frame that covers an address.
 *
 * The section is a list of records: an FDE for each function, and CIEs with
 * what several FDEs share. Linkers add a sorted index, .eh_frame_hdr, to all
 * but static programs, for which one is made here. The Linux Standard Base
 * describes both sections.
 */
#include <linux/kernel.h>
#include <linux/sort.h>

#include "eh_frame.h"

#define EH_HDR_VERSION	1

/* A search table is copied if it has no more entries than this, and memory is plentiful. */
#define MAX_COPIED	65536
/* Otherwise, one of two pages or more has this many of them kept at hand. */
#define LONG_TABLE	1024
#define NR_SAMPLED	64
/* The usual CIEs are sought among this many records. */
#define FIRST_RECORDS	64

/* How an address is encoded: a format in the low bits, and what it counts from. */
enum {
	DW_EH_PE_absptr		= 0x00,
	DW_EH_PE_uleb128	= 0x01,
	DW_EH_PE_udata2		= 0x02,
	DW_EH_PE_udata4		= 0x03,
	DW_EH_PE_udata8		= 0x04,
	DW_EH_PE_sleb128	= 0x09,
	DW_EH_PE_sdata2		= 0x0a,
	DW_EH_PE_sdata4		= 0x0b,
	DW_EH_PE_sdata8		= 0x0c,
	DW_EH_PE_FORMAT		= 0x0f,
	DW_EH_PE_pcrel		= 0x10,
	DW_EH_PE_datarel	= 0x30,
};

/* Toolchains give code addresses as absolute or relative to the field. */
unsigned long sysprof_eh_address(struct sysprof_cursor *c, u8 encoding)
{
	unsigned long base = encoding & DW_EH_PE_pcrel ? c->pos : 0;

	switch (encoding & ~DW_EH_PE_pcrel) {
	case DW_EH_PE_sdata4:
		return base + (s32)sysprof_get_u32(c);
	case DW_EH_PE_udata4:
		return base + sysprof_get_u32(c);
	case DW_EH_PE_absptr:
		return base + sysprof_get_word(c);
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return base + sysprof_get_u64(c);
	case DW_EH_PE_udata2:
		return base + sysprof_get_u16(c);
	case DW_EH_PE_sdata2:
		return base + (s16)sysprof_get_u16(c);
	case DW_EH_PE_uleb128:
		return base + sysprof_get_uleb(c);
	case DW_EH_PE_sleb128:
		return base + sysprof_get_sleb(c);
	}
	sysprof_fail(c, SYSPROF_NO_RULE);
	return 0;
}

/* Confines the cursor to the record at @addr. False for the list's terminator. */
static bool enter_record(struct sysprof_cursor *c, unsigned long addr, unsigned long limit)
{
	u32 len;

	sysprof_seek(c, addr, limit);
	len = sysprof_get_u32(c);
	/* This also refuses 64-bit records, which no toolchain writes here. */
	if (len > c->end - c->pos || len == U32_MAX)
		sysprof_fail(c, SYSPROF_NO_RULE);
	else
		c->end = c->pos + len;
	return len && !c->stop;
}

static void read_augmentation(struct sysprof_cursor *c, struct sysprof_cie *cie, const char *letter)
{
	u64 len = sysprof_get_uleb(c);
	unsigned long data = c->pos;

	for (; *letter; letter++) {
		switch (*letter) {
		case 'R':
			cie->encoding = sysprof_get_u8(c);
			break;
		case 'S':
			cie->signal = true;
			break;
		case 'B':	/* arm64's second key for signatures, and its tagged frames */
		case 'G':
			break;
		case 'L':	/* This and the next are for exceptions. */
			sysprof_get_u8(c);
			break;
		case 'P':
			sysprof_eh_address(c, sysprof_get_u8(c) & DW_EH_PE_FORMAT);
			break;
		default:
			sysprof_fail(c, SYSPROF_NO_RULE);
		}
	}
	sysprof_seek(c, data, c->end);
	sysprof_skip(c, len);
}

static void read_cie(struct sysprof_cursor *c, unsigned long addr, unsigned long limit,
		     struct sysprof_cie *cie)
{
	char letters[sizeof("zPLRSBG")];
	u64 code_align, ra_column;
	unsigned int i, version;
	s64 data_align;

	enter_record(c, addr, limit);
	if (sysprof_get_u32(c))
		sysprof_fail(c, SYSPROF_NO_RULE);
	version = sysprof_get_u8(c);
	for (i = 0; i < sizeof(letters); i++) {
		letters[i] = sysprof_get_u8(c);
		if (!letters[i])
			break;
	}
	code_align = sysprof_get_uleb(c);
	data_align = sysprof_get_sleb(c);
	ra_column = version == 1 ? sysprof_get_u8(c) : sysprof_get_uleb(c);

	*cie = (struct sysprof_cie) {
		.addr		= addr,
		.code_align	= code_align,
		.data_align	= data_align,
		.ra_column	= ra_column,
		.encoding	= DW_EH_PE_absptr,
		.augmented	= letters[0],
	};
	if ((version != 1 && version != 3) || i == sizeof(letters) ||
	    (letters[0] && letters[0] != 'z') || cie->code_align != code_align ||
	    cie->data_align != data_align || cie->ra_column != ra_column)
		sysprof_fail(c, SYSPROF_NO_RULE);
	else if (cie->augmented)
		read_augmentation(c, cie, letters + 1);
	cie->insns = c->pos;
	cie->end = c->end;
	for (i = 0; i < sizeof(cie->copy) && c->pos < c->end; i++)
		cie->copy[i] = sysprof_get_u8(c);
}

/* Sets @fde->cie. Returns false if that has moved the cursor. */
static bool find_cie(struct sysprof_cursor *c, const struct sysprof_tables *tables,
		     unsigned long addr, struct sysprof_fde *fde)
{
	const struct sysprof_cie *usual = tables->eh_frame.cies;

	for (unsigned int i = 0; addr && i < SYSPROF_USUAL_CIES; i++) {
		fde->cie = &usual[i];
		if (addr == usual[i].addr)
			return true;
	}
	fde->cie = &fde->own;
	if (addr && addr == fde->own.addr)
		return true;
	read_cie(c, addr, tables->end, &fde->own);
	return false;
}

/*
 * Reads the record at @addr, and its CIE unless that is at hand. A CIE
 * comes out as an entry of size 0. False at the terminator and on failure.
 */
static bool read_fde(struct sysprof_cursor *c, const struct sysprof_tables *tables,
		     unsigned long addr, struct sysprof_fde *fde)
{
	unsigned long fields;
	u32 back;

	if (!enter_record(c, addr, tables->end))
		return false;
	fde->end = c->end;
	fde->start = 0;
	fde->size = 0;
	back = sysprof_get_u32(c);
	if (!back)
		return !c->stop;

	fields = c->pos;
	if (!find_cie(c, tables, fields - sizeof(back) - back, fde))
		sysprof_seek(c, fields, fde->end);
	fde->start = sysprof_eh_address(c, fde->cie->encoding);
	fde->size = sysprof_eh_address(c, fde->cie->encoding & DW_EH_PE_FORMAT);
	if (fde->cie->augmented)
		sysprof_skip(c, sysprof_get_uleb(c));
	fde->insns = c->pos;
	if (fde->start + fde->size < fde->start)
		sysprof_fail(c, SYSPROF_NO_RULE);
	return !c->stop;
}

static bool covers(const struct sysprof_fde *fde, unsigned long addr)
{
	return addr - fde->start < fde->size;
}

/* Entry @nr of the file's own search table. */
static bool read_ref(struct sysprof_cursor *c, const struct sysprof_eh_frame *eh, u32 nr,
		     struct sysprof_fde_ref *ref)
{
	struct sysprof_code *code = c->window.code;

	if (!sysprof_spend(code, 1))
		sysprof_fail(c, SYSPROF_BUDGET);
	else if (code->read(code, eh->table + nr * sizeof(*ref), ref, sizeof(*ref)))
		sysprof_fail(c, SYSPROF_UNREADABLE);
	return !c->stop;
}

/* How many entries of the index begin at or before @addr. */
static u32 search_index(const struct sysprof_eh_frame *eh, unsigned long addr)
{
	u32 low = 0, high = DIV_ROUND_UP(eh->count, eh->stride);

	while (low < high) {
		u32 mid = low + (high - low) / 2;

		if (eh->base + eh->index[mid].start <= addr)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

static bool find_sorted(struct sysprof_cursor *c, const struct sysprof_tables *tables,
			unsigned long addr, struct sysprof_fde *fde)
{
	const struct sysprof_eh_frame *eh = &tables->eh_frame;
	struct sysprof_fde_ref probe = {}, best = {};
	u32 low = 0, high = eh->count;

	if (eh->index) {
		u32 nr = search_index(eh, addr);

		if (!nr)
			return false;
		best = eh->index[nr - 1];
		low = (nr - 1) * eh->stride + 1;
		high = low + min(eh->stride - 1, eh->count - low);
	}
	while (low < high) {
		u32 mid = low + (high - low) / 2;

		if (!read_ref(c, eh, mid, &probe))
			return false;
		if (eh->base + probe.start <= addr) {
			best = probe;
			low = mid + 1;
		} else {
			high = mid;
		}
	}
	if (!low)
		return false;

	/* An index that disagrees with the entry is damaged, and proves no gap. */
	if (!read_fde(c, tables, eh->base + best.fde, fde) ||
	    fde->start != eh->base + best.start)
		sysprof_fail(c, SYSPROF_NO_RULE);
	return !c->stop && covers(fde, addr);
}

/* For when there was no memory for an index. */
static bool find_unsorted(struct sysprof_cursor *c, const struct sysprof_tables *tables,
			  unsigned long addr, struct sysprof_fde *fde)
{
	const struct sysprof_eh_frame *eh = &tables->eh_frame;
	unsigned long pos;

	for (pos = eh->base; pos - eh->base < eh->size; pos = fde->end) {
		if (!read_fde(c, tables, pos, fde))
			return false;
		if (covers(fde, addr))
			return true;
	}
	return false;
}

/* False if there is no entry for @addr, or if the cursor has failed. */
bool sysprof_eh_find(struct sysprof_cursor *c, const struct sysprof_tables *tables,
		     unsigned long addr, struct sysprof_fde *fde)
{
	fde->own.addr = 0;
	if (tables->eh_frame.table || tables->eh_frame.index)
		return find_sorted(c, tables, addr, fde);
	return find_unsorted(c, tables, addr, fde);
}

static u32 count_records(struct sysprof_cursor *c, const struct sysprof_tables *tables)
{
	const struct sysprof_eh_frame *eh = &tables->eh_frame;
	unsigned long pos = eh->base;
	u32 count = 0;

	for (; pos - eh->base < eh->size && enter_record(c, pos, tables->end); pos = c->end)
		count++;
	return count;
}

static int compare_refs(const void *left, const void *right)
{
	const struct sysprof_fde_ref *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

/* Makes the search table that the linker did not. Without it, searches are only slower. */
static void make_index(struct sysprof_cursor *c, struct sysprof_tables *tables)
{
	struct sysprof_eh_frame *eh = &tables->eh_frame;
	u32 room = count_records(c, tables), count = 0;
	struct sysprof_fde_ref *index;
	unsigned long pos = eh->base;
	struct sysprof_fde fde = {};

	if (c->stop || !room)
		return;
	index = c->window.code->alloc(c->window.code, (size_t)room * sizeof(*index), false);
	if (!index)
		return;

	/* The section may have changed since its records were counted. */
	for (; room && pos - eh->base < eh->size; room--, pos = fde.end) {
		long start;

		if (!read_fde(c, tables, pos, &fde))
			return;
		start = fde.start - eh->base;
		if (fde.size && start == (s32)start)
			index[count++] = (struct sysprof_fde_ref){ start, pos - eh->base };
	}
	sort(index, count, sizeof(*index), compare_refs, NULL);
	eh->index = index;
	eh->count = count;
	eh->stride = 1;
}

/* Copies a few entries of a long search table, so that a search reads only a page or two. */
static void sample_table(struct sysprof_cursor *c, struct sysprof_eh_frame *eh)
{
	u32 stride = DIV_ROUND_UP(eh->count, NR_SAMPLED), i;
	struct sysprof_code *code = c->window.code;
	struct sysprof_fde_ref *index;

	if (eh->count < LONG_TABLE)
		return;
	index = code->alloc(code, NR_SAMPLED * sizeof(*index), false);
	if (!index)
		return;
	for (i = 0; i * stride < eh->count; i++) {
		if (!read_ref(c, eh, i * stride, &index[i]))
			return;
	}
	eh->index = index;
	eh->stride = stride;
}

/* A search in a copy needs no page of the file but the entry's own. */
static void copy_table(struct sysprof_cursor *c, struct sysprof_eh_frame *eh)
{
	size_t size = eh->count * sizeof(struct sysprof_fde_ref);
	struct sysprof_code *code = c->window.code;
	struct sysprof_fde_ref *index = NULL;

	if (eh->count && eh->count <= MAX_COPIED)
		index = code->alloc(code, size, true);
	if (!index) {
		sample_table(c, eh);
	} else if (!code->read(code, eh->table, index, size)) {
		eh->index = index;
		eh->stride = 1;
	}
}

/* Trouble here is met again by the entries that it concerns. */
static void keep_usual_cies(struct sysprof_code *code, struct sysprof_tables *tables,
			    unsigned long pos)
{
	unsigned int left = FIRST_RECORDS, nr = 0;
	struct sysprof_cursor c;
	struct sysprof_cie cie;

	sysprof_cursor_init(&c, code, tables->ptr_size);
	for (; left-- && nr < SYSPROF_USUAL_CIES && enter_record(&c, pos, tables->end);
	     pos = c.end) {
		if (sysprof_get_u32(&c))
			continue;
		read_cie(&c, pos, tables->end, &cie);
		if (!c.stop)
			tables->eh_frame.cies[nr++] = cie;
	}
}

static bool open_section(struct sysprof_cursor *c, struct sysprof_tables *tables,
			 unsigned long start, u64 size)
{
	/* The limit also keeps the size of an index from overflowing. */
	if (start < c->window.code->image || start > tables->end || size > tables->end - start ||
	    size > S32_MAX)
		return false;
	tables->eh_frame.base = start;
	tables->eh_frame.size = size;
	keep_usual_cies(c->window.code, tables, start);
	if (c->window.code->alloc)
		make_index(c, tables);
	return true;
}

static bool open_hdr(struct sysprof_cursor *c, struct sysprof_tables *tables, unsigned long hdr)
{
	u8 section_encoding, count_encoding, table_encoding;
	unsigned long section, count;

	sysprof_seek(c, hdr, tables->end);
	if (sysprof_get_u8(c) != EH_HDR_VERSION)
		return false;
	section_encoding = sysprof_get_u8(c);
	count_encoding = sysprof_get_u8(c);
	table_encoding = sysprof_get_u8(c);
	section = sysprof_eh_address(c, section_encoding);
	if (c->stop)
		return false;

	/* A linker leaves the search table out if it could not parse some input. */
	if (table_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
		return open_section(c, tables, section, tables->end - section);

	count = sysprof_eh_address(c, count_encoding);
	if (c->stop ||
	    count > min_t(u64, (c->end - c->pos) / sizeof(struct sysprof_fde_ref), S32_MAX))
		return false;
	tables->eh_frame.base = hdr;
	tables->eh_frame.table = c->pos;
	tables->eh_frame.count = count;
	if (c->window.code->alloc)
		copy_table(c, &tables->eh_frame);
	keep_usual_cies(c->window.code, tables, section);
	return true;
}

/**
 * sysprof_eh_open - find a file's .eh_frame, if it has one
 * @tables: with its end and pointer size set
 * @elf: the file
 * @bias: what loading added to the file's addresses
 * @hdr: the address that .eh_frame_hdr was linked for, or 0. Without it, only
 *	the section headers say where .eh_frame is.
 *
 * Context: Process. May sleep.
 * Return: False if the tables are damaged.
 */
bool sysprof_eh_open(struct sysprof_tables *tables, struct sysprof_elf *elf, unsigned long bias,
		     unsigned long hdr)
{
	struct sysprof_cursor c;
	u64 start, size;

	sysprof_cursor_init(&c, elf->code, tables->ptr_size);
	if (hdr)
		return open_hdr(&c, tables, bias + hdr);
	if (sysprof_elf_section(elf, ".eh_frame", &start, &size))
		return open_section(&c, tables, bias + start, size);
	return true;
}
