/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The BPF programs that this machine has run during a recording. kallsyms forgets a
 * program when it is unloaded, and does not say where one ends.
 */
#ifndef SYSPROF_TRACE_BPF_H
#define SYSPROF_TRACE_BPF_H

#include "resolve/code-table.h"
#include "resolve/symtab.h"

/* As kallsyms has them. */
#define BPF_MODULE	"bpf"
#define BPF_PREFIX	"bpf_prog_"

/* All zero is an empty set. */
struct bpf_programs {
	u32			last_id;
	struct code_table	code;
	struct map		starts;		/* the latest, by name */
};

/* Adds the programs that have been loaded since. If there are none, it is one system call. */
void bpf_programs_poll(struct bpf_programs *programs);
void bpf_programs_free(struct bpf_programs *programs);

/* The function at @addr. The kernel lists at most 15 characters of a program's own name. */
bool bpf_programs_find(struct bpf_programs *programs, u64 addr, struct symbol *found);

#endif /* SYSPROF_TRACE_BPF_H */
