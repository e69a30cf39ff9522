// SPDX-License-Identifier: GPL-2.0
/*
 * Code that keeps no calling convention, and is known by its shape: signal
 * trampolines, the roots of threads and programs, and lazy binding. C libraries
 * and linkers write all of it in the standard encoding.
 */
#include <uapi/linux/elf.h>

#include <asm/byteorder.h>

#include "idioms.h"

#define I_TYPE(op, rs, rt, imm)	((u32)(op) << 26 | (rs) << 21 | (rt) << 16 | (imm))
#define R_TYPE(rs, rt, rd, func) I_TYPE(spec_op, rs, rt, (rd) << 11 | (func))
#define SYSCALL			R_TYPE(0, 0, 0, syscall_op)
#define LI_V0(nr)		I_TYPE(addiu_op, R_ZERO, R_V0, nr)

/* In instructions. */
#define THREAD_START_SIZE	8
#define CLONE_RETURN_SIZE	4
#define CLONE_TO_THREAD_START	24
#define PROGRAM_START_SIZE	96

/**
 * struct signal_frame - how a system call finds its frame; see kernel/signal*.c
 * @nr: the system call
 * @abi: whose it is
 * @regs: the offset of sc_regs
 * @pc: the offset of sc_pc
 */
struct signal_frame {
	u16	nr;
	u8	abi;
	u16	regs;
	u16	pc;
};

static const struct signal_frame signal_frames[] = {
	{ 4119, SYSPROF_ABI_O32, 40, 32 },
	{ 4193, SYSPROF_ABI_O32, 192, 184 },
	{ 5211, SYSPROF_ABI_N64, 192, 768 },
	{ 6211, SYSPROF_ABI_N32, 176, 752 },
};

/* The instruction @index places from @pc; 0, which is a NOP, if there is none. */
static u32 word_at(struct scan *scan, unsigned long pc, int index)
{
	u32 word;

	return sysprof_scan_word(scan, pc + index * 4L, &word) ? word : 0;
}

static const struct signal_frame *trampoline_at(struct scan *scan, unsigned long pc, int index)
{
	u32 word = word_at(scan, pc, index);
	const struct signal_frame *frame;

	for (frame = signal_frames; frame < signal_frames + ARRAY_SIZE(signal_frames); frame++)
		if (word == LI_V0(frame->nr) && frame->abi == (scan->code->abi & SYSPROF_ABI_MASK))
			return word_at(scan, pc, index + 1) == SYSCALL ? frame : NULL;
	return NULL;
}

bool sysprof_is_signal_return(struct scan *scan, unsigned long pc, bool interrupted,
			      struct sysprof_rule *rule)
{
	const struct sysprof_code *code = scan->code;
	int low = code->abi & SYSPROF_ABI_BIG_ENDIAN ? sizeof(u64) - code->word : 0;
	const u8 saved = SYSPROF_BASE_SP | SYSPROF_LOAD;
	const struct signal_frame *frame = NULL;
	int index, regs;

	/* In the system call, the address is the one after it, where the next trampoline is. */
	for (index = interrupted ? -2 : 0; index <= 0 && !frame; index++)
		frame = trampoline_at(scan, pc, index);
	if (!frame)
		return false;

	regs = frame->regs + low;
	*rule = (struct sysprof_rule){
		.cfa		= saved,
		.cfa_off	= regs + R_SP * sizeof(u64),
		.ra		= saved,
		.ra_off		= frame->pc + low,
		.fp		= { saved, saved },
		.fp_off		= { regs + R_S8 * sizeof(u64), regs + R_S1 * sizeof(u64) },
		.flags		= SYSPROF_RULE_SIGNAL,
		.context_off	= regs,
	};
	return true;
}

/* A new thread takes a function and its argument from its stack, calls that, and exits. */
static bool loads_thread_function(struct scan *scan, unsigned long pc, int index)
{
	unsigned int word = scan->code->word, op = word == 8 ? ld_op : lw_op;
	u32 argument = I_TYPE(op, R_SP, R_A0, word);
	int end = index + THREAD_START_SIZE;

	if (word_at(scan, pc, index) != I_TYPE(op, R_SP, R_T9, 0) ||
	    (word_at(scan, pc, index + 1) != argument && word_at(scan, pc, index + 2) != argument))
		return false;
	while (++index < end)
		if (word_at(scan, pc, index) == SYSCALL)
			return true;
	return false;
}

static bool is_jump(struct scan *scan, unsigned long pc)
{
	struct insn insn;

	return sysprof_decode(scan, pc, &insn) &&
	       (insn.flow == FLOW_JUMP || insn.flow == FLOW_JUMP_REG);
}

bool sysprof_is_thread_start(struct scan *scan, unsigned long pc)
{
	int index;

	for (index = 0; index <= 2 && !is_jump(scan, pc + index * 4L); index++)
		if (loads_thread_function(scan, pc, index))
			return true;
	for (index = -1; index >= -THREAD_START_SIZE; index--) {
		if (loads_thread_function(scan, pc, index))
			return true;
		if (index < -1 && word_at(scan, pc, index) == SYSCALL)
			break;
	}
	return false;
}

bool sysprof_is_after_clone(struct scan *scan, unsigned long pc)
{
	int index = -1;

	while (word_at(scan, pc, index) != SYSCALL)
		if (--index < -CLONE_RETURN_SIZE - 1)
			return false;
	for (index = 0; index < CLONE_TO_THREAD_START; index++)
		if (loads_thread_function(scan, pc, index))
			return true;
	return false;
}

static bool is_move(u32 word, unsigned int to, unsigned int from)
{
	return word == R_TYPE(from, R_ZERO, to, or_op) ||
	       word == R_TYPE(from, R_ZERO, to, addu_op) ||
	       word == R_TYPE(from, R_ZERO, to, daddu_op);
}

static unsigned long entry_point(struct scan *scan)
{
	struct sysprof_code *code = scan->code;
	bool wide = code->word == 8, big = code->abi & SYSPROF_ABI_BIG_ENDIAN;
	unsigned long entry;
	union {
		Elf32_Ehdr narrow;
		Elf64_Ehdr wide;
	} header;

	if (!code->image)
		return 0;
	if (code->read(code, code->image, &header, sizeof(header))) {
		scan->stop = SYSPROF_UNREADABLE;
		return 0;
	}
	if (wide)
		entry = big ? be64_to_cpup((void *)&header.wide.e_entry) :
			      le64_to_cpup((void *)&header.wide.e_entry);
	else
		entry = big ? be32_to_cpup((void *)&header.narrow.e_entry) :
			      le32_to_cpup((void *)&header.narrow.e_entry);
	/* What is position-independent is linked at 0. */
	return entry < code->image ? entry + code->image : entry;
}

/* The code at the entry point is a root for as long as it runs straight and saves no ra. */
bool sysprof_is_program_start(struct scan *scan, unsigned long pc)
{
	unsigned long at = entry_point(scan), end = at + PROGRAM_START_SIZE * 4;
	struct insn insn;
	int index;

	for (; at && at <= pc && at < end && sysprof_decode(scan, at, &insn); at += insn.len) {
		if (stores_reg(&insn, R_RA))
			break;
		if (pc - at < insn.len)
			return true;
		if (insn.flow == FLOW_JUMP_REG || (insn.flow == FLOW_JUMP && insn.target <= at))
			end = at + insn.len + insn.slot;
	}

	/* Where the file's header cannot be found, glibc's still shows by clearing ra. */
	pc = ALIGN(pc, 4);
	for (index = -1; index > -PROGRAM_START_SIZE / 4; index--) {
		if (is_move(word_at(scan, pc, index), R_RA, R_ZERO))
			return true;
		if (is_jump(scan, pc + index * 4L))
			break;
	}
	return false;
}

/* A stub calls the dynamic linker with its own return address in t7, and never gets it back. */
bool sysprof_is_lazy_call(struct scan *scan, unsigned long pc)
{
	return is_move(word_at(scan, pc, -1), R_T7, R_RA) ||
	       is_move(word_at(scan, pc, -2), R_T7, R_RA);
}
