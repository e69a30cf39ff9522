/* SPDX-License-Identifier: GPL-2.0 */
/* Names in the kernel and its modules. */
#ifndef SYSPROF_TRACE_KERNEL_H
#define SYSPROF_TRACE_KERNEL_H

#include "resolve/finder.h"

/* A kernel's symbols, as a file has them, and where that has _stext. */
struct kernel_symbols {
	const char	*path;
	struct symtab	text;
	struct image	*image;
	u64		stext;
};

/* Reads an ELF file, System.map or kallsyms; fails if @path is none of them. */
int kernel_symbols_read(struct kernel_symbols *symbols, struct finder *finder, const char *path);

/* At an address as the file has it. */
const struct symbol *kernel_symbols_find(struct kernel_symbols *symbols, u64 addr);

struct kernel_names *kernel_names_new(struct resolver *resolver);
void kernel_names_free(struct kernel_names *names);

/* See resolver_poll(). */
void kernel_names_poll(struct kernel_names *names);

/* Fills in the address, size and build ID of the kernel that this machine runs. */
void kernel_describe_running(struct kernel_names *names, struct machine *machine);

void kernel_look_up(struct kernel_names *names, struct object *object, u64 offset,
		    struct lookup *found);

/* The user's vmlinux, if it is that of @machine; or NULL. */
struct image *kernel_vmlinux(struct kernel_names *names, const struct machine *machine);

#endif /* SYSPROF_TRACE_KERNEL_H */
