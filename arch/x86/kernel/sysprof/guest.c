// SPDX-License-Identifier: GPL-2.0
/*
 * Walks a guest's stacks by frame pointer.
 *
 * Nothing says whether a guest has frame pointers. Where it has none, bp is any
 * value, or the frame of some outer function, and a plain walk would make up a
 * caller. So the innermost function's code is followed to its return, which
 * tells where its frame really ends, and each return address must follow a call.
 * A kernel with no frame pointers still has many functions that set one up, and
 * a chain of those skips the others. So a kernel's chain counts only if it is
 * whole or long, and if the vCPU's chains have lately been so more often than not.
 *
 * All that is read is the guest's to forge, and is only ever copied.
 */
#include <linux/errno.h>
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/sysprof_unwind.h>

#include <asm/ptrace.h>
#include <asm/segment.h>

#include "guest_memory.h"
#include "prologue.h"
#include "scan.h"

/* For one sample: guest pages looked up, and instructions followed in each of two frames. */
#define PAGE_BUDGET	256
#define SCAN_STEPS	96
/* An interrupt in a fault in a system call. */
#define MAX_ENTRIES	3
/* No caller's frame lies further up than a whole stack of the usual size. */
#define MAX_FRAME_SIZE	SZ_8M
/* A leaf may keep values this far below its stack pointer. */
#define RED_ZONE	128

/* A kernel stack ends on a page boundary, with no more than this above its last frame. */
#define ENTRY_FRAME_SIZE	(sizeof(struct pt_regs) + 8 * sizeof(long))

/* How many samples it takes, at most, to change our mind about a kernel. */
#define MAX_TRUST	32

#define CALL_RELATIVE	0xe8
#define CALL_GROUP	0xff
#define CALL_INDIRECT	2
#define MAX_CALL_SIZE	7

struct guest_walk {
	struct sysprof_code		code;
	struct guest_memory		memory;
	struct sysprof_guest_stacks	*out;
	struct sysprof_frame		frame;
};

static int read_code(struct sysprof_code *code, unsigned long addr, void *buf, size_t len)
{
	struct guest_walk *walk = container_of(code, struct guest_walk, code);

	return sysprof_guest_read(&walk->memory, addr, buf, len, true) ? 0 : -EFAULT;
}

static bool load_stack(const struct sysprof_frame *frame, unsigned long addr, unsigned long *val)
{
	struct guest_walk *walk = container_of(frame, struct guest_walk, frame);

	*val = 0;
	return addr - frame->sp + RED_ZONE <= MAX_FRAME_SIZE &&
	       sysprof_guest_read(&walk->memory, addr, val, frame->word, false);
}

/* Only sp and bp are followed in a guest. */
static bool read_reg(const struct sysprof_frame *frame, unsigned int reg, unsigned long *val)
{
	return false;
}

static unsigned long frame_pointer_of(const struct guest_walk *walk)
{
	return walk->frame.fp[SYSPROF_X86_BP];
}

static bool follows_call(struct guest_walk *walk, u64 addr)
{
	u8 bytes[MAX_CALL_SIZE], *end = bytes + MAX_CALL_SIZE;
	int size;

	if (!sysprof_guest_read(&walk->memory, addr - sizeof(bytes), bytes, sizeof(bytes), true))
		return false;
	for (size = 2; size <= MAX_CALL_SIZE; size++)
		if (end[-size] == CALL_GROUP && (end[1 - size] >> 3 & 7) == CALL_INDIRECT)
			return true;
	return end[-5] == CALL_RELATIVE;
}

static bool record(struct guest_walk *walk)
{
	struct sysprof_guest_stacks *out = walk->out;

	if (out->nr[0] + out->nr[1] == out->max)
		return false;
	out->frames[out->nr[0] + out->nr[1]] = walk->frame.pc;
	out->nr[walk->memory.user]++;
	return true;
}

/* Moves to the caller that @rule leads to, unless no call comes before its address. */
static enum sysprof_stop step_out(struct guest_walk *walk, const struct sysprof_rule *rule)
{
	const struct sysprof_frame callee = walk->frame;
	enum sysprof_stop stop = sysprof_apply_rule(&walk->frame, rule, load_stack, read_reg);

	if (!stop && !follows_call(walk, walk->frame.pc)) {
		walk->frame = callee;
		return SYSPROF_BAD_ADDRESS;
	}
	return stop;
}

static enum sysprof_stop follow_link(struct guest_walk *walk)
{
	const struct sysprof_rule chain = sysprof_chain_rule(walk->frame.word);

	if (frame_pointer_of(walk) < walk->frame.sp)
		return SYSPROF_NO_PROGRESS;
	return step_out(walk, &chain);
}

enum frame_kind { FRAME_ON_BP, FRAME_ON_SP, FRAME_OTHER };

/* For %FRAME_ON_SP, @rule says how to step out of it. */
static enum frame_kind classify(struct guest_walk *walk, bool interrupted,
				struct sysprof_rule *rule)
{
	walk->code.budget = 2 * SCAN_STEPS;
	switch (sysprof_scan(&walk->code, walk->frame.pc, interrupted, SCAN_STEPS, rule)) {
	case SCAN_RULE:
		break;
	case SCAN_NOTHING:
		if (sysprof_bp_is_scratch(&walk->code, walk->frame.pc))
			return FRAME_OTHER;
		return FRAME_ON_BP;
	default:
		return FRAME_OTHER;
	}
	if (rule->cfa == SYSPROF_BASE_FP0)
		return rule->cfa_off == 2 * walk->code.word ? FRAME_ON_BP : FRAME_OTHER;
	if (rule->cfa != SYSPROF_BASE_SP)
		return FRAME_OTHER;
	if (walk->frame.sp + rule->cfa_off == frame_pointer_of(walk) + 2 * walk->code.word)
		return FRAME_ON_BP;
	return FRAME_ON_SP;
}

/* Steps out of a leaf, prologue or epilogue, but only into a caller that has a frame pointer. */
static bool leave_frameless(struct guest_walk *walk, struct sysprof_rule *rule)
{
	return !step_out(walk, rule) && walk->frame.fp_known & BIT(SYSPROF_X86_BP) &&
	       frame_pointer_of(walk) - walk->frame.sp < MAX_FRAME_SIZE &&
	       classify(walk, false, rule) == FRAME_ON_BP;
}

/*
 * A 64-bit Linux kernel ends its chain at the registers that it saved on entry.
 * After an interrupt, bp points at them and has bit 0 set; after a system call,
 * bp is null and they lie just above the last frame. Returns true if they do.
 */
static bool find_entry_regs(struct guest_walk *walk, struct pt_regs *regs)
{
	unsigned long bp = frame_pointer_of(walk), addr = bp ? bp - 1 : walk->frame.sp;

	if (walk->code.word != 8 || (bp && !(bp & 1)) || addr - walk->frame.sp > PAGE_SIZE ||
	    !sysprof_guest_read(&walk->memory, addr, regs, sizeof(*regs), false))
		return false;
	if (regs->cs == __KERNEL_CS)
		return bp && regs->sp > addr;
	return (regs->cs == __USER_CS || regs->cs == __USER32_CS) && regs->ss == __USER_DS;
}

static bool at_kernel_stack_top(struct guest_walk *walk)
{
	unsigned long bp = frame_pointer_of(walk);

	/* A 32-bit kernel leaves the user's bp at the end of its chain. */
	return (!bp || bp & 1 || walk->code.word == 4) &&
	       offset_in_page(-walk->frame.sp) <= ENTRY_FRAME_SIZE;
}

/* Walks up from an interrupted frame, for as long as the frame pointers go. */
static enum sysprof_stop walk_chain(struct guest_walk *walk)
{
	struct sysprof_rule rule;
	enum sysprof_stop stop;
	enum frame_kind kind;

	if (!record(walk))
		return SYSPROF_DEPTH;
	kind = walk->code.word ? classify(walk, true, &rule) : FRAME_OTHER;
	if (kind == FRAME_OTHER || (kind == FRAME_ON_SP && !leave_frameless(walk, &rule)) ||
	    !frame_pointer_of(walk))
		return SYSPROF_NO_RULE;
	if (kind == FRAME_ON_SP && !record(walk))
		return SYSPROF_DEPTH;

	do {
		stop = follow_link(walk);
		if (!stop && !record(walk))
			return SYSPROF_DEPTH;
	} while (!stop && frame_pointer_of(walk));
	return stop ?: SYSPROF_ROOT;
}

static void resume_at(struct guest_walk *walk, unsigned long ip, unsigned long sp, unsigned long bp)
{
	walk->frame = (struct sysprof_frame){
		.pc			= ip,
		.sp			= sp,
		.fp[SYSPROF_X86_BP]	= bp,
		.limit			= ULONG_MAX,
		.fp_known		= BIT(SYSPROF_X86_BP),
		.word			= walk->code.word,
		.interrupted		= true,
	};
}

/* Counts a chain for or against the kernel's having frame pointers, and returns the verdict. */
static bool kernel_is_trusted(struct guest_walk *walk, int evidence)
{
	s8 *trust = walk->memory.vcpu->trust;

	*trust = clamp(*trust + evidence, -MAX_TRUST, MAX_TRUST);
	return *trust >= 0;
}

/*
 * Drops the callers that may be false: all of them in a kernel that seems to have no
 * frame pointers, and those from @last on if that chain led nowhere. Returns true
 * if there were any.
 */
static bool drop_doubtful(struct guest_walk *walk, unsigned int last, bool whole)
{
	struct sysprof_guest_stacks *out = walk->out;
	bool cut = out->stop[0] == SYSPROF_DEPTH;
	/* Entry code has no chain in any kernel, and tells nothing. */
	int evidence = whole || cut ? 1 : frame_pointer_of(walk) ? -1 : 0;

	if (!kernel_is_trusted(walk, evidence))
		last = 0;
	else if (whole || cut)
		return false;
	if (out->nr[0] <= last + 1)
		return false;

	out->nr[0] = last + 1;
	if (whole || cut || out->stop[0] == SYSPROF_ROOT)
		out->stop[0] = SYSPROF_NO_RULE;
	return true;
}

/* Returns true if the walk has reached a user frame, and can go on from there. */
static bool walk_kernel(struct guest_walk *walk)
{
	struct sysprof_guest_stacks *out = walk->out;
	unsigned int entries = 0, last;
	struct pt_regs regs;
	bool entered, whole;

	do {
		last = out->nr[0];
		out->stop[0] = walk_chain(walk);
		entered = out->stop[0] != SYSPROF_DEPTH && out->stop[0] != SYSPROF_NO_RULE &&
			  find_entry_regs(walk, &regs);
		if (entered)
			resume_at(walk, regs.ip, regs.sp, regs.bp);
	} while (entered && regs.cs == __KERNEL_CS && ++entries < MAX_ENTRIES);

	whole = entered || (out->stop[0] != SYSPROF_NO_RULE && at_kernel_stack_top(walk));
	if (drop_doubtful(walk, last, whole) || !entered || regs.cs == __KERNEL_CS)
		return false;

	out->stop[0] = SYSPROF_ROOT;
	sysprof_guest_release(&walk->memory);
	walk->memory.user = true;
	walk->memory.from_kernel = true;
	walk->code.word = regs.cs == __USER_CS ? 8 : 4;
	walk->frame.word = walk->code.word;
	return true;
}

void sysprof_arch_walk_guest(const struct sysprof_vcpu *vcpu, struct sysprof_guest_stacks *stacks)
{
	const struct sysprof_guest_regs *start = &vcpu->regs;
	struct guest_walk walk = {
		.code	= { .read = read_code, .end = ULONG_MAX, .word = start->word },
		.memory	= { .vcpu = vcpu, .user = start->user, .budget = PAGE_BUDGET },
		.out	= stacks,
	};

	stacks->root = start->levels ? start->cr3 & GENMASK_ULL(51, 5) : 0;
	if (start->levels > 3)
		stacks->root &= PAGE_MASK;

	resume_at(&walk, start->ip, start->sp, start->bp);
	if (start->user || walk_kernel(&walk))
		stacks->stop[1] = walk_chain(&walk);
	/* The process's samples of user mode have the root that follows the kernel's. */
	if (walk.memory.isolated)
		stacks->root |= PAGE_SIZE;
	if (walk.memory.budget < 0)
		stacks->stop[walk.memory.user] = SYSPROF_BUDGET;
	sysprof_guest_release(&walk.memory);
}
