// SPDX-License-Identifier: GPL-2.0
/* Takes any bytes for a list of symbols, and each of their lines for an option's argument. */
#include <stdlib.h>

#include "input.h"
#include "profile/filter.h"
#include "record/recording.h"
#include "resolve/jitdump.h"
#include "resolve/perf-map.h"
#include "resolve/symtab.h"
#include "write/write.h"

static void read_kallsyms(const char *path)
{
	FILE *file = fopen(path, "r");
	struct symtab symtab = {};

	symtab_read_kallsyms(&symtab, file);
	for (size_t i = 0; i < symtab.nr; i++) {
		const struct symbol *symbol = &symtab.symbols[i];

		assert(!i || symbol[-1].start < symbol->start);
		assert(symbol->start >= symbol->end ||
		       symtab_find(&symtab, symbol->start) == symbol);
	}
	symtab_free(&symtab);
	fclose(file);
}

/* Each line has a time of its own, so that the latest one at an address is its name. */
static void read_perf_map(const char *path, size_t size)
{
	FILE *file = fopen(path, "r");
	struct code_table table = {};
	struct perf_map_line line;
	u64 offset = 0;

	while (perf_map_next(file, &line)) {
		u64 nr = table.nr;

		offset += line.length;
		assert(offset <= size);
		if (line.name)
			code_table_add(&table, line.start, line.size, line.name,
				       (struct time_range){ offset, offset });
		assert(table.nr == nr ||
		       !strcmp(code_table_find(&table, line.start, offset), line.name));
	}
	code_table_free(&table);
	fclose(file);
}

static void read_jitdump(const char *path, const u8 *data, size_t size)
{
	FILE *file = fopen(path, "r");
	struct jitdump dump = {};
	u64 words[2];

	jitdump_read(&dump, file, size % 2);
	for (size_t at = 0; at + sizeof(words) <= MIN(size, 4096); at += sizeof(*words)) {
		memcpy(words, data + at, sizeof(words));
		code_table_find(&dump.code, words[0], words[1]);
	}
	jitdump_free(&dump);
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

	read_kallsyms(path);
	read_perf_map(path, size);
	read_jitdump(path, data, size);
	for (int i = 0; i < 4 && rest; i++)
		take_argument(strsep(&rest, "\n"));
	free(text);
	return 0;
}
