/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's symbols in a trace.dat, with their modules. */
#ifndef SYSPROF_TRACE_INPUT_DAT_KALLSYMS_H
#define SYSPROF_TRACE_INPUT_DAT_KALLSYMS_H

#include <event-parse.h>

#include "resolve/symtab.h"

/* As symtab_read_kallsyms(), from the symbols that libtracecmd has given to @tep. */
u64 dat_kallsyms_read(struct symtab *symtab, struct tep_handle *tep);

#endif /* SYSPROF_TRACE_INPUT_DAT_KALLSYMS_H */
