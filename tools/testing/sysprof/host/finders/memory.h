/* SPDX-License-Identifier: GPL-2.0 */
/* A program's memory, for the kernel's rule finders to read on a host. */
#ifndef SYSPROF_TEST_MEMORY_H
#define SYSPROF_TEST_MEMORY_H

#include <err.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>

#include <linux/kernel.h>
#include <linux/sysprof_unwind.h>

/* What a deferred walk gives a finder; see kernel/trace/sysprof/unwind/slow_walk.c. */
#define TASK_BUDGET	(1 << 22)

/* @size bytes that the program has at @base. @code is its executable part. */
struct memory {
	struct sysprof_code	code;
	struct sysprof_tables	tables;
	unsigned long		base;
	size_t			size;
	u8			*bytes;
	void			*index;
	Elf			*elf;
	GElf_Ehdr		header;
	unsigned long		bias;
	int			fd;
};

/* Lays a file out as the loader would: at @where, unless it is linked for a fixed address. */
void memory_load(struct memory *memory, const char *path, unsigned long where);

/* The same for bytes that are in no file, and are all code. */
void memory_wrap(struct memory *memory, void *bytes, size_t size, unsigned long where);

/* Asks the finder, with a full budget. */
enum sysprof_stop memory_rule(struct memory *memory, unsigned long pc, bool interrupted,
			      struct sysprof_rule *rule, struct sysprof_span *span);

#endif /* SYSPROF_TEST_MEMORY_H */
