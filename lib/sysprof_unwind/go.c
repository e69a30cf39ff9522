// SPDX-License-Identifier: GPL-2.0
/*
 * Rules for Go's functions.
 *
 * For nearly all of them, the frame size in pclntab is the whole rule. The others
 * are a few assembly functions of the runtime, which move between a goroutine's
 * stack and its thread's. They are known by name. Where they keep the way back
 * changes between releases, so that is read from their code; go_step.c follows it.
 */
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/sysprof_go.h>

#include "go_step.h"
#include "pclntab.h"

/* In instructions. No function that sets the stack pointer in the runtime comes close. */
#define MAX_SURVEY	256
/* systemstack() comes before the other functions that switch stacks, by at most this many. */
#define MAX_NEIGHBOURS	64

enum role {
	ROLE_PLAIN,
	ROLE_ROOT,
	ROLE_FOREIGN,		/* is not for the table to judge */
	ROLE_CALLED_BY_C,	/* saves the link register where C would */
	ROLE_INJECTED,		/* a signal handler has made it look called */
	ROLE_SYSTEMSTACK,
	ROLE_MORESTACK,
	ROLE_MCALL,
	ROLE_GOGO,
	ROLE_CGO_CALL,
	ROLE_CGO_CALLBACK,
	ROLE_CLONE,
	ROLE_SETS_SP,		/* any other that does, such as to call the vDSO */
};

static const struct {
	char	name[sizeof("runtime.sigreturn__sigaction") + 1];
	u8	role;
} roles[] = {
	{ "runtime.systemstack",		ROLE_SYSTEMSTACK },
	{ "runtime.morestack",			ROLE_MORESTACK },
	{ "runtime.mcall",			ROLE_MCALL },
	{ "gogo",				ROLE_GOGO },
	{ "runtime.asmcgocall",			ROLE_CGO_CALL },
	{ "runtime.cgocallback",		ROLE_CGO_CALLBACK },
	{ "runtime.clone",			ROLE_CLONE },
	{ "runtime.asyncPreempt",		ROLE_INJECTED },
	{ "runtime.sigpanic",			ROLE_INJECTED },
	{ "crosscall2",				ROLE_CALLED_BY_C },
	{ "runtime.sigreturn",			ROLE_FOREIGN },
	{ "runtime.sigreturn__sigaction",	ROLE_FOREIGN },
	/* Go's own tracebacks end here, as they cannot read a signal frame. */
	{ "runtime.sigtramp",			ROLE_PLAIN },
};

/**
 * struct survey - what a function has done on its way to an address
 * @left_at: where it set the stack pointer; 0 if it has not since its last return
 * @back_at: where it did so again after a call, or 0
 * @ever_left_at: as @left_at, but kept across returns
 * @curg: the largest offset that it has loaded from its thread's structure
 * @saved_link: the offset in its goroutine's at which it has stored its caller's link register
 * @vdso_pc: the offset in its thread's at which it has stored the link register
 * @slots: the offsets of the first stores to its new stack
 * @nr_slots: how many there are
 * @called: it has made a call since @left_at
 * @left_goroutine: it has changed the goroutine register
 * @returned: a return lies before the address
 * @after_syscall: and a system call
 *
 * The code is read from top to bottom. These functions are simple enough for that.
 */
struct survey {
	unsigned long	left_at;
	unsigned long	back_at;
	unsigned long	ever_left_at;
	s32		curg;
	s32		saved_link;
	s32		vdso_pc;
	s32		slots[2];
	unsigned int	nr_slots;
	bool		called;
	bool		left_goroutine;
	bool		returned;
	bool		after_syscall;
};

struct search {
	const struct sysprof_tables	*tables;
	const struct sysprof_go_abi	*abi;
	void				*reader;
	struct sysprof_rule		*rule;
	unsigned long			pc;
	bool				interrupted;
	struct sysprof_go_func		func;
	struct sysprof_cursor		c;
};

static enum role role_of(struct search *s, const struct sysprof_go_func *func)
{
	char name[sizeof(roles->name)];
	unsigned int i;

	if (!func->flags && !func->special)
		return ROLE_PLAIN;
	sysprof_pclntab_name(&s->c, s->tables, func, name, sizeof(name));
	for (i = 0; i < ARRAY_SIZE(roles); i++) {
		/* A wrapper between Go's two calling conventions has its function's name. */
		if (!strcmp(name, roles[i].name) &&
		    (func->flags || !strcmp(name, "runtime.sigpanic")))
			return roles[i].role;
	}
	/* The entry points are not marked. Those of libraries are called by the loader. */
	if (func->flags & GO_TOP_FRAME || (strstr(name, "_rt0_") == name && !strstr(name, "_lib")))
		return ROLE_ROOT;
	return func->flags & GO_WRITES_SP ? ROLE_SETS_SP : ROLE_PLAIN;
}

static void note_store(const struct search *s, struct survey *survey,
		       const struct sysprof_go_insn *insn)
{
	const struct sysprof_go_abi *abi = s->abi;

	if (insn->base == abi->sp && survey->left_at &&
	    survey->nr_slots < ARRAY_SIZE(survey->slots))
		survey->slots[survey->nr_slots++] = insn->off;
	else if (abi->link && insn->base == abi->g && insn->reg == abi->link_copy)
		survey->saved_link = insn->off;
	else if (abi->link && insn->base == abi->m && insn->reg == abi->link)
		survey->vdso_pc = insn->off;
}

static bool survey_code(struct search *s, unsigned long at, unsigned long end,
			struct survey *survey)
{
	struct sysprof_go_insn insn;
	unsigned int steps;
	int thread = -1;

	*survey = (struct survey){};
	for (steps = 0; at < end && steps < MAX_SURVEY; steps++, at += insn.len) {
		if (!s->abi->decode(s->reader, at, &insn))
			return false;
		switch (insn.op) {
		case SYSPROF_GO_CALL:
			survey->called = survey->left_at;
			break;
		case SYSPROF_GO_RETURN:
			survey->returned = true;
			survey->left_at = 0;
			survey->back_at = 0;
			survey->called = false;
			survey->nr_slots = 0;
			break;
		case SYSPROF_GO_SYSCALL:
			survey->after_syscall = true;
			break;
		case SYSPROF_GO_SET_SP:
			if (survey->called) {
				survey->back_at = at;
			} else if (!survey->left_at) {
				survey->left_at = at;
				survey->ever_left_at = at;
			}
			break;
		case SYSPROF_GO_LOAD:
			if (insn.base == thread)
				survey->curg = max(survey->curg, insn.off);
			else if (insn.off == GO_G_M * s->c.ptr_size)
				thread = insn.reg;
			survey->left_goroutine |= insn.reg == s->abi->g;
			break;
		case SYSPROF_GO_STORE:
			note_store(s, survey, &insn);
			break;
		}
	}
	return at >= end;
}

/* Where a thread notes the goroutine that it runs. systemstack() loads that to return to it. */
static u16 find_curg(struct search *s)
{
	struct sysprof_go_func func = s->func;
	struct survey survey;

	while (!(func.flags & GO_WRITES_SP) || role_of(s, &func) != ROLE_SYSTEMSTACK) {
		if (s->c.stop || !func.index || s->func.index - func.index == MAX_NEIGHBOURS)
			return 0;
		sysprof_pclntab_func(&s->c, s->tables, func.index - 1, &func);
	}
	/* The padding after the function need not decode. */
	survey_code(s, func.start, func.end, &survey);
	return survey.returned && survey.curg <= U16_MAX ? survey.curg : 0;
}

/* What a Go function leaves in its caller's second frame register. */
static u8 goroutine_after_call(const struct sysprof_go_abi *abi)
{
	return abi->g_base == SYSPROF_BASE_FP1 ? SYSPROF_BASE_FP1 : SYSPROF_BASE_UNKNOWN;
}

/* The rule for a function that has lowered the stack pointer by @size. */
static enum sysprof_stop plain_rule(struct search *s, s32 size)
{
	const struct sysprof_go_abi *abi = s->abi;
	struct sysprof_rule *rule = s->rule;
	int word = s->c.ptr_size;

	if (size < 0 || size > S32_MAX - word)
		return SYSPROF_NO_RULE;
	*rule = (struct sysprof_rule) {
		.cfa		= SYSPROF_BASE_SP,
		.cfa_off	= abi->link ? size : size + word,
		.ra		= SYSPROF_LOAD | SYSPROF_BASE_CFA,
		.ra_off		= abi->link ? -size : -word,
		.fp		= { SYSPROF_BASE_FP0, goroutine_after_call(abi) },
	};
	if (size && abi->frame_pointer && abi->link) {
		/* Go's own frames do not need it, and those that C calls save it again. */
		rule->fp[0] = SYSPROF_BASE_UNKNOWN;
	} else if (size && abi->frame_pointer) {
		rule->fp[0] = SYSPROF_LOAD | SYSPROF_BASE_CFA;
		rule->fp_off[0] = -2 * word;
	}
	if (size || !abi->link)
		return SYSPROF_OK;

	rule->ra = SYSPROF_BASE_REG + abi->link;
	if (s->interrupted)
		return SYSPROF_OK;
	/* Without a frame, compiled code calls nothing but morestack(). */
	rule->ra = SYSPROF_BASE_REG + abi->link_copy;
	rule->flags = SYSPROF_RULE_LIVE_REGS | SYSPROF_RULE_SWITCH;
	return s->func.flags ? SYSPROF_NO_RULE : SYSPROF_OK;
}

static s32 frame_size_at(struct search *s, unsigned long pc)
{
	struct sysprof_span span;
	s32 size;

	return sysprof_pclntab_frame(&s->c, s->tables, &s->func, pc, &size, &span) ? size : -1;
}

/* On arm64, assembly that calls C first lowers the stack pointer past its saved link register. */
static enum sysprof_stop assembly_rule(struct search *s, s32 size)
{
	enum sysprof_stop stop = plain_rule(s, size);
	struct sysprof_span run;
	s32 first;

	if (size && sysprof_pclntab_frame(&s->c, s->tables, &s->func, s->func.start, &first, &run))
		s->rule->ra_off = -clamp(frame_size_at(s, run.last + 2), 0, size);
	return stop;
}

/* A rule for sysprof_go_step(), which finds the frame of @size bytes by @way. */
static enum sysprof_stop switch_rule(struct search *s, enum sysprof_go_way way, s32 size)
{
	enum sysprof_stop stop;

	/* A frame of no size has made no call of its own, so its link register is good. */
	s->interrupted = true;
	stop = plain_rule(s, size);
	s->rule->flags = SYSPROF_RULE_GO | SYSPROF_RULE_LIVE_REGS;
	s->rule->fp[1] = s->abi->g_base;
	s->rule->go_way = way;
	return stop;
}

static enum sysprof_stop goroutine_rule(struct search *s, enum sysprof_go_way way, s32 size)
{
	enum sysprof_stop stop = switch_rule(s, way, size);

	s->rule->go_curg = find_curg(s);
	return s->rule->go_curg ? stop : SYSPROF_NO_RULE;
}

static enum sysprof_stop morestack_rule(struct search *s, const struct survey *survey)
{
	enum sysprof_stop stop = goroutine_rule(s, GO_TO_STOPPED, 0);

	s->rule->ra_off = survey->saved_link;
	return stop;
}

static enum sysprof_stop cgo_call_rule(struct search *s, const struct survey *survey, s32 size)
{
	enum sysprof_stop stop;

	/* Until the call, the way back is as in systemstack(), if there was a switch at all. */
	if (survey->nr_slots < ARRAY_SIZE(survey->slots)) {
		if (survey->returned || s->abi->link)
			return SYSPROF_NO_RULE;
		return goroutine_rule(s, GO_TO_GOROUTINE, size);
	}
	if ((u32)(survey->slots[0] | survey->slots[1]) > U8_MAX)
		return SYSPROF_NO_RULE;
	stop = switch_rule(s, GO_FROM_C, size);
	s->rule->go_slots[0] = survey->slots[0];
	s->rule->go_slots[1] = survey->slots[1];
	return stop;
}

/* For a function that has set the stack pointer, and means to come back to its frame. */
static enum sysprof_stop excursion_rule(struct search *s, const struct survey *survey, s32 size)
{
	int word = s->c.ptr_size;

	if (s->abi->frame_pointer && s->abi->link && size > 0) {
		plain_rule(s, size);
		s->rule->cfa = SYSPROF_BASE_FP0;
		s->rule->cfa_off += word;
	} else if (s->abi->frame_pointer && size > 0) {
		*s->rule = sysprof_chain_rule(word);
	} else if (survey->vdso_pc > word) {
		/* For its own profiler, the runtime notes the caller's sp and pc side by side. */
		*s->rule = (struct sysprof_rule) {
			.cfa		= SYSPROF_LOAD | SYSPROF_BASE_FP1,
			.cfa_off	= survey->vdso_pc - word,
			.ra		= SYSPROF_LOAD | SYSPROF_BASE_FP1,
			.ra_off		= survey->vdso_pc,
			.fp		= { SYSPROF_BASE_FP0, SYSPROF_BASE_UNKNOWN },
		};
	} else {
		return SYSPROF_NO_RULE;
	}
	s->rule->flags = SYSPROF_RULE_SWITCH;
	return SYSPROF_OK;
}

/* @size is the table's, which knows nothing of a stack pointer that has been set. */
static enum sysprof_stop runtime_rule(struct search *s, s32 size, enum role role)
{
	struct survey survey;
	enum sysprof_stop stop;
	bool away, switching;

	if (!survey_code(s, s->func.start, s->pc, &survey))
		return SYSPROF_NO_RULE;
	away = survey.left_at && !survey.back_at;
	/* Changing the goroutine register takes a call, which costs these their link register. */
	switching = away || (s->abi->link && survey.left_goroutine);

	switch (role) {
	case ROLE_CLONE:
		/* The parent returns first, and what follows is the new thread's. */
		if (survey.returned)
			return SYSPROF_ROOT;
		stop = plain_rule(s, size);
		if (survey.after_syscall)
			s->rule->flags |= SYSPROF_RULE_CLONE;
		return stop;
	case ROLE_MCALL:
		/* The goroutine is handed to the scheduler, and may soon run elsewhere. */
		return switching ? SYSPROF_ROOT : plain_rule(s, size);
	case ROLE_GOGO:
		return away || (s->abi->link && s->pc > s->func.start) ? SYSPROF_NO_RULE :
									 plain_rule(s, size);
	case ROLE_MORESTACK:
		return switching ? morestack_rule(s, &survey) : plain_rule(s, size);
	case ROLE_SETS_SP:
		/* The system call that stands in for the vDSO comes after the return. */
		if (survey.returned && survey.ever_left_at && !survey.left_at)
			return excursion_rule(s, &survey, size);
		break;
	default:
		break;
	}

	if (!away) {
		/* The table goes on counting what was taken from the other stack. */
		if (survey.back_at)
			size -= (s64)frame_size_at(s, survey.back_at) -
				frame_size_at(s, survey.left_at);
		return plain_rule(s, size);
	}

	size = frame_size_at(s, survey.left_at);
	if (role == ROLE_SYSTEMSTACK)
		return goroutine_rule(s, GO_TO_GOROUTINE, size);
	if (role == ROLE_CGO_CALL)
		return cgo_call_rule(s, &survey, size);
	if (role == ROLE_CGO_CALLBACK && (s->abi->link || !s->abi->frame_pointer))
		return switch_rule(s, GO_TO_THREAD, size);
	return excursion_rule(s, &survey, size);
}

/**
 * sysprof_go_rule - look an address up in a Go program's table
 * @code: the code that holds @pc
 * @tables: its tables
 * @abi: what they mean
 * @reader: for @abi->decode. If that fails, @stop is %SYSPROF_NO_RULE or may be
 *	wrong, and the caller must put the reason in its place.
 * @pc: the address
 * @interrupted: execution stopped at @pc; otherwise it is a return address
 * @rule: the result
 * @span: may be set to the addresses that have the same result
 * @stop: set as sysprof_find_rule() returns
 *
 * Context: Any. Sleeps only if @code->may_sleep.
 * Return: False if the table does not decide, and @pc is to be taken for C.
 */
bool sysprof_go_rule(struct sysprof_code *code, const struct sysprof_tables *tables,
		     const struct sysprof_go_abi *abi, void *reader, unsigned long pc,
		     bool interrupted, struct sysprof_rule *rule, struct sysprof_span *span,
		     enum sysprof_stop *stop)
{
	struct sysprof_span run;
	struct search s;
	enum role role;
	s32 size;

	if (pc - tables->go.text >= tables->go.text_size)
		return false;

	s.tables = tables;
	s.abi = abi;
	s.reader = reader;
	s.rule = rule;
	s.pc = pc;
	s.interrupted = interrupted;
	sysprof_cursor_init(&s.c, code, tables->ptr_size);
	sysprof_pclntab_find(&s.c, tables, pc, &s.func);
	role = role_of(&s, &s.func);
	if (role == ROLE_CALLED_BY_C)
		role = abi->link ? ROLE_FOREIGN : ROLE_PLAIN;
	/* The size is negative where vfork() holds its return address in a register. */
	if (!sysprof_pclntab_frame(&s.c, tables, &s.func, pc, &size, &run) || size < 0 ||
	    role == ROLE_FOREIGN) {
		*stop = s.c.stop;
		return s.c.stop;
	}

	if (role == ROLE_ROOT) {
		*stop = SYSPROF_ROOT;
		*span = run;
	} else if (role == ROLE_INJECTED) {
		*stop = switch_rule(&s, GO_TO_INTERRUPTED, size);
		rule->go_link_words = abi->link_words;
	} else if (role == ROLE_PLAIN) {
		*stop = abi->link && abi->frame_pointer && s.func.flags & GO_ASSEMBLY ?
			assembly_rule(&s, size) : plain_rule(&s, size);
		*span = run;
	} else {
		*stop = runtime_rule(&s, size, role);
	}
	if (s.c.stop)
		*stop = s.c.stop;
	return true;
}
