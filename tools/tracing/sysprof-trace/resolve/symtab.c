// SPDX-License-Identifier: GPL-2.0
/* Symbol tables, and the text of kallsyms. */
#include <stdlib.h>

#include "resolve/symtab.h"

/* A longer line is no symbol's. */
#define MAX_LINE	8192
/* How far back to look for a symbol that encloses smaller ones. */
#define MAX_NESTED	8
/* Nothing marks the end of the last function of a module, or of a BPF program. */
#define MAX_MODULE_FUNCTION	(256 * 1024)

static const char *copy_name(struct symtab *symtab, const char *name)
{
	return name ? arena_copy(&symtab->names, name, strlen(name) + 1) : NULL;
}

void symtab_add(struct symtab *symtab, struct symbol symbol)
{
	symbol.name = copy_name(symtab, symbol.name);
	symbol.module = copy_name(symtab, symbol.module);
	symtab->symbols = xgrow(symtab->symbols, &symtab->room, symtab->nr + 1, sizeof(symbol));
	symtab->symbols[symtab->nr++] = symbol;
}

static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->rank > b->rank) - (a->rank < b->rank);
}

void symtab_sort(struct symtab *symtab)
{
	struct symbol *symbols = symtab->symbols;
	size_t kept = 0;

	if (!symtab->nr)
		return;
	qsort(symbols, symtab->nr, sizeof(*symbols), by_address);
	for (size_t i = 1; i < symtab->nr; i++) {
		if (symbols[i].start == symbols[kept].start)
			continue;
		symbols[kept].end = symbols[kept].end ?: symbols[i].start;
		symbols[++kept] = symbols[i];
	}
	symbols[kept].end = symbols[kept].end ?: UINT64_MAX;
	symtab->nr = kept + 1;
}

const struct symbol *symtab_find(const struct symtab *symtab, u64 addr)
{
	size_t low = 0, high = symtab->nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symtab->symbols[middle].start <= addr)
			low = middle + 1;
		else
			high = middle;
	}
	for (size_t back = 1; back <= MIN(low, MAX_NESTED); back++) {
		if (addr < symtab->symbols[low - back].end)
			return &symtab->symbols[low - back];
	}
	return NULL;
}

void symtab_free(struct symtab *symtab)
{
	free(symtab->symbols);
	arena_free(&symtab->names);
	*symtab = (struct symtab){};
}

/* Returns false at the end of the file, and at bytes that are not text. */
static bool next_line(char *line, FILE *file)
{
	size_t len;

	if (!fgets(line, MAX_LINE, file))
		return false;
	len = strcspn(line, "\r\n");
	if (!line[len] && len < MAX_LINE - 1 && !feof(file))
		return false;
	line[len] = '\0';
	return true;
}

u64 symtab_read_kallsyms(struct symtab *symtab, FILE *file)
{
	char line[MAX_LINE], *at;
	u64 stext = 0, rank = 0;

	while (next_line(line, file)) {
		struct symbol symbol = { .start = strtoull(line, &at, 16), .rank = rank++ };
		const char *type = strtok_r(at, " \t", &at);

		symbol.name = strtok_r(NULL, " \t", &at);
		symbol.module = strtok_r(NULL, " \t[]", &at);
		if (!symbol.start || !symbol.name || type[1])
			continue;
		if (!strcmp(symbol.name, "_stext"))
			stext = symbol.start;
		if (!strcmp(symbol.name, "_etext") && !symbol.module)
			symtab->etext = symbol.start;
		/* These only end the symbol before them. */
		if (!strchr("tTwW", *type) || !strcmp(symbol.name, "_etext") ||
		    !strcmp(symbol.name, "_einittext")) {
			symbol.name = NULL;
			symbol.rank = UINT64_MAX;
		} else if (starts_with(symbol.name, "__") && strstr(symbol.name, "_text_")) {
			/* The mark of a section yields to the function that begins it. */
			symbol.rank = UINT64_MAX - 1;
		}
		symtab_add(symtab, symbol);
	}
	symtab_sort(symtab);
	for (size_t i = 0; i < symtab->nr; i++) {
		struct symbol *symbol = &symtab->symbols[i];

		if (symbol->module && symbol->end - symbol->start > MAX_MODULE_FUNCTION)
			symbol->end = symbol->start + MAX_MODULE_FUNCTION;
	}
	return stext;
}
