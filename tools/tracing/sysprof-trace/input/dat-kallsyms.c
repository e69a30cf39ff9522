// SPDX-License-Identifier: GPL-2.0
/*
 * libtraceevent finds a symbol by its address. To know a symbol's module, or the
 * address of _stext, there is only tep_print_funcs(), which prints to stdout.
 */
#include <stdlib.h>

#include "input/dat-kallsyms.h"

/* Lines of "ADDRESS NAME [MODULE]", for the caller to free; or NULL. */
static char *print_symbols(struct tep_handle *tep)
{
	char *text = NULL;
	size_t size;
	FILE *saved = stdout, *out = open_memstream(&text, &size);

	if (!out)
		return NULL;
	stdout = out;
	tep_print_funcs(tep);
	stdout = saved;
	fclose(out);
	return text;
}

u64 dat_kallsyms_read(struct symtab *symtab, struct tep_handle *tep)
{
	char *text = print_symbols(tep), *rest = text, *line;
	u64 stext = 0;

	while ((line = strsep(&rest, "\n"))) {
		struct symbol symbol = { .start = strtoull(line, &line, 16) };

		symbol.name = strtok_r(line, " ", &line);
		symbol.module = strtok_r(NULL, " []", &line);
		if (!symbol.start || !symbol.name)
			continue;
		if (!symbol.module && !strcmp(symbol.name, "_stext"))
			stext = symbol.start;
		if (!symbol.module && !strcmp(symbol.name, "_etext"))
			symtab->etext = symbol.start;
		symtab_add(symtab, symbol);
	}
	symtab_sort(symtab);
	free(text);
	return stext;
}
