/* SPDX-License-Identifier: GPL-2.0 */
/* Ranges of addresses, with names. All zero is an empty table. */
#ifndef SYSPROF_TRACE_SYMTAB_H
#define SYSPROF_TRACE_SYMTAB_H

#include <stdio.h>

#include "util/table.h"

/**
 * struct symbol - a range of code
 * @start: its first address
 * @end: the one after its last; 0 when added means up to the next symbol
 * @name: NULL if only its bounds are known
 * @module: the kernel module that it is in, or NULL
 * @rank: of several at one address, the lowest is kept
 */
struct symbol {
	u64		start;
	u64		end;
	const char	*name;
	const char	*module;
	u64		rank;
};

struct symtab {
	struct symbol	*symbols;
	size_t		nr;
	size_t		room;
	struct arena	names;
	u64		etext;	/* a kernel's _etext, or 0 */
};

/* Copies the strings. */
void symtab_add(struct symtab *symtab, struct symbol symbol);
/* Call after adding and before finding. */
void symtab_sort(struct symtab *symtab);
const struct symbol *symtab_find(const struct symtab *symtab, u64 addr);
void symtab_free(struct symtab *symtab);

/**
 * symtab_read_kallsyms - add and sort the code symbols of /proc/kallsyms or System.map
 * @symtab: the table
 * @file: the text
 *
 * Return: The address of _stext, or 0 if it is missing or hidden.
 */
u64 symtab_read_kallsyms(struct symtab *symtab, FILE *file);

#endif /* SYSPROF_TRACE_SYMTAB_H */
