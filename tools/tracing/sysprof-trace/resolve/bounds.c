// SPDX-License-Identifier: GPL-2.0
/*
 * The bounds of functions that have no symbol, so that their samples group
 * together: from .eh_frame_hdr, or on MIPS, which has none, from the code.
 */
#include <dwarf.h>

#include "resolve/bounds.h"

#define EH_HDR_SIZE	12
#define EH_SDATA4_PC	(DW_EH_PE_pcrel | DW_EH_PE_sdata4)
#define EH_SDATA4_DATA	(DW_EH_PE_datarel | DW_EH_PE_sdata4)

#define EF_MIPS_MIPS16		0x04000000
#define EF_MIPS_MICROMIPS	0x02000000

#define MIPS_LUI_GP	0x3c1c
#define MIPS_ADDU_GP_T9	0x0399e021
#define MIPS_BAL	0x0411
#define MIPS_B		0x1000
#define MIPS_JR_RA	0x03e00008
#define MIPS_JR_T9	0x03200008

enum { OP_REGIMM = 1, OP_J, OP_JAL, OP_BEQ, OP_BGTZ = 7, OP_COP1 = 17, COP1_BC = 8 };

static void find_search_table(struct image *image, u64 hdr)
{
	const u8 *bytes = image_bytes(image, hdr, EH_HDR_SIZE);
	size_t count;

	if (!bytes || bytes[0] != 1 || bytes[1] != EH_SDATA4_PC || bytes[2] != DW_EH_PE_udata4 ||
	    bytes[3] != EH_SDATA4_DATA)
		return;
	count = image_word(image, bytes, 2);
	image->frames.base = hdr;
	image->frames.table = image_bytes(image, hdr + EH_HDR_SIZE, count * 2 * sizeof(u32));
	image->frames.nr = image->frames.table ? count : 0;
}

/* The table has two for each function: its start and its entry. */
static u64 table_address(const struct image *image, size_t index)
{
	return image->frames.base + (int32_t)image_word(image, image->frames.table, index);
}

static bool search_frames(const struct image *image, u64 addr, struct symbol *function)
{
	size_t low = 0, high = image->frames.nr;
	const void *fde;
	u64 start, entry;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table_address(image, 2 * middle) <= addr)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return false;
	start = table_address(image, 2 * low - 2);
	entry = table_address(image, 2 * low - 1);
	/* Length, CIE, start, size; the start shows whether the usual encoding is used. */
	fde = image_bytes(image, entry, 4 * sizeof(u32));
	if (!fde || entry + 2 * sizeof(u32) + (int32_t)image_word(image, fde, 2) != start)
		return false;
	*function = (struct symbol){ .start = start, .end = start + image_word(image, fde, 3) };
	return addr < function->end;
}

static u64 branch_target(u64 addr, u32 insn)
{
	return addr + 4 + (int16_t)insn * 4;
}

static bool is_branch(u32 insn)
{
	unsigned int op = insn >> 26;

	return (op == OP_REGIMM && insn >> 16 != MIPS_BAL) || (op >= OP_BEQ && op <= OP_BGTZ) ||
	       (op == OP_COP1 && (insn >> 21 & 31) == COP1_BC);
}

/* A function ends at a jump that no branch before it leads past. */
static void trim_mips_function(const struct image *image, struct symbol *function)
{
	u64 reach = function->start;
	const void *insns;

	for (u64 addr = reach; addr < function->end; addr += 4) {
		u32 insn;

		insns = image_bytes(image, addr, 4);
		if (!insns) {
			function->end = addr;
			return;
		}
		insn = image_word(image, insns, 0);
		if (is_branch(insn) && branch_target(addr, insn) < function->end)
			reach = MAX(reach, branch_target(addr, insn));
		if (addr >= reach && (insn == MIPS_JR_RA || insn == MIPS_JR_T9 ||
				      insn >> 16 == MIPS_B || insn >> 26 == OP_J))
			function->end = MIN(function->end, addr + 8);
	}
}

/* A function begins where it is called, and where it works out gp from its own address. */
static void add_mips_starts(struct image *image, const GElf_Phdr *code)
{
	const void *insns = image_bytes(image, code->p_vaddr, code->p_filesz);
	size_t nr = insns ? code->p_filesz / 4 : 0;

	for (size_t i = 0; i + 2 < nr; i++) {
		u64 addr = code->p_vaddr + 4 * i, start;
		u32 insn = image_word(image, insns, i);

		if (insn >> 16 == MIPS_LUI_GP && image_word(image, insns, i + 2) == MIPS_ADDU_GP_T9)
			start = addr;
		else if (insn >> 16 == MIPS_BAL && (int16_t)insn != 1)
			start = branch_target(addr, insn);
		else if (insn >> 26 == OP_JAL && image->header.e_type == ET_EXEC)
			start = (addr & ~UINT64_C(0xfffffff)) | (insn << 2 & 0xfffffff);
		else
			continue;
		if (start - code->p_vaddr < code->p_filesz)
			symtab_add(&image->bounds, (struct symbol){ .start = start });
	}
}

static void find_bounds(struct image *image)
{
	/* Compressed code does not look like this, though data in it might. */
	bool scan = image->header.e_machine == EM_MIPS &&
		    !(image->header.e_flags & (EF_MIPS_MIPS16 | EF_MIPS_MICROMIPS));
	GElf_Phdr segment;

	for (size_t i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
		if (scan && segment.p_type == PT_LOAD && segment.p_flags & PF_X)
			add_mips_starts(image, &segment);
		else if (!scan && segment.p_type == PT_GNU_EH_FRAME)
			find_search_table(image, segment.p_vaddr);
	}
	symtab_sort(&image->bounds);
	for (size_t i = 0; scan && i < image->bounds.nr; i++)
		trim_mips_function(image, &image->bounds.symbols[i]);
}

bool image_function(struct image *image, u64 addr, struct symbol *function)
{
	const struct symbol *scanned;

	if (!image->has_bounds)
		find_bounds(image);
	image->has_bounds = true;
	scanned = symtab_find(&image->bounds, addr);
	if (scanned)
		*function = *scanned;
	return scanned || search_frames(image, addr, function);
}
