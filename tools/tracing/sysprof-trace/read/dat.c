// SPDX-License-Identifier: GPL-2.0
/* Reads trace-cmd's trace.dat, with all its instances. */
#include <sys/prctl.h>
#include <sys/wait.h>
#include <trace-cmd.h>
#include <unistd.h>

#include "read/entries.h"

struct dat {
	struct trace	*trace;
	struct entries	*entries;
	u64		done;
};

static int take_record(struct tracecmd_input *handle, struct tep_record *record, int cpu,
		       void *data)
{
	struct dat *dat = data;

	(void)handle;
	if (cpu < 0 || cpu >= MAX_CPUS || record->size < 0)
		return 0;
	if (record->missed_events)
		trace_lost(dat->trace, cpu, MAX(record->missed_events, 0));
	entries_take(dat->entries, cpu, record->ts, record->data, record->size);
	dat->done += record->size;
	if (!(dat->trace->entries % 4096))
		progress("Reading", dat->done, 0);
	return dat->trace->sink->stopped ? -1 : 0;
}

/* Returns how many of the tracer's entries the buffer had. */
static u64 read_buffer(struct sink *sink, struct tracecmd_input *handle, struct tep_handle *tep)
{
	struct dat dat = { .trace = trace_new(sink) };
	u64 nr;

	dat.entries = entries_new(dat.trace, tep);
	if (dat.entries) {
		tracecmd_iterate_events(handle, NULL, 0, take_record, &dat);
		entries_free(dat.entries);
	}
	nr = dat.trace->entries;
	trace_end(dat.trace);
	return nr;
}

/* libtracecmd trusts the file's headers, and damage can crash it. A child goes first. */
static bool opens_safely(int fd)
{
	off_t start = lseek(fd, 0, SEEK_CUR);
	pid_t pid = fork();
	int status;

	if (!pid) {
		prctl(PR_SET_DUMPABLE, 0);
		close(STDERR_FILENO);
		_exit(!tracecmd_open_fd(fd, TRACECMD_FL_LOAD_NO_PLUGINS));
	}
	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		status = 0;
	return lseek(fd, start, SEEK_SET) == start && !status;
}

int read_dat(struct sink *sink, struct input *input)
{
	struct tracecmd_input *top, *instance;
	int fd = input_as_file(input);
	struct tep_handle *tep;
	u64 entries;

	if (fd < 0)
		return -1;
	tracecmd_set_loglevel(TEP_LOG_NONE);
	tep_set_loglevel(TEP_LOG_NONE);
	top = opens_safely(fd) ? tracecmd_open_fd(fd, TRACECMD_FL_LOAD_NO_PLUGINS) : NULL;
	if (!top)
		return fail("%s is a trace.dat, but is damaged or cut short", input->name);
	tep = tracecmd_get_tep(top);
	sink->resolver->embedded = entries_symbol;
	sink->resolver->embedded_data = tep;

	entries = read_buffer(sink, top, tep);
	for (int i = 0; i < tracecmd_buffer_instances(top); i++) {
		instance = tracecmd_buffer_instance_handle(top, i);
		if (!instance) {
			warning("%s: the instance %s is damaged", input->name,
				tracecmd_buffer_instance_name(top, i));
			continue;
		}
		entries += read_buffer(sink, instance, tep);
		tracecmd_close(instance);
	}
	sink->resolver->embedded = NULL;
	tracecmd_close(top);
	if (!entries)
		return fail("%s has no entries of the sysprof tracer; record with -p sysprof",
			    input->name);
	return 0;
}
