/* SPDX-License-Identifier: GPL-2.0 */
/* Reading MIPS code, within a budget. */
#ifndef _MIPS_SYSPROF_DECODE_H
#define _MIPS_SYSPROF_DECODE_H

#include <linux/sysprof_window.h>

#include "insn.h"

/**
 * struct scan - the code being scanned
 * @code: the mapping
 * @stop: a read failed, or the budget ran out
 * @micromips: compressed code is microMIPS, not MIPS16e
 * @window: the bytes last read
 */
struct scan {
	struct sysprof_code	*code;
	enum sysprof_stop	stop;
	bool			micromips;
	struct sysprof_window	window;
};

static inline void scan_init(struct scan *scan, struct sysprof_code *code)
{
	scan->code = code;
	scan->stop = SYSPROF_OK;
	scan->micromips = code->abi & SYSPROF_ABI_MICROMIPS;
	sysprof_window_init(&scan->window, code, code->start, code->end);
}

static inline bool is_o32(const struct scan *scan)
{
	return (scan->code->abi & SYSPROF_ABI_MASK) == SYSPROF_ABI_O32;
}

/*
 * These return false outside the mapping, and if they have set @scan->stop.
 * Only decoding is paid for, so a loop of plain reads needs a bound of its own.
 */
bool sysprof_scan_half(struct scan *scan, unsigned long addr, u32 *half);
bool sysprof_scan_word(struct scan *scan, unsigned long addr, u32 *word);
bool sysprof_decode(struct scan *scan, unsigned long pc, struct insn *insn);

#endif /* _MIPS_SYSPROF_DECODE_H */
