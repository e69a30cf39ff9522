// SPDX-License-Identifier: GPL-2.0
/* Reads code, a window at a time and within the budget, and picks the decoder. */
#include "insn.h"

/* A window is aligned, so it never reaches into a second page. */
static noinline bool move_window(struct scan *scan, unsigned long base)
{
	struct sysprof_code *code = scan->code;
	unsigned long from = max(base, code->start);
	unsigned long to = base + min_t(unsigned long, WINDOW_SIZE, code->end - base);

	scan->base = base;
	if (!code->read(code, from, scan->window + (from - base), to - from))
		return true;
	scan->base = 1;
	scan->stop = SYSPROF_UNREADABLE;
	return false;
}

static __always_inline const u8 *bytes_at(struct scan *scan, unsigned long addr, unsigned int len)
{
	unsigned long base = ALIGN_DOWN(addr, WINDOW_SIZE);
	struct sysprof_code *code = scan->code;

	if (addr < code->start || addr >= code->end || code->end - addr < len)
		return NULL;
	if (--code->budget < 0) {
		scan->stop = SYSPROF_BUDGET;
		return NULL;
	}
	if (unlikely(base != scan->base) && !move_window(scan, base))
		return NULL;
	return scan->window + (addr - base);
}

bool scan_half(struct scan *scan, unsigned long addr, u32 *half)
{
	const void *bytes = bytes_at(scan, addr & ~1UL, sizeof(u16));

	if (!bytes)
		return false;
	*half = scan->code->abi & SYSPROF_ABI_BIG_ENDIAN ? be16_to_cpup(bytes) : le16_to_cpup(bytes);
	return true;
}

static __always_inline bool read_word(struct scan *scan, unsigned long addr, u32 *word)
{
	const void *bytes = IS_ALIGNED(addr, sizeof(u32)) ? bytes_at(scan, addr, sizeof(u32)) :
							    NULL;

	if (!bytes)
		return false;
	*word = scan->code->abi & SYSPROF_ABI_BIG_ENDIAN ? be32_to_cpup(bytes) : le32_to_cpup(bytes);
	return true;
}

bool scan_word(struct scan *scan, unsigned long addr, u32 *word)
{
	return read_word(scan, addr, word);
}

static noinline bool decode_compressed(struct scan *scan, unsigned long pc, struct insn *insn)
{
	u32 first, second = 0;
	bool is_long;

	if (!scan_half(scan, pc, &first))
		return false;
	is_long = scan->micromips ? micromips_is_long(first) : mips16e_is_long(first);
	if (is_long && !scan_half(scan, pc + 2, &second))
		return false;
	insn->len = is_long ? 4 : 2;
	if (scan->micromips)
		decode_micromips(insn, pc, first, second);
	else
		decode_mips16e(insn, pc, first, second);
	return true;
}

bool scan_decode(struct scan *scan, unsigned long pc, struct insn *insn)
{
	u32 word;

	insn->clobbers = 0;
	insn->flow = FLOW_NEXT;
	insn->reg = R_ZERO;
	insn->slot = 0;
	insn->likely = false;
	insn->nr_ops = 0;
	insn->len = 4;
	if (pc & 1)
		return decode_compressed(scan, pc, insn);
	if (!read_word(scan, pc, &word))
		return false;
	/* A path has run on into compressed code or data, which soon shows like this. */
	if (is_o32(scan) && mips32_needs_64_bits(word))
		insn->flow = FLOW_STOP;
	else
		decode_mips32(insn, pc, word, scan->code->abi & SYSPROF_ABI_R6);
	return true;
}
