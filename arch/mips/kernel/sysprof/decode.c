// SPDX-License-Identifier: GPL-2.0
/* Reads code, a window at a time and within the budget, and picks the decoder. */
#include <asm/byteorder.h>

#include "decode.h"
#include "micromips.h"
#include "mips16e.h"
#include "mips32.h"

static noinline const u8 *move_window(struct scan *scan, unsigned long addr, unsigned int len)
{
	const u8 *bytes = sysprof_window_move(&scan->window, addr, len);

	if (scan->window.failed)
		scan->stop = SYSPROF_UNREADABLE;
	scan->window.failed = false;
	return bytes;
}

static __always_inline const u8 *bytes_at(struct scan *scan, unsigned long addr, unsigned int len)
{
	if (unlikely(!sysprof_window_holds(&scan->window, addr, len)))
		return move_window(scan, addr, len);
	return sysprof_window_at(&scan->window, addr);
}

static bool is_big_endian(const struct scan *scan)
{
	return scan->code->abi & SYSPROF_ABI_BIG_ENDIAN;
}

bool sysprof_scan_half(struct scan *scan, unsigned long addr, u32 *half)
{
	const void *bytes = bytes_at(scan, addr & ~1UL, sizeof(u16));

	if (!bytes)
		return false;
	*half = is_big_endian(scan) ? be16_to_cpup(bytes) : le16_to_cpup(bytes);
	return true;
}

static __always_inline bool read_word(struct scan *scan, unsigned long addr, u32 *word)
{
	const void *bytes = IS_ALIGNED(addr, sizeof(u32)) ? bytes_at(scan, addr, sizeof(u32)) :
							    NULL;

	if (!bytes)
		return false;
	*word = is_big_endian(scan) ? be32_to_cpup(bytes) : le32_to_cpup(bytes);
	return true;
}

bool sysprof_scan_word(struct scan *scan, unsigned long addr, u32 *word)
{
	return read_word(scan, addr, word);
}

static noinline bool decode_compressed(struct scan *scan, unsigned long pc, struct insn *insn)
{
	u32 first, second = 0;
	bool is_long;

	if (!sysprof_scan_half(scan, pc, &first))
		return false;
	is_long = scan->micromips ? sysprof_micromips_is_long(first) :
				    sysprof_mips16e_is_long(first);
	if (is_long && !sysprof_scan_half(scan, pc + 2, &second))
		return false;
	insn->len = is_long ? 4 : 2;
	if (scan->micromips)
		sysprof_decode_micromips(insn, pc, first, second);
	else
		sysprof_decode_mips16e(insn, pc, first, second);
	return true;
}

bool sysprof_decode(struct scan *scan, unsigned long pc, struct insn *insn)
{
	u32 word;

	if (unlikely(!sysprof_spend(scan->code, 1))) {
		scan->stop = SYSPROF_BUDGET;
		return false;
	}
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
	if (is_o32(scan) && sysprof_mips32_needs_64_bits(word))
		insn->flow = FLOW_STOP;
	else
		sysprof_decode_mips32(insn, pc, word, scan->code->abi);
	return true;
}
