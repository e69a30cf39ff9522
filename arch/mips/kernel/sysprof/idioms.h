/* SPDX-License-Identifier: GPL-2.0 */
/* MIPS code that is known by its shape. */
#ifndef _MIPS_SYSPROF_IDIOMS_H
#define _MIPS_SYSPROF_IDIOMS_H

#include "values.h"

bool sysprof_is_signal_return(struct scan *scan, unsigned long pc, bool interrupted,
			      struct sysprof_rule *rule);
bool sysprof_is_thread_start(struct scan *scan, unsigned long pc);
bool sysprof_is_after_clone(struct scan *scan, unsigned long pc);
bool sysprof_is_program_start(struct scan *scan, unsigned long entry, unsigned long pc);
bool sysprof_is_context_end(struct scan *scan, unsigned long pc);
bool sysprof_follows_context_end(struct scan *scan, unsigned long pc);
bool sysprof_is_lazy_call(struct scan *scan, unsigned long pc);

#endif /* _MIPS_SYSPROF_IDIOMS_H */
