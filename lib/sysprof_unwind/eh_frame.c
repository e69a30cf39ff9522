// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the entry of .eh_frame that covers an address.
 *
 * The section is a list of records: an FDE for each function, and CIEs with
 * what several FDEs share. Linkers add a sorted index, .eh_frame_hdr, to all
 * but static programs. The Linux Standard Base describes both.
 */
#include <linux/kernel.h>

#include "../../arch/x86/kernel/sysprof/finder.h"

#define EH_HDR_VERSION	1

/* An entry of the search table; both count from .eh_frame_hdr. */
struct eh_index {
	s32 start;
	s32 fde;
};

/* Confines the cursor to the record at @addr. False for the list's terminator. */
static bool enter_record(struct eh_cursor *c, unsigned long addr, unsigned long limit)
{
	u32 len;

	eh_seek(c, addr, limit);
	len = eh_u32(c);
	/* This also refuses 64-bit records, which no toolchain writes here. */
	if (len > c->end - c->pos || len == U32_MAX)
		eh_fail(c, SYSPROF_NO_RULE);
	else
		c->end = c->pos + len;
	return len && !c->stop;
}

static void read_augmentation(struct eh_cursor *c, struct eh_cie *cie, const char *letter)
{
	u64 len = eh_uleb(c);
	unsigned long data = c->pos;

	for (; *letter; letter++) {
		switch (*letter) {
		case 'R':
			cie->encoding = eh_u8(c);
			break;
		case 'S':
			cie->signal = true;
			break;
		case 'L':	/* This and the next are for exceptions. */
			eh_u8(c);
			break;
		case 'P':
			eh_address(c, eh_u8(c) & DW_EH_PE_FORMAT);
			break;
		default:
			eh_fail(c, SYSPROF_NO_RULE);
		}
	}
	eh_seek(c, data, c->end);
	eh_skip(c, len);
}

static void read_cie(struct eh_cursor *c, unsigned long addr, unsigned long limit,
		     struct eh_cie *cie)
{
	char letters[sizeof("zPLRS")];
	u64 code_align, ra_column;
	unsigned int i, version;
	s64 data_align;

	enter_record(c, addr, limit);
	if (eh_u32(c))
		eh_fail(c, SYSPROF_NO_RULE);
	version = eh_u8(c);
	for (i = 0; i < sizeof(letters); i++) {
		letters[i] = eh_u8(c);
		if (!letters[i])
			break;
	}
	code_align = eh_uleb(c);
	data_align = eh_sleb(c);
	ra_column = version == 1 ? eh_u8(c) : eh_uleb(c);

	*cie = (struct eh_cie) {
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
		eh_fail(c, SYSPROF_NO_RULE);
	else if (cie->augmented)
		read_augmentation(c, cie, letters + 1);
	cie->insns = c->pos;
	cie->end = c->end;
}

/*
 * Reads the record at @addr, and its CIE unless @fde holds that already. A CIE
 * comes out as an entry of size 0. False at the terminator and on failure.
 */
static bool read_fde(struct eh_cursor *c, unsigned long addr, unsigned long limit,
		     struct eh_fde *fde)
{
	unsigned long cie, fields;
	u32 back;

	if (!enter_record(c, addr, limit))
		return false;
	fde->end = c->end;
	fde->start = 0;
	fde->size = 0;
	back = eh_u32(c);
	if (!back)
		return !c->stop;

	fields = c->pos;
	cie = fields - sizeof(back) - back;
	if (!cie || cie != fde->cie.addr) {
		read_cie(c, cie, limit, &fde->cie);
		eh_seek(c, fields, fde->end);
	}
	fde->start = eh_address(c, fde->cie.encoding);
	fde->size = eh_address(c, fde->cie.encoding & DW_EH_PE_FORMAT);
	if (fde->cie.augmented)
		eh_skip(c, eh_uleb(c));
	fde->insns = c->pos;
	if (fde->start + fde->size < fde->start)
		eh_fail(c, SYSPROF_NO_RULE);
	return !c->stop;
}

static bool covers(const struct eh_fde *fde, unsigned long addr)
{
	return addr - fde->start < fde->size;
}

static bool find_sorted(struct eh_cursor *c, const struct sysprof_tables *tables,
			unsigned long addr, struct eh_fde *fde)
{
	unsigned long hdr = tables->sorted.hdr;
	u32 low = 0, high = tables->sorted.count;
	struct eh_index probe, best = {};

	while (low < high) {
		u32 mid = low + (high - low) / 2;

		if (!sysprof_spend(c->code, 1)) {
			eh_fail(c, SYSPROF_BUDGET);
			return false;
		}
		if (c->code->read(c->code, tables->sorted.table + mid * sizeof(probe),
				  &probe, sizeof(probe))) {
			eh_fail(c, SYSPROF_UNREADABLE);
			return false;
		}
		if (hdr + probe.start <= addr) {
			best = probe;
			low = mid + 1;
		} else {
			high = mid;
		}
	}
	if (!low)
		return false;

	/* An index that disagrees with the entry is damaged, and proves no gap. */
	if (!read_fde(c, hdr + best.fde, tables->end, fde) || fde->start != hdr + best.start)
		eh_fail(c, SYSPROF_NO_RULE);
	return !c->stop && covers(fde, addr);
}

static bool find_unsorted(struct eh_cursor *c, const struct sysprof_tables *tables,
			  unsigned long addr, struct eh_fde *fde)
{
	unsigned long pos = tables->unsorted.start, stop;
	unsigned int i;

	for (i = 0; i < SYSPROF_X86_PARTS; i++, pos = stop) {
		stop = tables->unsorted.start + tables->unsorted.stop[i];
		if (addr - c->code->image >= tables->unsorted.reach[i])
			continue;
		for (; pos < stop; pos = fde->end) {
			if (!read_fde(c, pos, tables->end, fde))
				return false;
			if (covers(fde, addr))
				return true;
		}
	}
	return false;
}

/* False if there is no entry for @addr, or if the cursor has failed. */
bool eh_find(struct eh_cursor *c, const struct sysprof_tables *tables,
	     unsigned long addr, struct eh_fde *fde)
{
	fde->cie.addr = 0;
	if (tables->kind == SYSPROF_X86_SORTED)
		return find_sorted(c, tables, addr, fde);
	return tables->kind == SYSPROF_X86_UNSORTED && find_unsorted(c, tables, addr, fde);
}

/*
 * Entries are in link order, which is nearly the order of their code, so one
 * pass now lets each later search start close to its goal.
 */
void eh_open_section(struct eh_cursor *c, struct sysprof_tables *tables,
		     unsigned long start, u64 size)
{
	unsigned long image = c->code->image, pos = start;
	struct eh_fde fde = {};
	unsigned int i;
	u32 share;

	if (start < image || start > tables->end || size > tables->end - start || size > U32_MAX) {
		eh_fail(c, SYSPROF_NO_RULE);
		return;
	}
	tables->kind = SYSPROF_X86_UNSORTED;
	tables->unsorted.start = start;
	share = (u32)size / SYSPROF_X86_PARTS + 1;

	for (i = 0; i < SYSPROF_X86_PARTS; i++) {
		u64 stop = min_t(u64, size, (u64)share * (i + 1));
		u32 reach = 0;

		while (pos - start < stop) {
			if (!read_fde(c, pos, tables->end, &fde)) {
				/* What could not be read now is left to each search. */
				if (c->stop)
					reach = U32_MAX;
				pos = start + size;
				break;
			}
			if (fde.size && fde.start >= image && fde.start + fde.size - image > reach)
				reach = min_t(u64, fde.start + fde.size - image, U32_MAX);
			pos = fde.end;
		}
		tables->unsorted.stop[i] = min_t(u64, pos - start, size);
		tables->unsorted.reach[i] = reach;
	}
	c->stop = SYSPROF_OK;
}

void eh_open_hdr(struct eh_cursor *c, struct sysprof_tables *tables, unsigned long hdr)
{
	u8 section_encoding, count_encoding, table_encoding;
	unsigned long section, count;

	eh_seek(c, hdr, tables->end);
	if (eh_u8(c) != EH_HDR_VERSION)
		eh_fail(c, SYSPROF_NO_RULE);
	section_encoding = eh_u8(c);
	count_encoding = eh_u8(c);
	table_encoding = eh_u8(c);
	section = eh_address(c, section_encoding);
	if (c->stop)
		return;

	/* A linker leaves the search table out if it could not parse some input. */
	if (table_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4)) {
		eh_open_section(c, tables, section, tables->end - section);
		return;
	}

	count = eh_address(c, count_encoding);
	if (count > min_t(u64, (c->end - c->pos) / sizeof(struct eh_index), U32_MAX))
		eh_fail(c, SYSPROF_NO_RULE);
	tables->kind = SYSPROF_X86_SORTED;
	tables->sorted.hdr = hdr;
	tables->sorted.table = c->pos;
	tables->sorted.count = count;
}
