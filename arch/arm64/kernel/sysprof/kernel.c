// SPDX-License-Identifier: GPL-2.0
/*
 * The sysprof tracer's kernel stack walk, by frame records.
 *
 * Unlike arch_stack_walk(), it tells reaching the root from getting lost, can stop at
 * an interrupt's entry, and serves a module. It also finds the caller of a function
 * that was interrupted with no record of its own: a leaf, a prologue or an epilogue.
 */
#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/sched/task_stack.h>
#include <linux/sysprof.h>
#include <linux/uaccess.h>

#include <asm/pointer_auth.h>

#include "decode.h"

/* In instructions. Most functions make a call or return within a few dozen. */
#define MAX_STEPS	512
#define MAX_PENDING	16
#define SEEN_BITS	256

struct record {
	unsigned long	fp;
	unsigned long	lr;
};

/**
 * struct kernel_walk - a walk
 * @task: whose stack it is
 * @fp: the next record
 * @floor: the lowest address that it can have, on the stack that the walk is on
 * @frames: the result
 * @nr: how much of that is used
 * @room: its length
 * @graph_index: for ftrace_graph_ret_addr()
 * @probe: for kretprobe_find_ret_addr()
 */
struct kernel_walk {
	struct task_struct	*task;
	unsigned long		fp;
	unsigned long		floor;
	unsigned long		*frames;
	unsigned int		nr;
	unsigned int		room;
	int			graph_index;
	struct llist_node	*probe;
};

static bool read_text(unsigned long addr, struct a64_insn *insn)
{
	__le32 word;

	/* Between the linear map and the devices, which a read could disturb. */
	if (addr < MODULES_VADDR || addr >= VMALLOC_END || addr % A64_SIZE)
		return false;
	if (get_kernel_nofault(word, (__le32 *)addr))
		return false;
	sysprof_a64_decode(le32_to_cpu(word), insn);
	return true;
}

enum caller { CALLER_UNKNOWN, CALLER_IN_LINK, CALLER_IN_RECORD };

static enum caller caller_shown_by(const struct a64_insn *insn)
{
	bool on_stack = insn->src == SYSPROF_A64_SP;

	/* It has no record any more, or none yet. */
	if (insn->op == A64_RETURN || a64_is_tail_call(insn) ||
	    (insn->op == A64_STORE && on_stack && insn->dst2 == SYSPROF_A64_LR) ||
	    (insn->op == A64_ADD && on_stack && insn->dst == SYSPROF_A64_FP))
		return CALLER_IN_LINK;
	if (insn->op == A64_CALL ||
	    (insn->op == A64_LOAD && on_stack && a64_names(insn, SYSPROF_A64_FP)))
		return CALLER_IN_RECORD;
	return CALLER_UNKNOWN;
}

/* Follows the code from @pc until it shows whether the frame pointer is its function's own. */
static enum caller find_caller(unsigned long pc)
{
	DECLARE_BITMAP(seen, SEEN_BITS) = {};
	unsigned long pending[MAX_PENDING];
	unsigned int nr_pending = 0;
	struct a64_insn insn;

	for (unsigned int steps = 0; steps < MAX_STEPS && read_text(pc, &insn); steps++) {
		enum caller caller = caller_shown_by(&insn);
		unsigned long target = pc + insn.imm;

		if (caller != CALLER_UNKNOWN)
			return caller;
		if ((insn.op == A64_JUMP || insn.op == A64_BRANCH) && nr_pending < MAX_PENDING &&
		    !__test_and_set_bit(target / A64_SIZE % SEEN_BITS, seen))
			pending[nr_pending++] = target;
		if (insn.op != A64_JUMP && insn.op != A64_JUMP_REG && insn.op != A64_TRAP)
			pc += A64_SIZE;
		else if (nr_pending)
			pc = pending[--nr_pending];
		else
			break;
	}
	return CALLER_UNKNOWN;
}

static bool is_on_task_stack(const struct kernel_walk *walk, unsigned long addr, size_t size)
{
	return addr - (unsigned long)task_stack_page(walk->task) <= THREAD_SIZE - size;
}

/* The one way in which the walk reads a stack. It may leave an interrupt's for the task's. */
static bool read_stack(const struct kernel_walk *walk, void *buf, unsigned long addr, size_t size)
{
	bool on_task = is_on_task_stack(walk, addr, size);

	if (addr % sizeof(long))
		return false;
	if (is_on_task_stack(walk, walk->floor, 0) ? !on_task || addr < walk->floor :
						     !on_task && addr - walk->floor > THREAD_SIZE)
		return false;
	return !copy_from_kernel_nofault(buf, (void *)addr, size);
}

static enum sysprof_stop add_frame(struct kernel_walk *walk, unsigned long pc)
{
	if (walk->nr == walk->room)
		return SYSPROF_DEPTH;
	walk->frames[walk->nr++] = pc;
	return SYSPROF_OK;
}

/* Other tracers replace return addresses. A module cannot undo that, and its walk ends there. */
static unsigned long original_return(struct kernel_walk *walk, unsigned long lr)
{
#ifndef MODULE
	lr = ftrace_graph_ret_addr(walk->task, &walk->graph_index, lr, (void *)walk->fp);
#ifdef CONFIG_KRETPROBES
	if (is_kretprobe_trampoline(lr))
		lr = kretprobe_find_ret_addr(walk->task, (void *)walk->fp, &walk->probe);
#endif
#endif
	return lr;
}

static enum sysprof_stop add_caller(struct kernel_walk *walk, unsigned long lr)
{
	struct a64_insn insn;

	lr = original_return(walk, ptrauth_strip_kernel_insn_pac(lr));
	if (!read_text(lr - A64_SIZE, &insn) || insn.op != A64_CALL)
		return SYSPROF_BAD_ADDRESS;
	return add_frame(walk, lr);
}

static enum sysprof_stop add_interrupted(struct kernel_walk *walk, const struct pt_regs *regs)
{
	enum sysprof_stop stop = add_frame(walk, regs->pc);

	walk->fp = regs->regs[SYSPROF_A64_FP];
	if (stop)
		return stop;
	switch (find_caller(regs->pc)) {
	case CALLER_IN_LINK:
		return add_caller(walk, regs->regs[SYSPROF_A64_LR]);
	case CALLER_IN_RECORD:
		return SYSPROF_OK;
	default:
		return SYSPROF_NO_RULE;
	}
}

/*
 * The registers that a record is a part of, if an exception made it. Such a record repeats
 * their frame pointer and program counter, or, since Linux 6.13, is null.
 */
static const struct pt_regs *exception_regs(const struct kernel_walk *walk,
					    const struct record *record)
{
	const struct pt_regs *regs = (void *)walk->fp - offsetof(struct pt_regs, stackframe);
	unsigned long pc;

	if (!read_stack(walk, &pc, (unsigned long)&regs->pc, sizeof(pc)) ||
	    (unsigned long)regs < walk->floor)
		return NULL;
	if (!record->fp && !record->lr)
		return regs;
	return record->lr == pc && READ_ONCE_NOCHECK(regs->sp) == (unsigned long)(regs + 1) ?
	       regs : NULL;
}

static bool is_at_root(const struct kernel_walk *walk)
{
	return walk->fp == (unsigned long)&task_pt_regs(walk->task)->stackframe;
}

/* Steps over the next record. If an exception made that, this only sets @regs. */
static enum sysprof_stop step(struct kernel_walk *walk, const struct pt_regs **regs)
{
	enum sysprof_stop stop = SYSPROF_OK;
	struct record record;

	*regs = NULL;
	if (is_at_root(walk))
		return SYSPROF_ROOT;
	if (!read_stack(walk, &record, walk->fp, sizeof(record)))
		return SYSPROF_UNREADABLE;
	*regs = exception_regs(walk, &record);
	walk->floor = walk->fp + sizeof(record);
	if (!*regs) {
		walk->fp = record.fp;
		stop = add_caller(walk, record.lr);
	}
	return stop;
}

static enum sysprof_stop walk_records(struct kernel_walk *walk, bool softirq)
{
	const struct pt_regs *regs;
	enum sysprof_stop stop;

	do {
		stop = step(walk, &regs);
		if (regs)
			stop = softirq ? SYSPROF_ROOT : add_interrupted(walk, regs);
	} while (!stop);
	return stop;
}

enum sysprof_stop sysprof_arch_walk_kernel(struct pt_regs *regs, bool softirq,
					   unsigned long *frames, unsigned int *nr)
{
	struct kernel_walk walk = {
		.task = current, .floor = regs->sp, .frames = frames, .room = *nr,
	};
	enum sysprof_stop stop = add_interrupted(&walk, regs) ?: walk_records(&walk, softirq);

	*nr = walk.nr;
	return stop;
}

enum sysprof_stop sysprof_arch_walk_task(struct task_struct *task, unsigned long *frames,
					 unsigned int *nr)
{
	struct kernel_walk walk = {
		.task = task, .fp = thread_saved_fp(task), .floor = thread_saved_sp(task),
		.frames = frames, .room = *nr,
	};
	enum sysprof_stop stop;

	stop = add_frame(&walk, ptrauth_strip_kernel_insn_pac(thread_saved_pc(task))) ?:
	       walk_records(&walk, false);
	*nr = walk.nr;
	return stop;
}

#ifdef MODULE
bool sysprof_arch_under_interrupt(struct pt_regs *regs)
{
	unsigned long frame;
	struct kernel_walk walk = {
		.task = current, .fp = regs->regs[SYSPROF_A64_FP], .floor = regs->sp,
		.frames = &frame, .room = 1,
	};
	const struct pt_regs *entry;
	enum sysprof_stop stop;

	do {
		walk.nr = 0;
		stop = step(&walk, &entry);
	} while (!stop && !entry);
	if (stop != SYSPROF_ROOT)
		return entry;
	return !(current->flags & PF_KTHREAD) && !in_syscall(task_pt_regs(current));
}
#endif
