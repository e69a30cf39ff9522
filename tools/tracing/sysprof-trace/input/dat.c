// SPDX-License-Identifier: GPL-2.0
/* Reads trace-cmd's trace.dat, with all its instances. */
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <trace-cmd.h>
#include <unistd.h>

#include "decode/entries.h"
#include "input/dat-index.h"
#include "input/dat-kallsyms.h"
#include "input/dat.h"

/* The fields that every entry begins with. */
#define MIN_RECORD		8
#define TIME_RECORD_SIZE	8
/* A page begins with its time and its length, whose top bits tell of lost events. */
#define PAGE_TIME_SIZE		8
#define PAGE_LENGTH_MASK	((1 << 30) - 1)

struct dat_file {
	const char		*name;
	struct sink		*sink;
	struct tep_handle	*tep;
	struct dat_index	index;
	struct symtab		kallsyms;	/* only if the module is loaded */
	u64			stext;
	u64			garbled;	/* pages */
	bool			damaged;
};

/**
 * struct seen - what libtracecmd has given of one CPU
 * @page_size: from the index; 0 if that does not list the CPU
 * @pages: how many had records
 * @page: the number of the latest
 * @length: the bytes that it says are in use
 * @end: where in it the latest record ended
 * @garbled: it had a record that cannot be right
 */
struct seen {
	u32	page_size;
	u64	pages;
	u64	page;
	u64	length;
	u64	end;
	bool	garbled;
};

/* One buffer of the file. */
struct dat {
	struct dat_file	*file;
	struct trace	*trace;
	struct entries	*entries;
	u64		done;
	struct seen	*seen;		/* by CPU */
};

/* The bytes in use in a record's page, with the header. libtracecmd has all of it in memory. */
static u32 page_length(struct tep_handle *tep, const struct tep_record *record, u32 record_end)
{
	const u8 *page = (const u8 *)record->data + record->size - record_end;
	int word = tep_get_header_page_size(tep) == 4 ? 4 : 8;

	return PAGE_TIME_SIZE + word +
	       (tep_read_number(tep, page + PAGE_TIME_SIZE, word) & PAGE_LENGTH_MASK);
}

/* Its records must have filled the page, but for a time stamp. */
static void end_page(struct dat_file *file, struct seen *seen)
{
	file->garbled += seen->garbled || seen->end + TIME_RECORD_SIZE < seen->length;
	seen->garbled = false;
}

/*
 * Compressed pages have no checksum, so damage to one shows only in its records.
 * Returns false for a record that cannot be right.
 */
static bool check_record(struct dat_file *file, struct seen *seen, struct tep_record *record)
{
	u64 page, end;
	bool inside;

	if (!seen->page_size)
		return true;
	page = record->offset / seen->page_size;
	end = record->offset % seen->page_size + (u32)record->record_size;
	inside = record->size >= MIN_RECORD && record->size < record->record_size &&
		 end <= seen->page_size;
	if (!seen->pages || page != seen->page) {
		end_page(file, seen);
		seen->pages++;
		seen->page = page;
		seen->length = inside ? page_length(file->tep, record, end) : 0;
	}
	seen->end = end;
	if (inside && end <= seen->length &&
	    tep_find_event(file->tep, tep_data_type(file->tep, record)))
		return true;
	seen->garbled = true;
	return false;
}

static int take_record(struct tracecmd_input *handle, struct tep_record *record, int cpu,
		       void *data)
{
	struct dat *dat = data;

	(void)handle;
	if (cpu < 0 || cpu >= MAX_CPUS || !check_record(dat->file, &dat->seen[cpu], record) ||
	    record->size < 0)
		return 0;
	if (record->missed_events)
		entries_lost(dat->entries, cpu, MAX(record->missed_events, 0));
	entries_take(dat->entries, cpu, record->ts, record->data, record->size);
	dat->done += record->size;
	if (!(dat->trace->entries % 4096))
		progress("Reading", dat->done, 0);
	return dat->trace->sink->stopped ? -1 : 0;
}

static bool check_pages(struct dat *dat, const struct dat_cpu *part, const char *file)
{
	u64 got = dat->seen[part->cpu].pages;

	end_page(dat->file, &dat->seen[part->cpu]);
	if (got >= part->pages && !part->damaged)
		return true;
	warning("%s is damaged: only %" PRIu64 " of %s%" PRIu64
		" pages of CPU %u%s%s could be read, and the samples of the others are missing",
		file, got, part->damaged ? "over " : "", MAX(part->pages, got), part->cpu,
		*part->buffer ? " in the instance " : "", part->buffer);
	entries_lost(dat->entries, part->cpu, 0);
	return false;
}

/* Returns how many of the tracer's entries the buffer had. */
static u64 read_buffer(struct dat_file *file, struct tracecmd_input *handle, const char *name)
{
	const struct dat_cpu *parts = file->index.cpus;
	struct dat dat = {
		.file = file, .trace = trace_new(file->sink),
		.seen = xcalloc(MAX_CPUS, sizeof(*dat.seen)),
	};
	u64 nr;

	for (size_t i = 0; i < file->index.nr; i++) {
		if (!strcmp(parts[i].buffer, name))
			dat.seen[parts[i].cpu].page_size = parts[i].page_size;
	}
	metadata_use_kallsyms(&dat.trace->metadata, &file->kallsyms, file->stext);
	dat.entries = entries_new(dat.trace, file->tep);
	if (dat.entries) {
		tracecmd_iterate_events(handle, NULL, 0, take_record, &dat);
		for (size_t i = 0; i < file->index.nr && !file->sink->stopped; i++) {
			if (!strcmp(parts[i].buffer, name))
				file->damaged |= !check_pages(&dat, &parts[i], file->name);
		}
		entries_free(dat.entries);
	}
	nr = dat.trace->entries;
	trace_end(dat.trace);
	free(dat.seen);
	return nr;
}

static int skip_record(struct tracecmd_input *handle, struct tep_record *record, int cpu,
		       void *data)
{
	(void)handle, (void)record, (void)cpu, (void)data;
	return 0;
}

static bool skip_through(int fd)
{
	struct tracecmd_input *top = tracecmd_open_fd(fd, TRACECMD_FL_LOAD_NO_PLUGINS);

	for (int i = -1; top && i < tracecmd_buffer_instances(top); i++) {
		struct tracecmd_input *buffer = i < 0 ? top :
						tracecmd_buffer_instance_handle(top, i);

		if (buffer)
			tracecmd_iterate_events(buffer, NULL, 0, skip_record, NULL);
	}
	return top;
}

/* libtracecmd trusts the file's headers and pages, and damage can crash it. A child goes first. */
static bool reads_safely(int fd)
{
	off_t start = lseek(fd, 0, SEEK_CUR);
	pid_t pid = fork();
	int status;

	if (!pid) {
		prctl(PR_SET_DUMPABLE, 0);
		close(STDERR_FILENO);
		_exit(!skip_through(fd));
	}
	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		status = 0;
	return lseek(fd, start, SEEK_SET) == start && !status;
}

static u64 read_buffers(struct dat_file *file, struct tracecmd_input *top)
{
	u64 entries = read_buffer(file, top, "");

	for (int i = 0; i < tracecmd_buffer_instances(top); i++) {
		struct tracecmd_input *instance = tracecmd_buffer_instance_handle(top, i);
		const char *name = tracecmd_buffer_instance_name(top, i) ?: "";

		if (!instance) {
			warning("%s: the instance %s is damaged", file->name, name);
			file->damaged = true;
			continue;
		}
		entries += read_buffer(file, instance, name);
		tracecmd_close(instance);
	}
	return entries;
}

int read_dat(struct sink *sink, struct input *input)
{
	struct dat_file file = { .name = input->name, .sink = sink };
	int fd = input_as_file(input);
	struct tracecmd_input *top;
	const char *host;
	u64 entries = 0;

	if (fd < 0)
		return -1;
	tracecmd_set_loglevel(TEP_LOG_NONE);
	tep_set_loglevel(TEP_LOG_NONE);
	dat_index_read(&file.index, fd);
	host = strchr(file.index.uname, ' ');
	if (host)
		sink_host(sink, host + 1, strcspn(host + 1, " "));
	top = reads_safely(fd) ? tracecmd_open_fd(fd, TRACECMD_FL_LOAD_NO_PLUGINS) : NULL;
	if (top) {
		file.tep = tracecmd_get_tep(top);
		sink->resolver->embedded = entries_symbol;
		sink->resolver->embedded_data = file.tep;
		if (tep_find_event_by_name(file.tep, "sysprof", "sysprof_sample"))
			file.stext = dat_kallsyms_read(&file.kallsyms, file.tep);
		entries = read_buffers(&file, top);
		sink->resolver->embedded = NULL;
		tracecmd_close(top);
	}
	symtab_free(&file.kallsyms);
	dat_index_free(&file.index);

	if (!entries && (!top || file.damaged || file.garbled || file.index.damaged))
		return fail("%s is a trace.dat, but is damaged or cut short", input->name);
	if (!entries)
		return fail("%s has no entries of the sysprof tracer; record with -p sysprof, %s",
			    input->name, "or with -e sysprof for the module");
	if (file.garbled)
		warning("%s is damaged: %" PRIu64
			" page%s garbled, so samples may be missing or wrong",
			input->name, file.garbled, file.garbled == 1 ? " is" : "s are");
	if (file.index.damaged)
		warning("%s is damaged: its list of CPUs cannot be read, so samples may be missing",
			input->name);
	return 0;
}
