// SPDX-License-Identifier: GPL-2.0
/*
 * Unwind rules for kernel code, from the rule finder that reads user code. They
 * need no symbols, which small routers leave out.
 */
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/sysprof.h>
#include <linux/sysprof_unwind.h>

#include "text.h"

/* The work that one search may take when it does not keep interrupts off. */
#define LONG_BUDGET	65536

atomic_t sysprof_text_generation __read_mostly;

static int read_text(struct sysprof_code *code, unsigned long addr, void *buf, size_t len)
{
	if (addr < code->start || addr > code->end || len > code->end - addr)
		return -EFAULT;
	memcpy(buf, (const void *)addr, len);
	return 0;
}

static unsigned long text_key(void)
{
	return sysprof_text_version() | SYSPROF_KEY_KERNEL;
}

static bool known_rule(struct sysprof_code *code, unsigned long pc, bool interrupted,
		       struct sysprof_rule *rule)
{
	return sysprof_cache_known(text_key(), pc, interrupted, rule);
}

/* A module that is found stays mapped for as long as preemption is off. */
static bool find_text(struct sysprof_code *code, unsigned long pc)
{
	if (is_kernel_text(pc)) {
		code->start = (unsigned long)_stext;
		code->end = (unsigned long)_etext;
	} else if (core_kernel_text(pc)) {
		code->start = (unsigned long)_sinittext;
		code->end = (unsigned long)_einittext;
	} else {
#ifdef CONFIG_MODULES
		const struct module *mod = __module_text_address(pc);
		const struct module_memory *text;

		if (!mod)
			return false;
		text = &mod->mem[within_module_core(pc, mod) ? MOD_TEXT : MOD_INIT_TEXT];
		code->start = (unsigned long)READ_ONCE(text->base);
		code->end = code->start + READ_ONCE(text->size);
#endif
	}
	return pc >= code->start && pc < code->end;
}

/* The finder knows the roots and trampolines of programs, and the kernel has none of them. */
static enum sysprof_stop kernel_verdict(enum sysprof_stop stop, const struct sysprof_rule *rule,
					bool interrupted)
{
	if (stop == SYSPROF_BUDGET || (stop == SYSPROF_BAD_ADDRESS && !interrupted))
		return stop;
	return stop || rule->flags ? SYSPROF_NO_RULE : SYSPROF_OK;
}

static noinline void search_text(unsigned long key, const struct sysprof_frame *frame, int *budget,
				 struct sysprof_answer *answer)
{
	static const struct sysprof_tables no_tables;
	struct sysprof_code code = {
		.read	= read_text,
		.known	= known_rule,
		.budget	= *budget,
		.word	= sizeof(long),
		.abi	= SYSPROF_KERNEL_ABI,
	};
	struct sysprof_span span = { frame->pc, frame->pc };
	enum sysprof_stop stop;

	*answer = (struct sysprof_answer){};
	if (!find_text(&code, frame->pc)) {
		/* Execution can stop in generated code, such as BPF's. */
		answer->stop = frame->interrupted ? SYSPROF_NO_RULE : SYSPROF_BAD_ADDRESS;
		return;
	}
	stop = sysprof_find_rule(&code, &no_tables, frame->pc, frame->interrupted, &answer->rule,
				 &span);
	answer->stop = kernel_verdict(stop, &answer->rule, frame->interrupted);
	*budget = code.budget;

	if (stop != SYSPROF_BUDGET)
		sysprof_cache_insert(key, frame->pc, frame->interrupted, &span, answer);
}

/**
 * sysprof_text_rule - find the rule for a kernel frame
 * @frame: the frame, which is not of entry code
 * @budget: the work left for this sample
 * @answer: the result
 *
 * Context: Interrupts off.
 */
void sysprof_text_rule(const struct sysprof_frame *frame, int *budget,
		       struct sysprof_answer *answer)
{
	struct sysprof_history *history = sysprof_history();
	u32 owner = sysprof_text_owner();
	unsigned long key = text_key();

	if (!sysprof_cache_lookup(key, frame->pc, frame->interrupted, answer))
		search_text(key, frame, budget, answer);
	else if (history)
		sysprof_remember(history->steps, owner, frame, answer, 0);
}

void sysprof_arch_learn_rule(const struct sysprof_frame *frame)
{
	struct sysprof_answer answer;
	int budget = LONG_BUDGET;

	guard(preempt)();
	search_text(text_key(), frame, &budget, &answer);
}

/*
 * No code of a module runs before it is announced as coming, none of its init
 * code once it is live, and none at all once it is going.
 */
static int module_changed(struct notifier_block *block, unsigned long state, void *mod)
{
	atomic_inc(&sysprof_text_generation);
	return NOTIFY_OK;
}

static struct notifier_block module_block = {
	.notifier_call = module_changed,
};

/*
 * Once and for all: the tracer is started under trace_types_lock, which ftrace's
 * own notifier takes under the lock of this chain.
 */
static int __init watch_modules(void)
{
	return register_module_notifier(&module_block);
}
core_initcall(watch_modules);
