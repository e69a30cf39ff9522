// SPDX-License-Identifier: GPL-2.0
/*
 * Code that keeps no calling convention, and is known by its shape: signal
 * trampolines, the roots of threads and programs, and lazy binding. C libraries
 * and linkers write all of it in the standard encoding.
 */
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
#define CONTEXT_END_SIZE	13

/*
 * One kernel runs programs of three ABIs, but its headers describe only its own.
 * These are the others' system calls and signal frames too; see kernel/signal*.c.
 */
#define NR_O32_EXIT		4001
#define NR_N64_EXIT		5058
#define NR_N32_EXIT		6058
#define NR_O32_SIGRETURN	4119
#define NR_O32_RT_SIGRETURN	4193
#define NR_N64_RT_SIGRETURN	5211
#define NR_N32_RT_SIGRETURN	6211

/* Room for four arguments and for a trampoline; with SA_SIGINFO, a siginfo follows. */
#define FRAME_HEAD		(6 * sizeof(u32))
#define RT_FRAME_HEAD		(FRAME_HEAD + 128)
/* What a ucontext has before its sigcontext: flags, a link and a stack_t. */
#define UCONTEXT_HEAD(word)	ALIGN(5 * (word), sizeof(u64))
/* The offsets of sc_regs and sc_pc in a sigcontext. */
#define SC_REGS_O32		16
#define SC_PC_O32		8
#define SC_REGS_NEW		0
#define SC_PC_NEW		576

#ifdef __KERNEL__
#include <asm/sigcontext.h>

static_assert(offsetof(struct sigcontext, sc_regs) ==
	      (IS_ENABLED(CONFIG_32BIT) ? SC_REGS_O32 : SC_REGS_NEW));
static_assert(offsetof(struct sigcontext, sc_pc) ==
	      (IS_ENABLED(CONFIG_32BIT) ? SC_PC_O32 : SC_PC_NEW));
#endif

/**
 * struct signal_frame - how a system call finds its frame
 * @nr: the system call
 * @abi: whose it is
 * @context: the offset of the sigcontext
 */
struct signal_frame {
	u16	nr;
	u8	abi;
	u16	context;
};

static const struct signal_frame signal_frames[] = {
	{ NR_O32_SIGRETURN,	SYSPROF_ABI_O32, FRAME_HEAD },
	{ NR_O32_RT_SIGRETURN,	SYSPROF_ABI_O32, RT_FRAME_HEAD + UCONTEXT_HEAD(4) },
	{ NR_N64_RT_SIGRETURN,	SYSPROF_ABI_N64, RT_FRAME_HEAD + UCONTEXT_HEAD(8) },
	{ NR_N32_RT_SIGRETURN,	SYSPROF_ABI_N32, RT_FRAME_HEAD + UCONTEXT_HEAD(4) },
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

	regs = frame->context + (is_o32(scan) ? SC_REGS_O32 : SC_REGS_NEW) + low;
	*rule = (struct sysprof_rule){
		.cfa		= saved,
		.cfa_off	= regs + R_SP * sizeof(u64),
		.ra		= saved,
		.ra_off		= frame->context + (is_o32(scan) ? SC_PC_O32 : SC_PC_NEW) + low,
		.fp		= { saved, saved },
		.fp_off		= { regs + R_S8 * sizeof(u64), regs + R_S1 * sizeof(u64) },
		.flags		= SYSPROF_RULE_SIGNAL,
		.context_off	= regs,
	};
	return true;
}

static bool is_move(u32 word, unsigned int to, unsigned int from)
{
	return word == R_TYPE(from, R_ZERO, to, or_op) ||
	       word == R_TYPE(from, R_ZERO, to, addu_op) ||
	       word == R_TYPE(from, R_ZERO, to, daddu_op);
}

static bool calls_function_and_exits(struct scan *scan, unsigned long pc, int index)
{
	int end = index + THREAD_START_SIZE;

	if (word_at(scan, pc, index) != R_TYPE(R_T9, R_ZERO, R_RA, jalr_op))
		return false;
	while (++index < end) {
		u32 word = word_at(scan, pc, index);

		if (word == LI_V0(NR_O32_EXIT) || word == LI_V0(NR_N64_EXIT) ||
		    word == LI_V0(NR_N32_EXIT))
			return word_at(scan, pc, index + 1) == SYSCALL;
	}
	return false;
}

static bool loads_argument_and_calls(struct scan *scan, unsigned long pc, int index, u32 op)
{
	u32 argument = I_TYPE(op, R_SP, R_A0, scan->code->word);
	int end = index + THREAD_START_SIZE;

	if (word_at(scan, pc, index + 1) != argument && word_at(scan, pc, index + 2) != argument)
		return false;
	while (++index < end)
		if (word_at(scan, pc, index) == SYSCALL)
			return true;
	return false;
}

/*
 * A new thread takes a function and its argument from its stack, calls that, and exits.
 * Every search asks this of a dozen places. @first is the instruction at @index.
 */
static __always_inline bool loads_thread_function(struct scan *scan, unsigned long pc, int index,
						  u32 first)
{
	u32 op = scan->code->word == 8 ? ld_op : lw_op;

	if (first == I_TYPE(op, R_SP, R_T9, 0))
		return loads_argument_and_calls(scan, pc, index, op);
	/* After glibc's clone3(), the function is in a register instead. */
	return is_move(first, R_T9, R_A2) && calls_function_and_exits(scan, pc, index + 1);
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
		if (loads_thread_function(scan, pc, index, word_at(scan, pc, index)))
			return true;
	for (index = -1; index >= -THREAD_START_SIZE; index--) {
		u32 word = word_at(scan, pc, index);

		if (loads_thread_function(scan, pc, index, word))
			return true;
		if (index < -1 && word == SYSCALL)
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
		if (loads_thread_function(scan, pc, index, word_at(scan, pc, index)))
			return true;
	return false;
}

/* glibc's makecontext() has a function return to: move gp, s1; beqz s0 */
bool sysprof_is_context_end(struct scan *scan, unsigned long pc)
{
	return is_move(word_at(scan, pc, 0), R_GP, R_S1) &&
	       (word_at(scan, pc, 1) & ~U16_MAX) == I_TYPE(beq_op, R_S0, R_ZERO, 0);
}

/* From there it goes on to the next context, or exits. */
bool sysprof_follows_context_end(struct scan *scan, unsigned long pc)
{
	int index;

	for (index = 0; index < CONTEXT_END_SIZE; index++) {
		if (sysprof_is_context_end(scan, pc - index * 4L))
			return true;
	}
	return false;
}

/* The code at the entry point is a root for as long as it runs straight and saves no ra. */
bool sysprof_is_program_start(struct scan *scan, unsigned long entry, unsigned long pc)
{
	unsigned long at = entry, end = at + PROGRAM_START_SIZE * 4;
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
