// SPDX-License-Identifier: GPL-2.0
/*
 * User call chains for perf. It can neither defer a sample nor look at a VMA,
 * so it decodes every frame anew, and stops at a page that is not present.
 */
#include <linux/perf_event.h>
#include <linux/sysprof_unwind.h>

/* Decoded instructions for one sample. */
#define PERF_BUDGET	8192

static int read_user(struct sysprof_code *code, unsigned long addr, void *buf, size_t len)
{
	return copy_from_user_nofault(buf, (const void __user *)addr, len);
}

void perf_callchain_user(struct perf_callchain_entry_ctx *entry, struct pt_regs *regs)
{
	static const struct sysprof_tables no_tables;
	struct sysprof_frame state;
	struct sysprof_code code;
	struct sysprof_rule rule;
	enum sysprof_stop stop;

	if (current->in_execve)
		return;
	sysprof_first_frame(&state, current, regs, false);
	code = (struct sysprof_code){
		.read	= read_user,
		.start	= PAGE_SIZE,
		.end	= state.limit,
		.budget	= PERF_BUDGET,
		.word	= state.word,
		.abi	= state.abi,
	};

	pagefault_disable();
	do {
		stop = sysprof_find_rule(&code, &no_tables, state.pc, state.interrupted, &rule,
					 NULL);
		/* A caller counts only once the call before it has been seen. */
		if (!state.interrupted && (stop == SYSPROF_BAD_ADDRESS ||
					   stop == SYSPROF_UNREADABLE || stop == SYSPROF_BUDGET))
			break;
	} while (!perf_callchain_store(entry, state.pc) && !stop &&
		 !sysprof_apply_rule(&state, &rule, sysprof_load_user, sysprof_read_reg));
	pagefault_enable();
}
