// SPDX-License-Identifier: GPL-2.0
/*
 * Steps between a goroutine's stack and its thread's, by way of the runtime's own
 * structures. They are the program's to forge, as its stack is, and are read with
 * the same checks. A step makes at most eight reads.
 */
#include <linux/sysprof_rule.h>

#include "go_step.h"

/* Where a signal frame has the link register, on MIPS and on arm64 alike. */
#define CONTEXT_LINK	(31 * sizeof(u64))

struct go_step {
	struct sysprof_frame		*frame;
	const struct sysprof_rule	*rule;
	sysprof_load_fn			load;
	sysprof_reg_fn			reg;
	enum sysprof_stop		stop;
};

/* Go has its goroutine in a frame register on just those CPUs that have a link register. */
static bool has_link_register(const struct go_step *step)
{
	return step->rule->fp[1] < SYSPROF_NR_FP;
}

/* The first failure sticks, and every later read gives 0. */
static unsigned long load_at(struct go_step *step, unsigned long addr)
{
	unsigned long val;

	if (step->stop)
		return 0;
	if (sysprof_load_word(step->frame, addr, &val, step->load))
		return val;
	step->stop = SYSPROF_UNREADABLE;
	return 0;
}

static unsigned long load_field(struct go_step *step, unsigned long base, unsigned int index)
{
	return load_at(step, base + index * step->frame->word);
}

/* C and assembly may use the goroutine register for other things, so its value is checked. */
static unsigned long find_thread(struct go_step *step)
{
	unsigned long g = 0, thread;

	step->stop = sysprof_rule_value(step->frame, step->rule, 0, step->rule->fp[1], 0, &g,
					step->load, step->reg);
	thread = load_field(step, g, GO_G_M);
	if (load_field(step, load_at(step, thread), GO_G_M) != thread && !step->stop)
		step->stop = SYSPROF_NO_RULE;
	return thread;
}

/* Applies the ordinary part of the rule to the frame at @sp. */
static enum sysprof_stop leave_frame_at(struct go_step *step, unsigned long sp)
{
	struct sysprof_frame *frame = step->frame;
	struct sysprof_rule rule = *step->rule;
	unsigned long old_sp = frame->sp;
	enum sysprof_stop stop;

	if (step->stop)
		return step->stop;
	rule.flags = 0;
	rule.cfa_add = 0;
	if (rule.fp[1] != SYSPROF_BASE_FP1)
		rule.fp[1] = SYSPROF_BASE_UNKNOWN;
	frame->sp = sp;
	stop = sysprof_apply_rule(frame, &rule, step->load, step->reg);
	if (stop)
		frame->sp = old_sp;
	return stop;
}

/* Of the registers of an interrupted frame, Go's rules ask only for the link register. */
static void interrupt_with_link(struct sysprof_frame *frame, unsigned long link_at)
{
	frame->interrupted = true;
	frame->context = link_at - CONTEXT_LINK;
}

static enum sysprof_stop step_to_stopped(struct go_step *step)
{
	unsigned long g = load_at(step, find_thread(step) + step->rule->go_curg), pc, sp;
	struct sysprof_frame *frame = step->frame;

	/* The goroutine has been preempted, and the thread is in the scheduler. */
	if (!g)
		return step->stop ?: SYSPROF_ROOT;
	sp = load_field(step, g, GO_G_SP);
	pc = load_field(step, g, GO_G_PC);
	if (step->stop)
		return step->stop;

	frame->pc = pc;
	frame->sp = sp;
	frame->fp_known = has_link_register(step) ? BIT(step->rule->fp[1]) : 0;
	frame->interrupted = false;
	if (has_link_register(step))
		interrupt_with_link(frame, g + step->rule->ra_off);
	return SYSPROF_OK;
}

/* A callback can move the goroutine's stack, which is why the runtime keeps a depth. */
static enum sysprof_stop step_from_c(struct go_step *step)
{
	struct sysprof_frame *frame = step->frame;
	unsigned long g = load_at(step, frame->sp + step->rule->go_slots[0]);
	unsigned long depth = load_at(step, frame->sp + step->rule->go_slots[1]);
	enum sysprof_stop stop;

	/* With no g there was no switch, and the slot holds the stack pointer itself. */
	stop = leave_frame_at(step, g ? load_field(step, g, GO_G_STACK_END) - depth : depth);

	/* A thread notes only its latest callback, so an earlier one must not be looked up. */
	if (!stop && g && has_link_register(step) && frame->fp[step->rule->fp[1]] != g)
		frame->fp_known = 0;
	return stop;
}

static enum sysprof_stop step_to_interrupted(struct go_step *step)
{
	struct sysprof_frame *frame = step->frame;
	enum sysprof_stop stop = leave_frame_at(step, frame->sp);

	if (stop)
		return stop;
	frame->interrupted = true;
	if (has_link_register(step)) {
		interrupt_with_link(frame, frame->sp);
		frame->sp += step->rule->go_link_words * frame->word;
	}
	return SYSPROF_OK;
}

/**
 * sysprof_go_step - sysprof_apply_rule() for a rule with %SYSPROF_RULE_GO
 * @frame: the frame; changed only if the step succeeds
 * @rule: the rule for @frame->pc
 * @load: reads the program's memory
 * @reg: reads other registers than those in @frame
 *
 * Context: Any in which the callbacks may be called.
 * Return: %SYSPROF_OK, or why there is no caller.
 */
enum sysprof_stop sysprof_go_step(struct sysprof_frame *frame, const struct sysprof_rule *rule,
				  sysprof_load_fn load, sysprof_reg_fn reg)
{
	struct go_step step = { .frame = frame, .rule = rule, .load = load, .reg = reg };
	unsigned long g;

	switch (rule->go_way) {
	case GO_TO_GOROUTINE:
		g = load_at(&step, find_thread(&step) + rule->go_curg);
		return leave_frame_at(&step, load_field(&step, g, GO_G_SP));
	case GO_TO_STOPPED:
		return step_to_stopped(&step);
	case GO_TO_THREAD:
		g = load_at(&step, find_thread(&step));
		return leave_frame_at(&step, load_field(&step, g, GO_G_SP));
	case GO_FROM_C:
		return step_from_c(&step);
	case GO_TO_INTERRUPTED:
		return step_to_interrupted(&step);
	}
	return SYSPROF_NO_RULE;
}
