/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel that this machine runs. */
#ifndef SYSPROF_TRACE_RUNNING_H
#define SYSPROF_TRACE_RUNNING_H

#include <sys/utsname.h>

#include "resolve/image.h"
#include "resolve/intern.h"

/* @symbols and @stext come from /proc/kallsyms, which shows addresses to root alone. */
struct running_kernel {
	struct utsname	uts;
	char		build_id[2 * MAX_BUILD_ID + 1];
	bool		has_symbols;
	struct symtab	symbols;
	u64		stext;
};

struct running_kernel *running_kernel_new(void);
void running_kernel_free(struct running_kernel *running);

/* Reads the symbols, unless that has been done. */
void running_kernel_load(struct running_kernel *running);

/* Reads them again, for code that has been loaded since. */
void running_kernel_reload(struct running_kernel *running);

/* Was a trace taken on this build of the kernel, in any boot? */
bool running_kernel_is_build(const struct running_kernel *running, const struct machine *machine);

/* Is this machine running the very kernel that was traced, at the same address? */
bool kernel_is_running(struct resolver *resolver, const struct machine *machine);

#endif /* SYSPROF_TRACE_RUNNING_H */
