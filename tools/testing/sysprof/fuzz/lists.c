// SPDX-License-Identifier: GPL-2.0
/* Takes any bytes for a list of symbols, and each of their lines for an option's argument. */
#include <stdlib.h>

#include "input.h"
#include "profile/filter.h"
#include "record/recording.h"
#include "resolve/symtab.h"
#include "write/write.h"

static void read_symbols(const char *path, u64 (*read)(struct symtab *symtab, FILE *file))
{
	FILE *file = fopen(path, "r");
	struct symtab symtab = {};

	read(&symtab, file);
	for (size_t i = 0; i < symtab.nr; i++) {
		const struct symbol *symbol = &symtab.symbols[i];

		assert(!i || symbol[-1].start < symbol->start);
		assert(symbol->start >= symbol->end ||
		       symtab_find(&symtab, symbol->start) == symbol);
	}
	symtab_free(&symtab);
	fclose(file);
}

static void take_argument(const char *arg)
{
	static const int filters[] = { 'p', 'C', OPT_FILTER_COMM, OPT_FILTER_CGROUP,
				       OPT_FILTER_TIME };
	static const struct thread thread = { .comm = "chains", .cgroup = "/a/b" };
	struct record_options record = {};
	struct name_options names = {};
	struct text_options text = {};
	struct filter filter = {};
	char *shown = printable(arg);

	for (size_t i = 0; i < ARRAY_SIZE(filters); i++)
		filter_option(&filter, filters[i], arg);
	filter_passes(&filter, &(struct sample){ .thread = &thread });
	filter_free(&filter);
	record_option(&record, 'p', arg);
	record_option(&record, 'd', arg);
	name_option(&names, OPT_GUEST_KALLSYMS, arg);
	parse_sort(arg, &text);

	for (const char *at = shown; *at; at += printable_length(at))
		assert(printable_length(at));
	free(shown);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	const char *path = as_file(data, size);
	char *text = strndup((const char *)data, size), *rest = text;

	read_symbols(path, symtab_read_kallsyms);
	read_symbols(path, symtab_read_perf_map);
	for (int i = 0; i < 4 && rest; i++)
		take_argument(strsep(&rest, "\n"));
	free(text);
	return 0;
}
