// SPDX-License-Identifier: GPL-2.0
/*
 * Finding a rule without tables, by following the code to a return.
 *
 * Along the way the registers are kept in terms of their values at the start.
 * At the return, sp locates the return address, and bp and bx hold the caller's
 * values. Where there is no return, the same can be done from the function's
 * entry to the address.
 *
 * The danger is a call that never returns, after which the path runs into
 * unrelated code. The ABI aligns the stack to 16 bytes at each call, so a result
 * is believed only if it aligns every call on its path.
 */
#include <linux/kernel.h>
#include <linux/string.h>

#include <asm/sysprof_abi.h>

#include "scan.h"
#include "values.h"

/* Dropping a frame does not count as a step, up to this many instructions. */
#define FREE_STEPS		12
#define FROM_ENTRY_STEPS	2048
/* A path that has jumped backward this often is in a loop with no way out. */
#define MAX_LAPS		48
/* In bytes, from a switch's ja to its jump. */
#define BOUNDS_CHECK_REACH	32
/* Generated code has many addresses, so its search is cut short once bp is seen in use. */
#define GENERATED_STEPS		1024
#define GENERATED_ENOUGH	48

/* The slots of a frame of HotSpot's interpreter: the caller's sp, and the bytecode pointer. */
#define HOTSPOT_SENDER_SP	(-1 * 8)
#define HOTSPOT_BYTECODE	(-8 * 8)

/**
 * struct route - one path through the code
 * @pc: the next instruction
 * @values: the state before it
 * @laps: how often it has jumped backward
 * @called: a call lies behind, which may not return
 * @just_called: it was the last instruction
 * @forked: a branch lies behind, so there are other paths
 * @popped_bp: an epilogue lies behind
 * @functions: a bit for each register that a jump through would be a tail call
 */
struct route {
	unsigned long	pc;
	struct values	values;
	unsigned int	laps;
	bool		called;
	bool		just_called;
	bool		forked;
	bool		popped_bp;
	u32		functions;
};

/**
 * struct scan - a search in progress
 * @rule: the result, if @found says so
 * @found: the most that has been learnt
 * @start: where each path begins
 * @goal: the address to reach; 0 in a search for a return
 * @interrupted: execution stopped at @start
 * @generated: the code is a JIT's
 * @interpreted: it looks like HotSpot's interpreter
 * @turns: which way each branch went last
 * @path: the current path
 * @window: the code
 */
struct scan {
	struct sysprof_rule	*rule;
	enum sysprof_scan	found;
	unsigned long		start;
	unsigned long		goal;
	bool			interrupted;
	bool			generated;
	bool			interpreted;
	u64			turns[4];
	struct route		path;
	struct sysprof_window	window;
};

enum step { GO_ON, DEAD_END, FINISHED };

static void learn(struct scan *s, enum sysprof_scan found)
{
	s->found = min(s->found, found);
}

static bool code_is(struct scan *s, unsigned long addr, const char *bytes, unsigned int len)
{
	return sysprof_code_is(&s->window, addr, bytes, len);
}

/* Gives a value of the caller in a rule's terms, or returns false. */
static bool describe(struct value val, struct value cfa, u8 *how, s32 *off)
{
	if (!is_known(val) || val.base == BASE_REALIGNED)
		return false;

	if (val.base == cfa.base && val.loads == cfa.loads + 1 &&
	    (cfa.loads ? val.off == cfa.off : !val.add)) {
		*how = SYSPROF_LOAD | SYSPROF_BASE_CFA;
		*off = cfa.loads ? val.add - cfa.add : val.off - cfa.off;
		return *off < 0;
	}
	*how = val.loads ? SYSPROF_LOAD | val.base : val.base;
	*off = val.off;
	if (!val.loads)
		return !val.off;
	/* Only the frame is sure to be readable. */
	return val.loads == 1 && !val.add &&
	       (cfa.loads ? val.base == cfa.base :
			    val.base == SYSPROF_BASE_SP && cfa.base >= SYSPROF_BASE_REG);
}

static void describe_frame_reg(struct sysprof_rule *rule, unsigned int i, struct value val,
			       struct value cfa)
{
	/* A copy of another register is more likely scratch that the path left there. */
	if ((val.loads || val.base == i) && describe(val, cfa, &rule->fp[i], &rule->fp_off[i]))
		return;
	rule->fp[i] = SYSPROF_BASE_UNKNOWN;
	rule->fp_off[i] = 0;
}

static bool is_plausible_cfa(struct value cfa, int word)
{
	if (!is_known(cfa) || cfa.base == BASE_REALIGNED || cfa.loads > 1)
		return false;
	if (cfa.loads)
		return cfa.add >= 0 && cfa.add <= U8_MAX && IS_ALIGNED(cfa.add, word);
	return IS_ALIGNED(cfa.off, word) && !(cfa.calls & ~BIT(cfa.off & (CALL_ALIGN - 1))) &&
	       (cfa.base != SYSPROF_BASE_SP || cfa.off >= 0);
}

/* Makes the rule for a return to @ra that leaves sp at @cfa, if that is plausible. */
static bool make_rule(struct scan *s, struct value cfa, struct value ra)
{
	const struct values *values = &s->path.values;
	struct sysprof_rule rule = {
		.cfa		= cfa.loads ? SYSPROF_LOAD | cfa.base : cfa.base,
		.cfa_off	= cfa.off,
		.cfa_add	= cfa.add,
	};

	if (!is_plausible_cfa(cfa, values->word) || !describe(ra, cfa, &rule.ra, &rule.ra_off) ||
	    (!ra.loads && (s->path.called || ra.base < SYSPROF_BASE_REG)))
		return false;
	describe_frame_reg(&rule, SYSPROF_X86_BP, values->reg[REG_BP], cfa);
	describe_frame_reg(&rule, SYSPROF_X86_BX, values->reg[REG_BX], cfa);
	*s->rule = rule;
	s->found = SCAN_RULE;
	return true;
}

/*
 * A return, or a tail call. If bp has been reloaded through itself, the frame hangs
 * on it. That beats sp, which is uncertain in code whose callees pop their arguments.
 */
static enum step leave_function(struct scan *s)
{
	struct values *values = &s->path.values;
	struct value ra = sysprof_values_pop(values), sp = values->reg[REG_SP];
	struct value bp = values->reg[REG_BP];
	bool on_bp = bp.base == SYSPROF_BASE_FP0 && bp.loads == 1 && !bp.off && !bp.add;

	if (s->goal)
		return DEAD_END;
	if ((!on_bp || sp.base == SYSPROF_BASE_FP0) && make_rule(s, sp, ra))
		return FINISHED;
	if (!on_bp)
		return DEAD_END;
	*s->rule = sysprof_chain_rule(values->word);
	s->found = SCAN_RULE;
	return FINISHED;
}

/* The interpreter adds its locals to the caller's frame, and so notes where that ended. */
static enum step leave_hotspot_frame(struct scan *s)
{
	struct values *values = &s->path.values;
	struct value bp = values->reg[REG_BP];
	struct value sp = sysprof_values_load(values, sysprof_value_plus(bp, HOTSPOT_SENDER_SP));
	struct value ra = sysprof_values_load(values, sysprof_value_plus(bp, values->word));

	values->reg[REG_BP] = sysprof_values_load(values, bp);
	values->reg[REG_BX] = UNKNOWN;
	return make_rule(s, sp, ra) ? FINISHED : DEAD_END;
}

/* Was the instruction before the start the one that saves bp at the top of the stack? */
static bool just_pushed_bp(struct scan *s, struct value place)
{
	return !place.off && is_initial(s->path.values.reg[REG_BP], SYSPROF_BASE_FP0) &&
	       code_is(s, s->start - 1, "\x55", 1);
}

/*
 * bp is about to get a value that is no reload, so it does not point at this
 * function's frame now. If it is being pointed at its own saved copy, this is a
 * prologue, and the rule that follows will do in case no return is found.
 */
static void overwrite_bp(struct scan *s, struct value val)
{
	const struct values *values = &s->path.values;

	if (s->goal || s->path.called || s->found <= SCAN_SCRATCH)
		return;
	s->found = SCAN_SCRATCH;
	if (is_based_on(val, SYSPROF_BASE_SP) &&
	    (is_initial(sysprof_values_load(values, val), SYSPROF_BASE_FP0) ||
	     just_pushed_bp(s, val))) {
		val.pushed = min(val.pushed, val.off);
		make_rule(s, sysprof_value_plus(val, 2 * values->word),
			  sysprof_values_load(values, sysprof_value_plus(val, values->word)));
	}
}

static void assign(struct scan *s, unsigned int reg, struct value val)
{
	if (reg == REG_SP && is_based_on(val, SYSPROF_BASE_FP0))
		learn(s, SCAN_USES_BP);
	if (reg != REG_NONE)
		s->path.values.reg[reg] = val;
}

static void pop(struct scan *s, unsigned int reg)
{
	assign(s, reg, sysprof_values_pop(&s->path.values));
	s->path.popped_bp |= reg == REG_BP;
}

static void push(struct scan *s, unsigned int reg)
{
	sysprof_values_push(&s->path.values, s->path.values.reg[reg]);
}

static void note_call(struct scan *s)
{
	struct route *p = &s->path;

	if (!p->popped_bp && is_initial(p->values.reg[REG_BP], SYSPROF_BASE_FP0))
		learn(s, SCAN_CALLS);
	sysprof_values_call(&p->values);
	p->called = true;
	p->just_called = true;
	p->functions = 0;
}

/* Position-independent 32-bit code calls mov (%esp), %reg; ret at any alignment. */
static bool is_pc_thunk(struct scan *s, unsigned long target)
{
	return s->path.values.word == 4 && code_is(s, target, "\x8b", 1) &&
	       code_is(s, target + 2, "\x24\xc3", 2);
}

static enum step jump(struct scan *s, s32 disp)
{
	s->path.pc += disp;
	return disp < 0 && ++s->path.laps > MAX_LAPS ? DEAD_END : GO_ON;
}

/* Each visit to a branch takes the other arm, which gets out of any loop that can be left. */
static enum step branch(struct scan *s, s32 disp)
{
	unsigned long pc = s->path.pc;
	u8 hash = pc ^ pc >> 8;
	u64 bit = BIT_ULL(hash % 64);

	s->turns[hash / 64] ^= bit;
	s->path.forked = true;
	return s->turns[hash / 64] & bit ? GO_ON : jump(s, disp);
}

/* Do the instructions from @at lead to @end, and leave the frame alone? */
static bool is_table_lookup(struct scan *s, unsigned long at, unsigned long end)
{
	struct op op;

	for (; at < end && sysprof_decode(&s->window, at, &op); at += op.len) {
		if ((op.code != OP_ADD && op.code != OP_LEA && op.code != OP_LOAD &&
		     op.code != OP_STORE && op.code != OP_MOVSXD && op.code != OP_MOVZX8 &&
		     op.code != OP_MOVZX16) || op.reg == REG_SP || op.rm == REG_SP)
			return false;
	}
	return at == end;
}

/* A switch checks its bounds just before it jumps, and its default case has the same frame. */
static enum step take_default_case(struct scan *s, unsigned long jump_at)
{
	unsigned long at;
	struct op op;

	for (at = jump_at - 2; jump_at - at <= BOUNDS_CHECK_REACH; at--) {
		if ((code_is(s, at, "\x77", 1) || code_is(s, at, "\x0f\x87", 2)) &&
		    sysprof_decode(&s->window, at, &op) &&
		    is_table_lookup(s, at + op.len, jump_at)) {
			s->path.pc = at + op.len;
			return jump(s, op.imm);
		}
	}
	return DEAD_END;
}

/* An indirect jump could be a switch, so it is followed only if it is known for more. */
static enum step jump_indirect(struct scan *s, const struct op *op)
{
	struct route *p = &s->path;
	const struct value *reg = p->values.reg;
	bool wide = p->values.word == 8;

	if (s->goal)
		return DEAD_END;

	/* HotSpot's dispatch: movabs $table, %r10; jmp *(%r10,%rbx,8) */
	if (s->generated && code_is(s, p->pc - 4, "\x41\xff\x24\xda", 4) &&
	    code_is(s, p->pc - 14, "\x49\xba", 2))
		return leave_hotspot_frame(s);

	/* Boost resumes a fiber: mov %rsi, %rdx; mov %rax, %rdi; jmp *%r8 */
	if (wide && code_is(s, p->pc - 9, "\x48\x89\xf2\x48\x89\xc7\x41\xff\xe0", 9) &&
	    make_rule(s, reg[REG_SP], reg[op->rm])) {
		s->rule->flags = SYSPROF_RULE_SWITCH;
		return FINISHED;
	}

	/* A return through a register, to a stack pointer that the frame has kept. */
	if (p->popped_bp && reg[REG_SP].loads && make_rule(s, reg[REG_SP], reg[op->rm]))
		return FINISHED;

	/* Tail calls: after an epilogue, through the GOT, or to what is known for a function. */
	if (p->popped_bp || op->global || (!wide && op->base == REG_BX) ||
	    p->functions & BIT(op->rm))
		return leave_function(s);
	return p->forked ? DEAD_END : take_default_case(s, p->pc - op->len);
}

static enum step run_group5(struct scan *s, const struct op *op)
{
	switch (op->select) {
	case GROUP5_CALL:
		note_call(s);
		break;
	case GROUP5_PUSH:
		push(s, REG_NONE);
		break;
	case GROUP5_JMP:
		return jump_indirect(s, op);
	case GROUP5_JMP_FAR:
		return DEAD_END;
	}
	return GO_ON;
}

/* Fields lie above a pointer, but a frame's variables lie below it. */
static void note_frame_access(struct scan *s, const struct op *op)
{
	if ((op->code != OP_LOAD && op->code != OP_STORE) || op->base != REG_BP || !op->full ||
	    op->disp >= 0 || !IS_ALIGNED(op->disp, s->path.values.word) ||
	    !is_initial(s->path.values.reg[REG_BP], SYSPROF_BASE_FP0))
		return;
	learn(s, SCAN_USES_BP);
	s->interpreted |= s->generated && op->reg == REG_R13 && op->disp == HOTSPOT_BYTECODE;
}

static void run_data_op(struct scan *s, const struct op *op)
{
	bool loads = op->code == OP_LOAD && op->full && op->rm == REG_NONE;
	struct value val;
	unsigned int dest;

	note_frame_access(s, op);
	dest = sysprof_values_run(&s->path.values, op, &val);
	if (dest == REG_BP && !(loads && (op->base == REG_SP || op->base == REG_BP)))
		overwrite_bp(s, val);

	/*
	 * No jump table is read in these ways, and a computed goto's label is seldom aligned.
	 * V8 makes all its tail calls through cx.
	 */
	s->path.functions &= ~BIT(dest);
	if ((op->global && loads) ||
	    (op->global && op->code == OP_LEA &&
	     IS_ALIGNED(s->path.pc + op->disp, FUNCTION_ALIGN)) ||
	    (loads && dest == REG_CX && s->path.values.word == 8))
		s->path.functions |= BIT(dest);
	assign(s, dest, val);
}

static enum step run_op(struct scan *s, const struct op *op)
{
	struct route *p = &s->path;
	bool just_called = p->just_called;

	p->just_called = false;
	p->pc += op->len;
	switch (op->code) {
	case OP_RET:
	case OP_RET_IMM:
		return leave_function(s);
	case OP_JMP:
	case OP_JMP8:
		return jump(s, op->imm);
	case OP_JCC8 ... OP_JCC8 + 15:
	case OP_JCC ... OP_JCC + 15:
	case OP_LOOPNE ... OP_JCXZ:
		return branch(s, op->imm);
	case OP_CALL:
		if (!op->imm)
			push(s, REG_NONE);
		else if (!is_pc_thunk(s, p->pc + op->imm))
			note_call(s);
		break;
	case OP_GROUP5:
		return run_group5(s, op);
	case OP_PUSH ... OP_PUSH + 7:
		/* 64-bit code pushes bp only in a prologue: the next function's. */
		if (op->reg == REG_BP && p->called && p->values.word == 8)
			return DEAD_END;
		push(s, op->reg);
		break;
	case OP_PUSH_IMM:
	case OP_PUSH_IMM8:
	case OP_PUSHF:
		push(s, REG_NONE);
		break;
	case OP_POP ... OP_POP + 7:
		pop(s, op->reg);
		break;
	case OP_POP_MEM:
	case OP_POPF:
		pop(s, op->rm);
		break;
	case OP_LEAVE:
		assign(s, REG_SP, p->values.reg[REG_BP]);
		pop(s, REG_BP);
		break;
	default:
		/* Padding after a call suggests that it does not return. A JIT puts notes there. */
		if (sysprof_is_dead_end(op) ||
		    (just_called && !s->generated && sysprof_is_padding(op)))
			return DEAD_END;
		run_data_op(s, op);
	}
	return GO_ON;
}

static void start_path(struct scan *s)
{
	struct route *p = &s->path;

	p->pc = s->start;
	p->laps = 0;
	p->called = false;
	p->just_called = false;
	p->forked = false;
	p->popped_bp = false;
	p->functions = 0;
	sysprof_values_start(&p->values, s->window.code->word, s->interrupted);
	if (!s->interrupted)
		note_call(s);
}

/* Says in the rule where the value is that a frame register had at the entry. */
static void locate_frame_reg(struct scan *s, unsigned int i, unsigned int reg)
{
	const struct values *values = &s->path.values;
	const struct store *store;

	s->rule->fp[i] = is_initial(values->reg[reg], i) ? i : SYSPROF_BASE_UNKNOWN;
	s->rule->fp_off[i] = 0;
	for (store = values->stores; store < values->stores + values->nr_stores; store++) {
		if (store->base == SYSPROF_BASE_SP && is_initial(store->content, i) &&
		    store->off < 0 && s->rule->fp[i] == SYSPROF_BASE_UNKNOWN) {
			s->rule->fp[i] = SYSPROF_LOAD | SYSPROF_BASE_CFA;
			s->rule->fp_off[i] = store->off - values->word;
		}
	}
}

/* The path has come from a supposed entry to the goal. Its calls show if that was one. */
static enum step reach_goal(struct scan *s)
{
	const struct values *values = &s->path.values;
	struct value frame = values->reg[REG_SP], bp = values->reg[REG_BP];
	int word = values->word;
	bool on_bp = is_based_on(bp, SYSPROF_BASE_SP) && bp.off == -word &&
		     is_initial(sysprof_values_load(values, bp), SYSPROF_BASE_FP0);

	/* Where the goal is no call, the frame must at least be ready for one. */
	if (!s->path.called)
		frame.calls |= BIT(frame.off & (CALL_ALIGN - 1));
	if (on_bp)
		frame = bp;
	else if (!is_based_on(frame, SYSPROF_BASE_SP) || frame.off >= 0 || frame.calls != BIT(word))
		return DEAD_END;

	*s->rule = (struct sysprof_rule) {
		.cfa		= on_bp ? SYSPROF_BASE_FP0 : SYSPROF_BASE_SP,
		.cfa_off	= word - frame.off,
		.ra		= SYSPROF_LOAD | SYSPROF_BASE_CFA,
		.ra_off		= -word,
	};
	locate_frame_reg(s, SYSPROF_X86_BP, REG_BP);
	locate_frame_reg(s, SYSPROF_X86_BX, REG_BX);
	s->found = SCAN_RULE;
	return FINISHED;
}

/* Follows at most @steps instructions, over as many paths as that allows. */
static enum sysprof_scan follow(struct scan *s, unsigned int steps)
{
	const struct value *sp = &s->path.values.reg[REG_SP];
	unsigned int free_steps = FREE_STEPS, done = 0;
	enum step step;
	struct op op;

	start_path(s);
	while (done < steps && !s->window.failed) {
		s32 before = sp->off;

		if (s->generated && s->found == SCAN_USES_BP && done >= GENERATED_ENOUGH)
			break;
		if (!sysprof_spend(s->window.code, 1))
			return SCAN_BUDGET;
		if (s->goal && s->path.pc == s->goal)
			step = reach_goal(s);
		else if (sysprof_decode(&s->window, s->path.pc, &op))
			step = run_op(s, &op);
		else
			step = DEAD_END;
		if (step == FINISHED || (step == DEAD_END && !s->path.forked))
			break;
		if (step == DEAD_END)
			start_path(s);

		if (step == GO_ON && sp->off > before && free_steps)
			free_steps--;
		else
			done++;
	}
	if (s->window.failed)
		return SCAN_UNREADABLE;
	if (s->found == SCAN_USES_BP && s->interpreted) {
		start_path(s);
		leave_hotspot_frame(s);
	}
	return s->found;
}

/* Does the return address at the start come from a call to a thunk? */
static bool returns_from_thunk(struct scan *s)
{
	const unsigned int len = 1 + sizeof(s32);
	const u8 *call = sysprof_window_get(&s->window, s->start - len, len);
	s32 disp;

	if (!call || call[0] != OP_CALL)
		return false;
	memcpy(&disp, call + 1, sizeof(disp));
	return is_pc_thunk(s, s->start + disp);
}

static void scan_init(struct scan *s, struct sysprof_code *code, unsigned long pc,
		      bool interrupted, struct sysprof_rule *rule)
{
	s->rule = rule;
	s->found = SCAN_NOTHING;
	s->start = pc;
	s->goal = 0;
	s->generated = false;
	s->interpreted = false;
	s->path.values.word = code->word;
	memset(s->turns, 0, sizeof(s->turns));
	sysprof_window_init(&s->window, code, code->start, code->end);
	s->interrupted = interrupted || (code->word == 4 && returns_from_thunk(s));
}

/**
 * sysprof_scan - follow compiled code to a return
 * @code: the code
 * @pc: where to start
 * @interrupted: execution stopped there; otherwise it is a return address
 * @steps: how many instructions to follow at most
 * @rule: set for %SCAN_RULE
 *
 * Context: Any. Sleeps only if @code->may_sleep.
 * Return: The most that the code has shown.
 */
enum sysprof_scan sysprof_scan(struct sysprof_code *code, unsigned long pc, bool interrupted,
			       unsigned int steps, struct sysprof_rule *rule)
{
	struct scan s;

	scan_init(&s, code, pc, interrupted, rule);
	return follow(&s, steps);
}

/* As sysprof_scan(), for a JIT's code. */
enum sysprof_scan sysprof_scan_generated(struct sysprof_code *code, unsigned long pc,
					 bool interrupted, struct sysprof_rule *rule)
{
	struct scan s;

	scan_init(&s, code, pc, interrupted, rule);
	s.generated = true;
	return follow(&s, GENERATED_STEPS);
}

/* Gives %SCAN_RULE if @entry proves to be the start of a function, from which code leads to @pc. */
enum sysprof_scan sysprof_scan_from(struct sysprof_code *code, unsigned long entry,
				    unsigned long pc, struct sysprof_rule *rule)
{
	struct scan s;

	scan_init(&s, code, entry, true, rule);
	s.goal = pc;
	return follow(&s, FROM_ENTRY_STEPS);
}
