// SPDX-License-Identifier: GPL-2.0
/*
 * From a table entry to a rule.
 *
 * An entry is a program of DWARF call frame instructions (DWARF 5, 6.4) that
 * builds a table: a row for each stretch of the function, and a column for each
 * register. This runs the program as far as one address, and keeps only the
 * columns that a walk follows. The program has no jumps, and expressions are
 * matched against the few shapes that toolchains write, never evaluated, so the
 * work is linear in the size of the entry.
 */
#include <linux/kernel.h>
#include <linux/sysprof_cfi.h>

#include "dwarf.h"
#include "eh_frame.h"
#include "scalable.h"

enum {
	DW_CFA_nop			= 0x00,
	DW_CFA_set_loc			= 0x01,
	DW_CFA_advance_loc1		= 0x02,
	DW_CFA_advance_loc2		= 0x03,
	DW_CFA_advance_loc4		= 0x04,
	DW_CFA_offset_extended		= 0x05,
	DW_CFA_restore_extended		= 0x06,
	DW_CFA_undefined		= 0x07,
	DW_CFA_same_value		= 0x08,
	DW_CFA_register			= 0x09,
	DW_CFA_remember_state		= 0x0a,
	DW_CFA_restore_state		= 0x0b,
	DW_CFA_def_cfa			= 0x0c,
	DW_CFA_def_cfa_register		= 0x0d,
	DW_CFA_def_cfa_offset		= 0x0e,
	DW_CFA_def_cfa_expression	= 0x0f,
	DW_CFA_expression		= 0x10,
	DW_CFA_offset_extended_sf	= 0x11,
	DW_CFA_def_cfa_sf		= 0x12,
	DW_CFA_def_cfa_offset_sf	= 0x13,
	DW_CFA_val_offset		= 0x14,
	DW_CFA_val_offset_sf		= 0x15,
	DW_CFA_val_expression		= 0x16,
	DW_CFA_AARCH64_negate_ra_state	= 0x2d,
	DW_CFA_GNU_args_size		= 0x2e,
	/* These three carry an operand in their low bits. */
	DW_CFA_advance_loc		= 0x40,
	DW_CFA_offset			= 0x80,
	DW_CFA_restore			= 0xc0,
	DW_CFA_OPERAND			= 0x3f,
};

/* The first three are numbered as the bases of a rule are. */
enum {
	COL_FP0 = SYSPROF_BASE_FP0,
	COL_FP1 = SYSPROF_BASE_FP1,
	COL_SP = SYSPROF_BASE_SP,
	COL_CFA,
	COL_RA,
	NR_COLS,
	COL_OTHER = NR_COLS,
};

/* A base that no rule has: the table says that there is no such value. */
#define BASE_UNDEFINED	(SYSPROF_LOAD - 1)

/* A value as in a rule, with @add added after the load, and @scale granules before it. */
struct cell {
	s32	off;
	u8	how;
	u8	add;
	s16	scale;
};

struct row {
	struct cell	col[NR_COLS];
	bool		leaving;	/* past the body of a realigned frame */
};

/* Compilers nest remembered rows one deep. */
#define MAX_REMEMBERED	4

struct cfi {
	struct sysprof_cursor	*c;
	const struct sysprof_cie *cie;
	const struct sysprof_cfi_abi *abi;
	unsigned long		addr;	/* the address asked about */
	unsigned long		loc;	/* the address that the program has reached */
	struct sysprof_span	span;
	u64			kept;	/* a bit for each register that has a column */
	bool			done;
	bool			in_plt;
	unsigned int		rows;	/* those after the first */
	unsigned int		depth;
	struct row		row;
	struct row		initial;
	struct row		remembered[MAX_REMEMBERED];
};

static const struct cell unknown = { .how = SYSPROF_BASE_UNKNOWN };

static const struct row empty_row = {
	.col = {
		[COL_FP0]	= { .how = SYSPROF_BASE_FP0 },
		[COL_FP1]	= { .how = SYSPROF_BASE_FP1 },
		[COL_SP]	= { .how = SYSPROF_BASE_CFA },
		[COL_CFA]	= { .how = SYSPROF_BASE_UNKNOWN },
		[COL_RA]	= { .how = SYSPROF_BASE_UNKNOWN },
	},
};

static unsigned int column(const struct cfi *cfi, u64 reg)
{
	if (reg == cfi->cie->ra_column)
		return COL_RA;
	if (reg == cfi->abi->sp)
		return COL_SP;
	if (reg == cfi->abi->fp[0])
		return COL_FP0;
	return reg == cfi->abi->fp[1] ? COL_FP1 : COL_OTHER;
}

static u8 base(const struct cfi *cfi, u64 reg)
{
	unsigned int col = column(cfi, reg);

	if (col <= COL_SP)
		return col;
	return reg < cfi->abi->ip ? SYSPROF_BASE_REG + reg : SYSPROF_BASE_UNKNOWN;
}

static struct cell cell(u8 how, s64 off)
{
	if (off != (s32)off || (how & ~SYSPROF_LOAD) == SYSPROF_BASE_UNKNOWN)
		return unknown;
	return (struct cell) { .how = how, .off = off };
}

static s64 factored(const struct cfi *cfi, u64 n)
{
	return n * cfi->cie->data_align;
}

/*
 * To be asked before each change to the row. The first change past the address
 * ends both the span and the run, so rows that differ only in other registers
 * share one span.
 */
static bool may_change(struct cfi *cfi)
{
	if (cfi->loc > cfi->addr) {
		cfi->done = true;
		return false;
	}
	cfi->rows += cfi->span.first != cfi->loc;
	cfi->span.first = cfi->loc;
	return true;
}

static void set(struct cfi *cfi, unsigned int col, struct cell val)
{
	if (col != COL_OTHER && may_change(cfi))
		cfi->row.col[col] = val;
}

static void restore(struct cfi *cfi, u64 reg)
{
	unsigned int col = column(cfi, reg);

	if (col != COL_OTHER)
		set(cfi, col, cfi->initial.col[col]);
}

static struct cell same_value(const struct cfi *cfi, unsigned int col)
{
	if (col == COL_RA && cfi->abi->link)
		return cell(base(cfi, cfi->cie->ra_column), 0);
	return col == COL_OTHER ? unknown : empty_row.col[col];
}

static void set_cfa(struct cfi *cfi, struct cell val)
{
	struct cell *cfa = &cfi->row.col[COL_CFA];

	if (!may_change(cfi))
		return;
	if (cfa->how == (SYSPROF_LOAD | SYSPROF_BASE_FP0))
		cfi->row.leaving = true;
	*cfa = val;
}

static void advance(struct cfi *cfi, u64 delta)
{
	/* Past the function's end there is nothing more to learn. */
	if (delta > cfi->span.last - cfi->loc) {
		cfi->loc = cfi->span.last + 1;
		cfi->done = true;
	} else {
		cfi->loc += delta;
	}
}

/*
 * All entries of a PLT share one expression, which adds a word in the part of
 * an entry that follows its push: sp + off + ((ip & 15) >= push_end) * word.
 */
static struct cell match_plt(struct cfi *cfi, struct cell val)
{
	struct sysprof_cursor *c = cfi->c;
	u8 mask, push_end, shift;

	if (sysprof_get_sleb(c))
		return unknown;
	mask = sysprof_get_u8(c) - DW_OP_lit0;
	if (sysprof_get_u8(c) != DW_OP_and)
		return unknown;
	push_end = sysprof_get_u8(c) - DW_OP_lit0;
	if (sysprof_get_u8(c) != DW_OP_ge)
		return unknown;
	shift = sysprof_get_u8(c) - DW_OP_lit0;
	if (sysprof_get_u8(c) != DW_OP_shl || sysprof_get_u8(c) != DW_OP_plus ||
	    (mask | push_end) > 31 || shift > 3)
		return unknown;

	cfi->in_plt = true;
	return cell(val.how, (s64)val.off + (((cfi->addr & mask) >= push_end) << shift));
}

/* Matches register + offset, then perhaps a load, and then perhaps an addition. */
static struct cell match_expression(struct cfi *cfi, unsigned long end)
{
	struct sysprof_cursor *c = cfi->c;
	u8 op = sysprof_get_u8(c);
	struct cell val;
	u64 add;

	if (op < DW_OP_breg0 || op >= DW_OP_breg0 + cfi->abi->ip)
		return unknown;
	val = cell(base(cfi, op - DW_OP_breg0), sysprof_get_sleb(c));
	if (c->pos >= end || val.how == SYSPROF_BASE_UNKNOWN)
		return val;

	op = sysprof_get_u8(c);
	if (op == DW_OP_breg0 + cfi->abi->ip)
		return match_plt(cfi, val);
	if (op != DW_OP_deref)
		return unknown;
	val.how |= SYSPROF_LOAD;
	if (c->pos >= end)
		return val;

	if (sysprof_get_u8(c) != DW_OP_plus_uconst)
		return unknown;
	add = sysprof_get_uleb(c);
	val.add = add;
	return add <= U8_MAX ? val : unknown;
}

static struct cell match_scalable(struct cfi *cfi, unsigned long end, bool from_cfa)
{
	struct sysprof_term term;
	struct cell val;

	if (!sysprof_read_scalable(cfi->c, end, cfi->abi->granules, from_cfa, &term) ||
	    term.scale != (s16)term.scale)
		return unknown;
	val = cell(term.reg == SYSPROF_TERM_CFA ? SYSPROF_BASE_CFA : base(cfi, term.reg), term.off);
	val.scale = term.scale;
	return val;
}

/* Reads the expression for the CFA or a register. With @load it gives the place of the value. */
static struct cell expression(struct cfi *cfi, bool is_cfa, bool load)
{
	struct sysprof_cursor *c = cfi->c;
	u64 len = sysprof_get_uleb(c);
	unsigned long start = c->pos, end;
	struct cell val;

	sysprof_skip(c, len);
	end = c->pos;
	if (c->stop || !len)
		return unknown;

	c->pos = start;
	val = match_expression(cfi, end);
	if (cfi->abi->granules && val.how == SYSPROF_BASE_UNKNOWN) {
		c->pos = start;
		val = match_scalable(cfi, end, !is_cfa);
	}
	if (c->pos != end || (load && val.how & SYSPROF_LOAD))
		val = unknown;
	sysprof_seek(c, end, c->end);
	if (load && val.how != SYSPROF_BASE_UNKNOWN)
		val.how |= SYSPROF_LOAD;
	return val;
}

/* The instructions that give a register's column a new value. */
static void run_register_op(struct cfi *cfi, u8 op, u64 reg)
{
	struct sysprof_cursor *c = cfi->c;
	struct cell val;

	switch (op) {
	case DW_CFA_offset_extended:
		val = cell(SYSPROF_LOAD | SYSPROF_BASE_CFA, factored(cfi, sysprof_get_uleb(c)));
		break;
	case DW_CFA_offset_extended_sf:
		val = cell(SYSPROF_LOAD | SYSPROF_BASE_CFA, factored(cfi, sysprof_get_sleb(c)));
		break;
	case DW_CFA_val_offset:
		val = cell(SYSPROF_BASE_CFA, factored(cfi, sysprof_get_uleb(c)));
		break;
	case DW_CFA_val_offset_sf:
		val = cell(SYSPROF_BASE_CFA, factored(cfi, sysprof_get_sleb(c)));
		break;
	case DW_CFA_register:
		val = cell(base(cfi, sysprof_get_uleb(c)), 0);
		break;
	case DW_CFA_undefined:
		val = cell(BASE_UNDEFINED, 0);
		break;
	case DW_CFA_expression:
	case DW_CFA_val_expression:
		val = expression(cfi, false, op == DW_CFA_expression);
		break;
	case DW_CFA_same_value:
		val = same_value(cfi, column(cfi, reg));
		break;
	case DW_CFA_restore_extended:
		restore(cfi, reg);
		return;
	default:
		sysprof_fail(c, SYSPROF_NO_RULE);
		return;
	}
	set(cfi, column(cfi, reg), val);
}

static void run_op(struct cfi *cfi, u8 op)
{
	struct cell cfa = cfi->row.col[COL_CFA];
	u64 unit = cfi->cie->code_align;
	struct sysprof_cursor *c = cfi->c;
	u8 how;

	switch (op) {
	case DW_CFA_advance_loc ... DW_CFA_advance_loc + DW_CFA_OPERAND:
		advance(cfi, unit * (op & DW_CFA_OPERAND));
		break;
	case DW_CFA_advance_loc1:
		advance(cfi, unit * sysprof_get_u8(c));
		break;
	case DW_CFA_advance_loc2:
		advance(cfi, unit * sysprof_get_u16(c));
		break;
	case DW_CFA_advance_loc4:
		advance(cfi, unit * sysprof_get_u32(c));
		break;
	case DW_CFA_set_loc:
		advance(cfi, sysprof_eh_address(c, cfi->cie->encoding) - cfi->loc);
		break;
	case DW_CFA_def_cfa:
		how = base(cfi, sysprof_get_uleb(c));
		set_cfa(cfi, cell(how, sysprof_get_uleb(c)));
		break;
	case DW_CFA_def_cfa_sf:
		how = base(cfi, sysprof_get_uleb(c));
		set_cfa(cfi, cell(how, factored(cfi, sysprof_get_sleb(c))));
		break;
	case DW_CFA_def_cfa_register:
		how = base(cfi, sysprof_get_uleb(c));
		/* After an expression there is no offset to keep. */
		if (cfa.how & SYSPROF_LOAD || cfa.how == SYSPROF_BASE_UNKNOWN || cfa.scale)
			how = SYSPROF_BASE_UNKNOWN;
		set_cfa(cfi, cell(how, cfa.off));
		break;
	case DW_CFA_def_cfa_offset:
	case DW_CFA_def_cfa_offset_sf:
		how = cfa.how & SYSPROF_LOAD ? SYSPROF_BASE_UNKNOWN : cfa.how;
		set_cfa(cfi, cell(how, op == DW_CFA_def_cfa_offset ?
				  (s64)sysprof_get_uleb(c) : factored(cfi, sysprof_get_sleb(c))));
		break;
	case DW_CFA_def_cfa_expression:
		set_cfa(cfi, expression(cfi, true, false));
		break;
	case DW_CFA_remember_state:
		if (cfi->depth == MAX_REMEMBERED)
			sysprof_fail(c, SYSPROF_NO_RULE);
		else
			cfi->remembered[cfi->depth++] = cfi->row;
		break;
	case DW_CFA_restore_state:
		if (!cfi->depth)
			sysprof_fail(c, SYSPROF_NO_RULE);
		else if (may_change(cfi))
			cfi->row = cfi->remembered[--cfi->depth];
		break;
	case DW_CFA_GNU_args_size:
		sysprof_get_uleb(c);
		break;
	case DW_CFA_AARCH64_negate_ra_state:	/* A walk strips signatures from all addresses. */
	case DW_CFA_nop:
		break;
	case DW_CFA_offset ... DW_CFA_offset + DW_CFA_OPERAND:
		run_register_op(cfi, DW_CFA_offset_extended, op & DW_CFA_OPERAND);
		break;
	case DW_CFA_restore ... DW_CFA_restore + DW_CFA_OPERAND:
		restore(cfi, op & DW_CFA_OPERAND);
		break;
	default:
		run_register_op(cfi, op, sysprof_get_uleb(c));
	}
}

/*
 * Most instructions are of one or two bytes, and move on, resize the frame or concern other
 * registers. Runs those straight from the window, for as long as they come before the address.
 */
static void run_short_ops(struct cfi *cfi)
{
	unsigned long len = sysprof_at_hand(cfi->c), loc = cfi->loc, first = cfi->span.first;
	const unsigned long unit = cfi->cie->code_align, addr = cfi->addr;
	struct cell *cfa = &cfi->row.col[COL_CFA];
	const u8 *start, *op, *last;

	if (loc > addr || len < 2 || cfa->how > SYSPROF_BASE_SP || cfa->scale)
		return;
	start = sysprof_window_at(&cfi->c->window, cfi->c->pos);
	last = start + len - 1;

	for (op = start; op < last;) {
		unsigned long code = op[0];

		if (code - DW_CFA_advance_loc <= DW_CFA_OPERAND) {
			if (unit * (code - DW_CFA_advance_loc) > addr - loc)
				break;
			loc += unit * (code - DW_CFA_advance_loc);
			op++;
		} else if (code == DW_CFA_def_cfa_offset && op[1] < LEB_MORE) {
			cfi->rows += first != loc;
			first = loc;
			cfa->off = op[1];
			op += 2;
		} else if (code == DW_CFA_advance_loc1 && unit * op[1] <= addr - loc) {
			loc += unit * op[1];
			op += 2;
		} else if (code == DW_CFA_nop) {
			op++;
		} else if (code < DW_CFA_offset || cfi->kept & BIT_ULL(code & DW_CFA_OPERAND)) {
			break;
		} else if (code >= DW_CFA_restore) {
			op++;
		} else if (op[1] < LEB_MORE) {
			op += 2;
		} else {
			break;
		}
	}
	cfi->c->pos += op - start;
	cfi->loc = loc;
	cfi->span.first = first;
}

static void run(struct cfi *cfi, unsigned long insns, unsigned long end)
{
	struct sysprof_cursor *c = cfi->c;
	unsigned long loc;

	sysprof_seek(c, insns, end);
	while (!cfi->done) {
		run_short_ops(cfi);
		if (c->pos >= c->end)
			break;
		loc = cfi->loc;
		run_op(cfi, sysprof_get_u8(c));
		/* Half an instruction must not move the end of the span. */
		if (c->stop)
			cfi->loc = loc;
	}
}

/* The copy of a CIE's instructions stands in for the window, which stays at the entry. */
static void run_cie(struct cfi *cfi)
{
	struct sysprof_window *window = &cfi->c->window;
	unsigned long start = window->start, filled = window->filled;
	const struct sysprof_cie *cie = cfi->cie;
	const u8 *bytes = window->bytes;

	if (cie->end - cie->insns > sizeof(cie->copy)) {
		run(cfi, cie->insns, cie->end);
		return;
	}
	sysprof_window_set(window, cie->insns, cie->copy, cie->end - cie->insns);
	run(cfi, cie->insns, cie->end);
	sysprof_window_set(window, start, bytes, filled);
}

/*
 * longjmp() and setcontext() point the CFA at their buffer, and give the stack
 * pointer a column of its own. In a rule the two are one, so count from the
 * CFA's base instead.
 */
static void take_sp_as_cfa(struct row *row)
{
	struct cell cfa = row->col[COL_CFA], *val;

	for (val = row->col; val < row->col + NR_COLS; val++) {
		if ((val->how & ~SYSPROF_LOAD) != SYSPROF_BASE_CFA)
			continue;
		if (cfa.how & SYSPROF_LOAD || val->add || cfa.scale || val->scale)
			*val = unknown;
		else
			*val = cell(cfa.how | (val->how & SYSPROF_LOAD), (s64)cfa.off + val->off);
	}
	row->col[COL_CFA] = row->col[COL_SP];
}

/* A rule scales only its CFA. A slot that lies below all vectors counts from the CFA's base. */
static void unscale_slots(struct row *row)
{
	const struct cell *cfa = &row->col[COL_CFA];

	for (struct cell *val = row->col; val < row->col + NR_COLS; val++) {
		if (val == cfa || !val->scale)
			continue;
		if (val->how == (SYSPROF_LOAD | SYSPROF_BASE_CFA) && val->scale == -cfa->scale)
			*val = cell(SYSPROF_LOAD | cfa->how, (s64)cfa->off + val->off);
		else
			*val = unknown;
	}
}

static struct cell frame_register(const struct cfi *cfi, unsigned int col)
{
	const struct row *row = &cfi->row;
	struct cell val = row->col[col];

	/*
	 * In a stale epilogue, all registers are restored once the CFA is back
	 * on the stack pointer. Before that, the table does not tell.
	 */
	if (row->leaving && val.how == (SYSPROF_LOAD | SYSPROF_BASE_FP0) &&
	    cfi->abi->stale_epilogues && !(row->col[COL_CFA].how & SYSPROF_LOAD))
		return row->col[COL_CFA].how == SYSPROF_BASE_SP ? empty_row.col[col] : unknown;
	return val.how == BASE_UNDEFINED || val.add ? unknown : val;
}

/*
 * Assembly may keep its frame in a scratch register even across a call, to a
 * helper that leaves the register alone. No table says that of the helper.
 */
static bool hangs_on_scratch(const struct cfi *cfi)
{
	unsigned int base = cfi->row.col[COL_CFA].how & ~SYSPROF_LOAD;

	return base >= SYSPROF_BASE_REG && cfi->abi->scratch & BIT(base - SYSPROF_BASE_REG);
}

static enum sysprof_stop make_rule(struct cfi *cfi, struct sysprof_rule *rule)
{
	struct cell *col = cfi->row.col, *cfa = &col[COL_CFA], *ra = &col[COL_RA];
	unsigned int i;
	s64 context;

	if (ra->how == BASE_UNDEFINED)
		return SYSPROF_ROOT;
	if (cfi->abi->granules)
		unscale_slots(&cfi->row);
	if (col[COL_SP].how != SYSPROF_BASE_CFA || col[COL_SP].off)
		take_sp_as_cfa(&cfi->row);
	if (cfa->how == SYSPROF_BASE_UNKNOWN || cfa->how == BASE_UNDEFINED ||
	    ra->how == SYSPROF_BASE_UNKNOWN || ra->add || cfa->scale < 0)
		return SYSPROF_NO_RULE;

	*rule = (struct sysprof_rule) {
		.cfa		= cfa->how,
		.cfa_off	= cfa->off,
		.cfa_add	= cfa->add,
		.ra		= ra->how,
		.ra_off		= ra->off,
	};
	for (i = 0; i < SYSPROF_NR_FP; i++) {
		struct cell val = frame_register(cfi, i);

		rule->fp[i] = val.how;
		rule->fp_off[i] = val.off;
	}
	if (hangs_on_scratch(cfi))
		rule->flags = SYSPROF_RULE_LIVE_REGS;
	if (cfa->scale) {
		rule->flags |= SYSPROF_RULE_SCALED;
		rule->cfa_scale = cfa->scale;
	}
	if (!cfi->cie->signal)
		return SYSPROF_OK;

	/* The stack pointer is loaded from the kernel's sigcontext, which places that. */
	context = (s64)cfa->off - cfi->abi->context_sp;
	if (cfa->how == (SYSPROF_LOAD | SYSPROF_BASE_SP) && context == (u16)context) {
		rule->flags = SYSPROF_RULE_SIGNAL;
		rule->context_off = context;
	}
	return SYSPROF_OK;
}

static enum sysprof_stop run_entry(struct sysprof_cursor *c, const struct sysprof_cfi_abi *abi,
				   const struct sysprof_fde *fde, unsigned long addr,
				   struct sysprof_rule *rule, struct sysprof_cfi_row *row)
{
	/* An initialiser would clear the remembered rows too, on every miss. */
	struct cfi cfi __uninitialized;

	cfi.c = c;
	cfi.cie = fde->cie;
	cfi.abi = abi;
	cfi.addr = addr;
	cfi.loc = fde->start;
	cfi.span.first = fde->start;
	cfi.span.last = fde->start + fde->size - 1;
	cfi.kept = BIT_ULL(abi->sp) | BIT_ULL(abi->fp[0]) | BIT_ULL(abi->fp[1]) |
		   BIT_ULL(fde->cie->ra_column & DW_CFA_OPERAND);
	cfi.done = false;
	cfi.in_plt = false;
	cfi.rows = 0;
	cfi.depth = 0;
	cfi.row = empty_row;
	cfi.row.col[COL_RA] = same_value(&cfi, COL_RA);
	cfi.initial = cfi.row;

	run_cie(&cfi);
	cfi.initial = cfi.row;
	if (!cfi.done && !c->stop)
		run(&cfi, fde->insns, fde->end);

	/* Trouble past the address only cuts the span short. */
	if (c->stop && cfi.loc <= addr)
		return c->stop;
	if (c->stop || cfi.done)
		cfi.span.last = cfi.loc - 1;
	if (cfi.in_plt)
		cfi.span = (struct sysprof_span) { addr, addr };
	*row = (struct sysprof_cfi_row){ cfi.span, cfi.rows == 1 && !cfi.done };
	return make_rule(&cfi, rule);
}

/**
 * sysprof_cfi_rule - look an address up in .eh_frame
 * @code: the code that holds @addr
 * @tables: its tables
 * @abi: what they mean
 * @addr: an address within an instruction; for a caller, within its call
 * @rule: the result
 * @row: may be set to where that holds
 * @stop: set as sysprof_find_rule() returns
 *
 * Context: Any. Sleeps only if @code->may_sleep.
 * Return: False if the tables have no entry for @addr.
 */
bool sysprof_cfi_rule(struct sysprof_code *code, const struct sysprof_tables *tables,
		      const struct sysprof_cfi_abi *abi, unsigned long addr,
		      struct sysprof_rule *rule, struct sysprof_cfi_row *row,
		      enum sysprof_stop *stop)
{
	struct sysprof_cursor c __uninitialized;
	struct sysprof_fde fde __uninitialized;

	sysprof_cursor_init(&c, code, tables->ptr_size);
	if (!sysprof_eh_find(&c, tables, addr, &fde)) {
		*stop = c.stop;
		return c.stop;
	}
	*stop = run_entry(&c, abi, &fde, addr, rule, row);
	return true;
}
