// SPDX-License-Identifier: GPL-2.0
/*
 * Reads the tar stream that sysprof-save.sh writes, or that a killed recorder leaves.
 * Its members, in order:
 *
 *	elf_ident		the start of any of the target's programs, for its byte order
 *	hostname		the target's
 *	header_page		from events/
 *	format/NAME		of each of the tracer's entries
 *	kallsyms		if the kernel has them
 *	stext, notes, modules	for sysprof.ko; see decode/proc-kernel.c
 *	cpuN/PART		pages of per_cpu/cpuN/trace_pipe_raw; the last may be short
 */
#include <archive.h>
#include <archive_entry.h>
#include <elf.h>
#include <stdlib.h>

#include "decode/entries.h"
#include "decode/fields.h"
#include "decode/proc-kernel.h"
#include "input/formats.h"
#include "input/tar.h"
#include "util/unpack.h"
#include "resolve/scripts.h"

#define MAX_FORMAT	(64 * 1024)
#define MAX_KALLSYMS	(64 << 20)
#define MAX_FORMATS	64
#define MIN_PAGE	4096
#define MAX_PAGE	(1 << 20)
#define PAGE_SLACK	16

struct tar {
	struct input		*input;
	struct archive		*archive;
	struct trace		*trace;
	struct tep_handle	*tep;
	struct entries		*entries;
	struct symtab		kallsyms;
	unsigned int		nr_formats;
	u64			left;		/* of the member */
	u64			damaged;	/* pages */
	bool			has_order;
	bool			cut_short;
	u8			*page;
};

static bool take(struct tar *tar, void *to, size_t len)
{
	tar->left -= len;
	tar->cut_short |= archive_read_data(tar->archive, to, len) != (la_ssize_t)len;
	return !tar->cut_short;
}

static const char *embedded_symbol(void *kallsyms, u64 addr)
{
	const struct symbol *symbol = symtab_find(kallsyms, addr);

	return symbol && symbol->end != UINT64_MAX ? symbol->name : NULL;
}

static bool may_repeat(const char *name)
{
	return !strcmp(name, "modules") || !strcmp(name, SCRIPTS_FILE);
}

static int take_text(struct tar *tar, const char *name, size_t limit)
{
	size_t size = tar->left;
	bool ok = true;
	char *text;
	FILE *file;

	/* The list of modules comes again whenever it changes. */
	if (size > limit || (!may_repeat(name) && tar->nr_formats++ > MAX_FORMATS))
		return fail("%s: %s is over the limit of %zu bytes and %d files", tar->input->name,
			    name, limit, MAX_FORMATS);
	text = xcalloc(1, size + 1);
	if (!size || !take(tar, text, size)) {
		free(text);
		return 0;
	}
	if (!strcmp(name, "elf_ident")) {
		tar->has_order = size > EI_DATA;
		tep_set_file_bigendian(tar->tep, tar->has_order && text[EI_DATA] == ELFDATA2MSB);
	} else if (!strcmp(name, "hostname")) {
		sink_host(tar->trace->sink, text, strcspn(text, "\n"));
	} else if (!strcmp(name, "header_page")) {
		ok = parse_header_page(tar->tep, text);
	} else if (is_proc_kernel_file(name)) {
		proc_kernel_take(tar->trace, name, text, size);
	} else if (!strcmp(name, SCRIPTS_FILE)) {
		scripts_take(tar->trace->resolver, text);
	} else if (strcmp(name, "kallsyms")) {
		ok = parse_event_format(tar->tep, text);
	} else {
		file = fmemopen(text, size, "r");
		metadata_use_kallsyms(&tar->trace->metadata, &tar->kallsyms,
				      symtab_read_kallsyms(&tar->kallsyms, file));
		fclose(file);
	}
	free(text);
	return ok ? 0 : fail("%s: %s is damaged", tar->input->name, name);
}

static int start_pages(struct tar *tar)
{
	int size = tep_get_sub_buffer_size(tar->tep);

	if (tar->has_order && size >= MIN_PAGE && size <= MAX_PAGE)
		tar->entries = entries_new(tar->trace, tar->tep);
	if (!tar->entries)
		return fail("%s lacks the tracer's formats; make it with sysprof-save.sh",
			    tar->input->name);
	tar->page = xcalloc(1, size + PAGE_SLACK);
	return 0;
}

static int take_pages(struct tar *tar, u32 cpu)
{
	size_t size;

	if (!tar->entries && tar->left && start_pages(tar))
		return -1;
	if (!tar->entries)
		return 0;
	size = entries_page_size(tar->entries);
	while (tar->left && !tar->trace->sink->stopped) {
		size = MIN(size, tar->left);
		if (!take(tar, tar->page, size))
			break;
		if (entries_take_page(tar->entries, cpu, tar->page, size))
			continue;
		tar->damaged++;
		entries_lost(tar->entries, cpu, 0);
	}
	return 0;
}

static int take_member(struct tar *tar, const char *name)
{
	const char *number = name + strlen("cpu");
	u64 cpu;

	if (!strcmp(name, "elf_ident") || !strcmp(name, "header_page") ||
	    !strcmp(name, "hostname") || starts_with(name, "format/") || is_proc_kernel_file(name))
		return take_text(tar, name, MAX_FORMAT);
	if (!strcmp(name, "kallsyms") || !strcmp(name, SCRIPTS_FILE))
		return take_text(tar, name, MAX_KALLSYMS);
	if (starts_with(name, "cpu") && take_dec(&number, &cpu) && cpu < MAX_CPUS)
		return take_pages(tar, cpu);
	return 0;
}

static int take_members(struct tar *tar)
{
	const struct sink *sink = tar->trace->sink;
	struct archive *archive = tar->archive;
	struct archive_entry *entry;
	bool damaged = false;
	const char *name;
	int status;

	archive_read_support_format_tar(archive);
	if (archive_open_input(archive, tar->input))
		return fail("%s is damaged: its first tar header is not valid", tar->input->name);
	while (!sink->stopped && !tar->cut_short &&
	       (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF) {
		tar->cut_short = status <= ARCHIVE_FAILED;
		if (tar->cut_short)
			break;
		/* libarchive looks for the next header. Holes would be pages without end. */
		if (status == ARCHIVE_RETRY || archive_entry_sparse_count(entry)) {
			damaged = true;
			continue;
		}
		name = archive_entry_pathname(entry) ?: "";
		tar->left = archive_entry_size(entry);
		if (take_member(tar, name + (starts_with(name, "./") ? 2 : 0)))
			return -1;
	}
	if (damaged)
		warning("%s: skipped members whose tar headers are damaged", tar->input->name);
	/* A whole archive has blocks of zeros where the next header would be. */
	if (!sink->stopped && (tar->cut_short || archive_filter_bytes(archive, 0) ==
						 archive_read_header_position(archive)))
		warning("%s is cut short; reading stops there", tar->input->name);
	return 0;
}

int read_tar(struct sink *sink, struct input *input)
{
	struct tar tar = {
		.input = input, .archive = archive_read_new(), .trace = trace_new(sink),
		.tep = tep_alloc(),
	};
	int err;

	tep_set_loglevel(TEP_LOG_NONE);
	sink->resolver->monotonic = true;
	sink->resolver->embedded = embedded_symbol;
	sink->resolver->embedded_data = &tar.kallsyms;
	err = take_members(&tar);
	if (!err && !tar.trace->entries)
		err = fail("%s has no entries of the sysprof tracer", input->name);
	if (tar.damaged)
		warning("%s: skipped %" PRIu64 " damaged pages", input->name, tar.damaged);

	if (tar.entries)
		entries_free(tar.entries);
	trace_end(tar.trace);
	sink->resolver->embedded = NULL;
	sink->resolver->monotonic = false;
	symtab_free(&tar.kallsyms);
	archive_read_free(tar.archive);
	tep_free(tar.tep);
	free(tar.page);
	return err;
}
