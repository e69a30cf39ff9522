// SPDX-License-Identifier: GPL-2.0
/*
 * User call chains for perf. It can neither defer a sample nor look at a VMA,
 * so it decodes every frame anew, and stops at a page that is not present.
 */
#include <linux/perf_event.h>
#include <linux/unwind_user.h>

/* Decoded instructions for one sample. */
#define PERF_BUDGET	8192

static int read_user(struct unwind_user_code *code, unsigned long addr, void *buf, size_t len)
{
	return copy_from_user_nofault(buf, (const void __user *)addr, len);
}

void perf_callchain_user(struct perf_callchain_entry_ctx *entry, struct pt_regs *regs)
{
	static const struct unwind_user_tables no_tables;
	struct unwind_user_state state;
	struct unwind_user_code code;
	struct unwind_user_rule rule;
	enum unwind_stop stop;

	if (current->in_execve)
		return;
	unwind_user_start(&state, regs, false);
	code = (struct unwind_user_code){
		.read	= read_user,
		.start	= PAGE_SIZE,
		.end	= state.limit,
		.budget	= PERF_BUDGET,
		.word	= state.word,
		.abi	= state.abi,
	};

	pagefault_disable();
	do {
		stop = unwind_user_frame(&code, &no_tables, state.pc, state.interrupted, &rule,
					 NULL);
		/* A caller counts only once the call before it has been seen. */
		if (!state.interrupted && (stop == UNWIND_BAD_ADDRESS ||
					   stop == UNWIND_UNREADABLE || stop == UNWIND_BUDGET))
			break;
	} while (!perf_callchain_store(entry, state.pc) && !stop &&
		 !unwind_user_apply(&state, &rule, unwind_user_load, unwind_user_reg));
	pagefault_enable();
}
