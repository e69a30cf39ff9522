// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the code to a return, along both arms of each branch. What the return
 * jumps to and the stack pointer that it leaves are the rule.
 *
 * Calls are assumed to return. After one that does not, the path runs on into
 * code that is not its own, but ra is unknown by then, and that code does not
 * reload it. So such a path leads to no answer, and not to a wrong one.
 *
 * A path also ends where it meets an address whose rule is known, since that
 * rule sums up the rest of the way.
 */
#include "forward.h"
#include "idioms.h"
#include "skim.h"

#define MAX_STEPS	1536
#define MAX_FORKS	32
#define MAX_STATES	4
#define SEEN_BITS	7
#define STACK_ALIGN	8

/**
 * struct forks - the arms of branches that are yet to be followed
 * @nr: the length of @places
 * @nr_states: the length of @states
 * @origin: what @places count from
 * @places: where the arms begin
 * @states: each is that of the arms from its @first on, up to the next one's
 */
struct forks {
	unsigned int	nr;
	unsigned int	nr_states;
	unsigned long	origin;
	s32		places[MAX_FORKS];
	struct saved_state {
		struct values	values;
		struct caller	entry;
		unsigned int	first;
	}		states[MAX_STATES];
};

/**
 * struct search - a search in progress
 * @scan: the code
 * @caller: the best answer so far
 * @found: what that rests on
 * @interrupted: registers other than the callee-saved ones can be read
 * @guessing: paths go on after an indirect jump
 * @framed: the path had made a frame by the latest such jump
 * @steps: how many more instructions may be decoded
 * @entry: how things stood before the path made a frame, if its @entry.sp is known
 * @values: the path's state
 * @forks: see there
 */
struct search {
	struct scan	*scan;
	struct caller	*caller;
	enum found	found;
	bool		interrupted;
	bool		guessing;
	bool		framed;
	int		steps;
	struct caller	entry;
	struct values	values;
	struct forks	*forks;
};

static bool is_frame_base(struct value value)
{
	return reg_of(value) == R_SP || reg_of(value) == R_S8 || reg_of(value) == R_S1;
}

static bool is_plausible(const struct search *search, struct value sp, struct value ra)
{
	if (kind_of(sp) != VALUE_REG || !is_frame_base(sp) ||
	    (reg_of(sp) == R_SP && (off_of(sp) < 0 || off_of(sp) % STACK_ALIGN)))
		return false;
	if (kind_of(ra) == VALUE_REG)
		return !off_of(ra) && reg_of(ra) != R_ZERO && reg_of(ra) != R_SP &&
		       (search->interrupted || is_frame_base(ra));
	if (kind_of(ra) != VALUE_SAVED || !is_frame_base(ra))
		return false;
	return reg_of(ra) != reg_of(sp) ||
	       (off_of(ra) < off_of(sp) && (reg_of(ra) != R_SP || off_of(ra) >= 0));
}

/* A prologue may copy sp to s8 first, and then save through the one what is loaded by the other. */
static struct value unalias(const struct values *values, struct value value)
{
	if (kind_of(value) != VALUE_SAVED || reg_of(value) != R_S8)
		return value;
	return sysprof_values_stored(values, make_value(VALUE_REG, R_SP, off_of(value)), value);
}

static struct caller caller_now(const struct values *values, struct value ra)
{
	struct caller caller = { .sp = values->regs[R_SP], .ra = unalias(values, ra) };
	unsigned int i;

	for (i = 0; i < SYSPROF_NR_FP; i++)
		caller.fp[i] = unalias(values, values->regs[frame_reg(i)]);
	return caller;
}

static void keep_if_better(struct search *search, enum found found, struct caller caller)
{
	if (search->guessing)
		found = kind_of(caller.ra) == VALUE_SAVED || off_of(caller.sp) || search->framed ?
			FOUND_PAST_TABLE : FOUND_BARE_PAST_TABLE;
	if (found > search->found && is_plausible(search, caller.sp, caller.ra)) {
		search->found = found;
		*search->caller = caller;
	}
}

/* The path leaves the function, and @ra is where that will return to. */
static void exit_function(struct search *search, enum found found, struct value ra)
{
	keep_if_better(search, found, caller_now(&search->values, ra));
}

/* What one part of a rule comes to, given the path's registers. */
static struct value evaluate(const struct values *values, struct value cfa, u8 how, s32 off)
{
	unsigned int base = how & ~SYSPROF_LOAD;
	struct value value = UNKNOWN;

	if (base == SYSPROF_BASE_CFA)
		value = cfa;
	else if (base == SYSPROF_BASE_SP)
		value = values->regs[R_SP];
	else if (base < SYSPROF_NR_FP)
		value = values->regs[frame_reg(base)];
	else if (base - SYSPROF_BASE_REG < NR_REGS)
		value = values->regs[base - SYSPROF_BASE_REG];
	value = value_plus(value, off);
	if (!(how & SYSPROF_LOAD))
		return value;
	return kind_of(value) == VALUE_REG ? sysprof_values_load(values, value) : UNKNOWN;
}

/* Ends the search if the path has reached @pc, and the rule there is known. */
static bool use_known_rule(struct search *search, unsigned long pc, bool interrupted)
{
	struct sysprof_code *code = search->scan->code;
	const struct values *values = &search->values;
	struct sysprof_rule rule;
	struct caller caller;
	unsigned int i;

	if (!code->known || search->guessing || !sysprof_spend(code, 1) ||
	    !code->known(code, pc, interrupted, &rule) || rule.flags)
		return false;

	caller.sp = evaluate(values, UNKNOWN, rule.cfa, rule.cfa_off);
	caller.ra = unalias(values, evaluate(values, caller.sp, rule.ra, rule.ra_off));
	for (i = 0; i < SYSPROF_NR_FP; i++)
		caller.fp[i] = unalias(values,
				       evaluate(values, caller.sp, rule.fp[i], rule.fp_off[i]));
	keep_if_better(search, FOUND_RETURN, caller);
	return search->found == FOUND_RETURN;
}

/* Paths that agree on the frame share a state, which keeps what they agree on. */
static bool merge_state(struct saved_state *state, const struct search *search)
{
	const struct values *values = &search->values;
	struct values *into = &state->values;

	if (!same_value(into->regs[R_SP], values->regs[R_SP]) ||
	    !same_value(into->regs[R_RA], values->regs[R_RA]))
		return false;
	return sysprof_values_merge(into, values);
}

/* With no room left, the arm is not followed. */
static void fork_to(struct search *search, unsigned long pc)
{
	struct forks *forks = search->forks;

	if (forks->nr == MAX_FORKS)
		return;
	if (!forks->nr_states || !merge_state(&forks->states[forks->nr_states - 1], search)) {
		if (forks->nr_states == MAX_STATES)
			return;
		forks->states[forks->nr_states++] =
			(struct saved_state){ search->values, search->entry, forks->nr };
	}
	forks->places[forks->nr++] = pc - forks->origin;
	search->values.changed = 0;
}

static unsigned long next_fork(struct search *search)
{
	struct forks *forks = search->forks;
	const struct saved_state *state;

	if (!forks->nr)
		return 0;
	state = &forks->states[forks->nr_states - 1];
	search->values = state->values;
	search->entry = state->entry;
	search->values.changed = 0;
	/* The next merge is with another state, so any register may differ. */
	if (--forks->nr == state->first) {
		forks->nr_states--;
		search->values.changed = ~0U;
	}
	return forks->origin + forks->places[forks->nr];
}

/* Returns false if the path has reached the prologue of a function, and so its end. */
static __always_inline bool run(struct search *search, unsigned long pc, const struct insn *insn)
{
	struct values *values = &search->values;
	struct value before = values->regs[R_SP], ra = values->regs[R_RA], after;

	search->steps--;
	if (!insn->nr_ops && !(insn->clobbers & values->known))
		return true;
	sysprof_values_run(values, search->scan, pc, insn);
	after = values->regs[R_SP];
	if (!same_value(before, after) && !is_known(search->entry.sp) &&
	    kind_of(before) == VALUE_REG && is_based_on(after, reg_of(before)) &&
	    off_of(after) < off_of(before)) {
		search->entry = caller_now(values, ra);
		search->entry.sp = before;
	}

	if (!stores_reg(insn, R_RA))
		return true;
	if (!is_known(search->entry.sp)) {
		/* Or else ra is in use as a temporary, and is being spilled. */
		if (same_value(ra, initial(R_RA)) && !search->guessing)
			search->found = max(search->found, FOUND_MID_PROLOGUE);
		return true;
	}
	/* Where a function begins, the frame is as it is on return. */
	search->entry.ra = unalias(values, ra);
	if (!search->guessing || search->framed)
		keep_if_better(search, FOUND_RETURN, search->entry);
	return false;
}

/* Has a path been here before, with the same frame? */
static bool seen_before(u16 *seen, unsigned long pc, const struct values *values)
{
	u32 hash = (pc ^ values->regs[R_SP].bits * 31 ^ values->regs[R_RA].bits << 19) *
		   0x9e3779b1U;
	u16 *slot = &seen[hash >> (32 - SEEN_BITS)], tag = hash >> 8 | 1;
	bool found = *slot == tag;

	*slot = tag;
	return found;
}

static void leave(struct search *search, const struct insn *insn, struct value to, bool via_t9)
{
	const struct value *regs = search->values.regs;
	struct value sp = regs[R_SP], ra = regs[R_RA];

	if (insn->reg == R_RA || same_value(to, initial(R_RA)))
		exit_function(search, FOUND_RETURN, to);
	else if (via_t9 && kind_of(to) != VALUE_SUM)
		exit_function(search, kind_of(ra) == VALUE_SAVED ? FOUND_RETURN : FOUND_TAIL_CALL,
			      ra);
	/* MIPS16e can reload ra only with RESTORE, and may return through any register. */
	else if (kind_of(to) == VALUE_SAVED && reg_of(to) == R_SP && is_based_on(sp, R_SP) &&
		 off_of(sp) > 0)
		exit_function(search, FOUND_RETURN, to);
}

/* Runs an instruction that changes the flow, and its slot. Returns where to go on, or 0. */
static unsigned long transfer(struct search *search, unsigned long pc, const struct insn *insn)
{
	const struct sysprof_code *code = search->scan->code;
	struct values *values = &search->values;
	struct value to = values->regs[insn->reg];
	unsigned long next = pc + insn->len;
	bool via_t9 = insn->reg == R_T9;
	struct insn slot;

	if (insn->flow == FLOW_CALL && !insn->target && via_t9 &&
	    sysprof_is_lazy_call(search->scan, pc)) {
		exit_function(search, FOUND_RETURN, values->regs[R_RA]);
		return 0;
	}
	if (insn->slot && !insn->likely && insn->flow != FLOW_JUMP_REG &&
	    sysprof_skim(search->scan, values, next, 1)) {
		next += sizeof(u32);
	} else if (insn->slot) {
		if (!sysprof_decode(search->scan, next, &slot) || slot.flow != FLOW_NEXT)
			return insn->flow == FLOW_BRANCH ? insn->target : 0;
		if (insn->likely && insn->flow == FLOW_BRANCH)
			fork_to(search, next + slot.len);
		if (!run(search, next, &slot))
			return 0;
		next += slot.len;
		via_t9 |= slot.nr_ops && slot.ops[0].dst == R_T9 && slot.ops[0].src == insn->reg;
	}

	switch (insn->flow) {
	case FLOW_CALL:
		if (insn->target == next) {
			values->regs[R_RA] = UNKNOWN;
			return next;
		}
		search->found = max(search->found, FOUND_CALL);
		sysprof_values_call(values);
		search->entry.sp = UNKNOWN;
		return use_known_rule(search, next, false) ? 0 : next;
	case FLOW_BRANCH:
		if (insn->likely)
			return insn->target;
		/* Returns tend to lie ahead. */
		fork_to(search, min(next, insn->target));
		return max(next, insn->target);
	case FLOW_JUMP:
		if (insn->target < code->start || insn->target >= code->end)
			exit_function(search, FOUND_TAIL_CALL, values->regs[R_RA]);
		return insn->target;
	default:
		leave(search, insn, to, via_t9);
		if (!search->guessing || insn->reg == R_RA || (via_t9 && kind_of(to) != VALUE_SUM))
			return 0;
		search->framed = is_known(search->entry.sp);
		return next;
	}
}

static noinline void follow_paths(struct search *search, unsigned long pc)
{
	enum found enough = search->guessing ? FOUND_PAST_TABLE : FOUND_RETURN;
	u16 seen[1 << SEEN_BITS] = {};
	struct insn insn;

	while (pc && search->steps > 0 && search->found < enough &&
	       search->scan->stop != SYSPROF_BUDGET) {
		pc += sysprof_skim(search->scan, &search->values, pc, UINT_MAX) * sizeof(u32);
		if (!sysprof_decode(search->scan, pc, &insn) || insn.flow == FLOW_STOP ||
		    !run(search, pc, &insn)) {
			pc = 0;
		} else if (insn.flow == FLOW_NEXT || insn.flow == FLOW_SYSCALL) {
			if (insn.flow == FLOW_SYSCALL)
				sysprof_values_syscall(&search->values);
			pc += insn.len;
			continue;
		} else {
			pc = transfer(search, pc, &insn);
		}
		if (!pc || seen_before(seen, pc, &search->values)) {
			do {
				pc = next_fork(search);
			} while (pc && seen_before(seen, pc, &search->values));
		}
		if (pc && search->found < enough)
			use_known_rule(search, pc, true);
	}
}

static noinline void follow_with_forks(struct search *search, unsigned long pc)
{
	struct forks forks __uninitialized;

	forks.nr = 0;
	forks.nr_states = 0;
	forks.origin = pc;
	search->forks = &forks;
	follow_paths(search, pc);
	search->forks = NULL;
}

enum found sysprof_scan_forward(struct scan *scan, unsigned long pc, bool interrupted,
				bool guessing, struct caller *caller)
{
	struct search search = {
		.scan = scan, .caller = caller, .interrupted = interrupted, .guessing = guessing,
		.steps = MAX_STEPS,
	};

	sysprof_values_start(&search.values);
	if (!interrupted)
		sysprof_values_call(&search.values);
	if (interrupted || !use_known_rule(&search, pc, true))
		follow_with_forks(&search, pc);
	return search.found;
}
