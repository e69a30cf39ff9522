// SPDX-License-Identifier: GPL-2.0
/*
 * Finding a rule without tables, by following the code to a return.
 *
 * Along the way sp, bp and bx are kept in terms of their values at the start.
 * At the return, sp locates the return address. The other two then hold the
 * caller's values, so one that was not reloaded was never changed, and only the
 * instructions that build and drop frames need to be understood.
 *
 * The danger is a call that never returns, after which the path runs into
 * unrelated code. The ABI aligns the stack to 16 bytes at each call, so a result
 * is believed only if it aligns every call on its path.
 */
#include <linux/kernel.h>
#include <linux/string.h>

#include "decode.h"
#include "scan.h"

#define CALL_ALIGN	16
#define ENTRY_STEPS	32
/* Dropping a frame does not count as a step, up to this many instructions. */
#define FREE_STEPS	12

/**
 * struct value - a register's content, in terms of the frame at the start
 * @off: as in a rule
 * @pushed: for a stack address, the highest offset from its base that has been
 *	written since the start or was never part of the frame
 * @calls: for a stack address, a bit for each offset modulo %CALL_ALIGN at
 *	which a call was made
 * @how: as in a rule
 */
struct value {
	s32	off;
	s32	pushed;
	u16	calls;
	u8	how;
};

/* Registers are numbered as the bases of a rule are. */
enum { BP = SYSPROF_BASE_FP0, BX = SYSPROF_BASE_FP1, SP = SYSPROF_BASE_SP, OTHER };

struct route {
	unsigned long	pc;
	struct value	reg[OTHER];
	struct {
		struct value place, content;
	} saved[SYSPROF_NR_FP];
	bool		called;		/* a call lies behind, which may not return */
	bool		just_called;
	bool		forked;
};

struct scan {
	struct sysprof_code	*code;
	struct sysprof_rule	*rule;
	enum sysprof_scan	found;
	unsigned long		start;
	struct route		path;
	u64			turns[4];	/* which way each branch went last */
	struct sysprof_window	window;
};

enum step { GO_ON, DEAD_END, FINISHED };

static const struct value unknown = { .how = SYSPROF_BASE_UNKNOWN };

static unsigned int followed(unsigned int reg)
{
	return reg == REG_SP ? SP : reg == REG_BP ? BP : reg == REG_BX ? BX : OTHER;
}

static bool is_address(struct value val)
{
	return val.how <= SYSPROF_BASE_SP;
}

static struct value plus(struct value val, s64 delta)
{
	delta += val.off;
	/* The margin spares the callers their own checks for overflow. */
	if (!is_address(val) || delta > S32_MAX / 2 || delta < S32_MIN / 2)
		return unknown;
	val.off = delta;
	return val;
}

/* @reg plus @disp */
static struct value address(const struct route *p, unsigned int reg, s32 disp)
{
	return followed(reg) == OTHER ? unknown : plus(p->reg[followed(reg)], disp);
}

static struct value load(const struct route *p, struct value place)
{
	unsigned int i;

	if (!is_address(place))
		return unknown;
	for (i = 0; i < SYSPROF_NR_FP; i++) {
		if (p->saved[i].place.how == place.how && p->saved[i].place.off == place.off)
			return p->saved[i].content;
	}
	if (place.off <= place.pushed)
		return unknown;
	place.how |= SYSPROF_LOAD;
	return place;
}

static void store(struct route *p, struct value place, unsigned int reg)
{
	unsigned int i = followed(reg);

	/* Only the first store of a register can be the one that saves it. */
	if (i < SYSPROF_NR_FP && is_address(place) && !is_address(p->saved[i].place)) {
		p->saved[i].place = place;
		p->saved[i].content = p->reg[i];
	}
}

static void push(struct scan *s, unsigned int reg)
{
	struct value *sp = &s->path.reg[SP];

	*sp = plus(*sp, -s->code->word);
	sp->pushed = max(sp->pushed, sp->off);
	store(&s->path, *sp, reg);
}

/* Gives a value of the caller in terms of the CFA, or as it stands. */
static void set_register(struct sysprof_rule *rule, unsigned int i, struct value val)
{
	rule->fp[i] = SYSPROF_BASE_UNKNOWN;
	rule->fp_off[i] = 0;
	if (val.how == (SYSPROF_LOAD | rule->cfa) && val.off < rule->cfa_off) {
		rule->fp[i] = SYSPROF_LOAD | SYSPROF_BASE_CFA;
		rule->fp_off[i] = val.off - rule->cfa_off;
	} else if (val.how == i && !val.off) {
		rule->fp[i] = i;
	}
}

/* Makes the rule for a return address at @place, if that is plausible. */
static bool make_rule(struct scan *s, struct value place, struct value bp, struct value bx)
{
	int word = s->code->word;
	struct value cfa = plus(place, word);

	if (!is_address(cfa) || place.off <= place.pushed || !IS_ALIGNED(place.off, word) ||
	    cfa.calls & ~BIT(cfa.off & (CALL_ALIGN - 1)))
		return false;

	*s->rule = (struct sysprof_rule) {
		.cfa		= cfa.how,
		.cfa_off	= cfa.off,
		.ra		= SYSPROF_LOAD | SYSPROF_BASE_CFA,
		.ra_off		= -word,
	};
	set_register(s->rule, BP, bp);
	set_register(s->rule, BX, bx);
	s->found = SCAN_RULE;
	return true;
}

static enum step leave_function(struct scan *s)
{
	const struct value *reg = s->path.reg;

	return make_rule(s, reg[SP], reg[BP], reg[BX]) ? FINISHED : DEAD_END;
}

/* Was the instruction before the start the one that saves bp at sp + @off? */
static bool just_saved_bp(struct scan *s, s32 off)
{
	char near[] = "\x48\x89\x6c\x24", far[] = "\x48\x89\xac\x24\0\0\0";

	near[4] = off;
	memcpy(far + 4, &off, sizeof(off));
	return (!off && sysprof_code_is(&s->window, s->start - 1, "\x55", 1)) ||
	       (off == (s8)off &&
		sysprof_code_is(&s->window, s->start - sizeof(near), near, sizeof(near))) ||
	       sysprof_code_is(&s->window, s->start - sizeof(far), far, sizeof(far));
}

/*
 * bp is about to get a value that is no reload, so it does not point at this
 * function's frame now. If it is being pointed at its own saved copy, this is a
 * prologue, and the rule that follows will do in case no return is found.
 */
static void overwrite_bp(struct scan *s, struct value val)
{
	struct route *p = &s->path;
	struct value old = load(p, val);

	if (p->called || s->found != SCAN_NOTHING)
		return;
	s->found = SCAN_SCRATCH;
	if (val.how == SYSPROF_BASE_SP &&
	    (old.how == SYSPROF_BASE_FP0 || (p->reg[BP].how == BP && just_saved_bp(s, val.off)))) {
		val.pushed = min(val.pushed, val.off);
		make_rule(s, plus(val, s->code->word), p->reg[BP], p->reg[BX]);
	}
}

static void assign(struct scan *s, unsigned int reg, struct value val, bool reload)
{
	unsigned int i = followed(reg);

	if (i == BP && !reload)
		overwrite_bp(s, val);
	if (i != OTHER)
		s->path.reg[i] = val;
}

static void pop(struct scan *s, unsigned int reg)
{
	struct route *p = &s->path;
	struct value val = load(p, p->reg[SP]);

	p->reg[SP] = plus(p->reg[SP], s->code->word);
	assign(s, reg, val, true);
}

static void note_call(struct route *p)
{
	p->reg[SP].calls |= BIT(p->reg[SP].off & (CALL_ALIGN - 1));
	p->called = true;
	p->just_called = true;
}

/* Position-independent 32-bit code calls mov (%esp), %reg; ret at any alignment. */
static bool is_pc_thunk(struct scan *s, unsigned long target)
{
	return s->code->word == 4 && sysprof_code_is(&s->window, target, "\x8b", 1) &&
	       sysprof_code_is(&s->window, target + 2, "\x24\xc3", 2);
}

/* Each visit to a branch takes the other arm, which gets out of any loop. */
static void branch(struct scan *s, s32 disp)
{
	unsigned long pc = s->path.pc;
	u8 hash = pc ^ pc >> 8;
	u64 bit = BIT_ULL(hash % 64);

	if (s->turns[hash / 64] & bit)
		s->path.pc += disp;
	s->turns[hash / 64] ^= bit;
	s->path.forked = true;
}

static enum step run_group5(struct scan *s, const struct op *op)
{
	switch (op->select) {
	case GROUP5_CALL:
		note_call(&s->path);
		break;
	case GROUP5_PUSH:
		push(s, REG_NONE);
		break;
	case GROUP5_JMP:
		/* Through the GOT it is a tail call. Otherwise it could be a switch. */
		if (op->global || (s->code->word == 4 && op->base == REG_BX))
			return leave_function(s);
		fallthrough;
	case GROUP5_JMP_FAR:
		return DEAD_END;
	}
	return GO_ON;
}

/* The instructions that neither jump nor use the stack pointer implicitly */
static void run_data_op(struct scan *s, const struct op *op)
{
	struct route *p = &s->path;
	struct value place = op->full ? address(p, op->base, op->disp) : unknown;
	struct value val = unknown;
	unsigned int dest = op->reg;

	switch (op->code) {
	case OP_ALU_IMM:
	case OP_ALU_IMM8:
		if (op->select == ALU_CMP)
			return;
		dest = op->rm;
		if (op->select == ALU_ADD || op->select == ALU_SUB)
			val = plus(address(p, dest, 0),
				   op->select == ALU_ADD ? op->imm : -(s64)op->imm);
		break;
	case OP_STORE:
		if (op->base == REG_SP)
			store(p, place, op->reg);
		dest = op->rm;
		val = address(p, op->reg, 0);
		break;
	case OP_LOAD:
		if (op->rm != REG_NONE) {
			val = address(p, op->rm, 0);
		} else if (op->full && (op->base == REG_SP || op->base == REG_BP)) {
			assign(s, dest, load(p, place), true);
			return;
		}
		break;
	case OP_LEA:
		val = place;
		break;
	case OP_CMP:
	case OP_CMP_LOAD:
		/* A loop that probes the stack lowers sp an unknown number of times. */
		if (op->rm != REG_NONE && (op->rm == REG_SP || op->reg == REG_SP) &&
		    p->reg[SP].off < 0)
			p->reg[SP] = unknown;
		return;
	case OP_XCHG:
		assign(s, op->rm, unknown, false);
		break;
	case OP_STORE_IMM:
		dest = op->rm;
		break;
	case OP_MOV_IMM ... OP_MOV_IMM + 7:
	case OP_MOVSXD:
	case OP_MOVZX8:
	case OP_MOVZX16:
		break;
	default:
		/* Of arithmetic's eight rows, column 1 writes r/m and column 3 reg. */
		if (op->code >= OP_CMP || (op->code & 5) != 1)
			return;
		if (!(op->code & 2))
			dest = op->rm;
	}
	assign(s, dest, op->full ? val : unknown, false);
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
		p->pc += op->imm;
		break;
	case OP_JCC8 ... OP_JCC8 + 15:
	case OP_JCC ... OP_JCC + 15:
	case OP_LOOPNE ... OP_JCXZ:
		branch(s, op->imm);
		break;
	case OP_CALL:
		if (!op->imm)
			push(s, REG_NONE);
		else if (!is_pc_thunk(s, p->pc + op->imm))
			note_call(p);
		break;
	case OP_GROUP5:
		return run_group5(s, op);
	case OP_PUSH ... OP_PUSH + 7:
		/* 64-bit code pushes bp only in a prologue: the next function's. */
		if (op->reg == REG_BP && p->called && s->code->word == 8)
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
		p->reg[SP] = p->reg[BP];
		pop(s, REG_BP);
		break;
	case OP_NOP:
	case OP_LONG_NOP:
		/* Padding after a call suggests that it does not return. */
		return just_called ? DEAD_END : GO_ON;
	default:
		if (sysprof_is_dead_end(op))
			return DEAD_END;
		if (just_called && op->code == OP_LEA && op->base == op->reg && !op->disp)
			return DEAD_END;
		run_data_op(s, op);
	}
	return GO_ON;
}

static void start_path(struct scan *s, bool interrupted)
{
	struct route *p = &s->path;

	*p = (struct route) {
		.pc		= s->start,
		.reg[BP]	= { .how = BP, .pushed = S32_MIN },
		.reg[BX]	= { .how = BX, .pushed = S32_MIN },
		.reg[SP]	= { .how = SP, .pushed = -1 },
		.saved		= { { .place = unknown }, { .place = unknown } },
	};
	if (!interrupted)
		note_call(p);
}

/* Does the return address at the start come from a call to a thunk? */
static bool returns_from_thunk(struct scan *s)
{
	unsigned int len = 5;
	const u8 *call = sysprof_window_get(&s->window, s->start - len, len);
	s32 disp;

	if (!call || call[0] != OP_CALL)
		return false;
	memcpy(&disp, call + 1, sizeof(disp));
	return is_pc_thunk(s, s->start + disp);
}

static void scan_init(struct scan *s, struct sysprof_code *code, unsigned long pc)
{
	s->code = code;
	s->found = SCAN_NOTHING;
	s->start = pc;
	sysprof_window_init(&s->window, code, code->start, code->end);
	memset(s->turns, 0, sizeof(s->turns));
}

/* Follows at most @steps instructions, over as many paths as that allows. */
enum sysprof_scan sysprof_scan(struct sysprof_code *code, unsigned long pc, bool interrupted,
			       unsigned int steps, struct sysprof_rule *rule)
{
	unsigned int free_steps = FREE_STEPS;
	enum step step;
	struct scan s;
	struct op op;

	scan_init(&s, code, pc);
	s.rule = rule;
	interrupted = interrupted || (code->word == 4 && returns_from_thunk(&s));
	start_path(&s, interrupted);

	while (steps && !s.window.failed) {
		s32 sp = s.path.reg[SP].off;

		if (!sysprof_spend(code, 1))
			return SCAN_BUDGET;
		step = sysprof_decode(&s.window, s.path.pc, &op) ? run_op(&s, &op) : DEAD_END;
		if (step == FINISHED || (step == DEAD_END && !s.path.forked))
			break;
		if (step == DEAD_END)
			start_path(&s, interrupted);

		if (step == GO_ON && s.path.reg[SP].off > sp && free_steps)
			free_steps--;
		else
			steps--;
	}
	return s.window.failed ? SCAN_UNREADABLE : s.found;
}

/* Does a short run of code from @from lead to @pc, with no jump on the way? */
bool sysprof_scan_reaches(struct sysprof_code *code, unsigned long from, unsigned long pc)
{
	unsigned int steps;
	struct scan s;
	struct op op;

	if (pc - from > ENTRY_STEPS * SYSPROF_WINDOW_READ)
		return false;

	scan_init(&s, code, from);
	for (steps = 0; from < pc && steps < ENTRY_STEPS; steps++, from += op.len) {
		if (!sysprof_decode(&s.window, from, &op) || sysprof_is_dead_end(&op) ||
		    op.code == OP_RET || op.code == OP_JMP || op.code == OP_JMP8 ||
		    (op.code == OP_GROUP5 && op.select == GROUP5_JMP))
			return false;
	}
	return from == pc;
}
