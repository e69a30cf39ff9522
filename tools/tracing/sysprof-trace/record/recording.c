// SPDX-License-Identifier: GPL-2.0
/* Runs a recording: reads each CPU's raw pages until it is time to stop. */
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/brake.h"
#include "record/command.h"
#include "record/family.h"
#include "record/pages.h"

/* So that one busy CPU does not keep us from the others. */
#define PAGES_AT_ONCE	1024

struct recording {
	const struct record_options	*options;
	struct instance			instance;
	struct command			command;
	struct source			*source;
	struct sink			sink;
	struct trace			*trace;
	struct entries			*entries;
	struct pages			*pages;		/* by CPU */
	u64				start;
	u64				deadline;	/* once it is halted, its end */
	u64				limit;
	bool				failed;
	/* The CPUs, the caller's descriptor, and a pidfd for each process that we wait for. */
	struct pollfd			*fds;
	unsigned int			nr_fds;
	unsigned int			nr_running;
};

static void watch(struct recording *recording, int fd)
{
	recording->fds[recording->nr_fds++] = (struct pollfd){ .fd = fd, .events = POLLIN };
}

static void watch_process(struct recording *recording, int pid)
{
	watch(recording, syscall(SYS_pidfd_open, pid, 0));
	recording->nr_running++;
}

static int choose_processes(struct recording *recording)
{
	const struct record_options *options = recording->options;
	struct instance *instance = &recording->instance;
	int pid = recording->command.pid;

	if (options->nr_pids && choose_families(instance, options->pids, options->nr_pids))
		return -1;
	if (!pid) {
		for (unsigned int i = 0; i < options->nr_pids; i++)
			watch_process(recording, options->pids[i]);
		return 0;
	}
	watch_process(recording, pid);
	/* As with perf, a command beside another choice only says for how long. */
	if (options->all || options->nr_pids || options->cgroup || options->cpus.nr)
		return 0;
	return choose_new_process(instance, pid);
}

static int set_up(struct recording *recording)
{
	const struct record_options *options = recording->options;
	struct instance *instance = &recording->instance;

	if (instance_create(instance, options))
		return -1;
	recording->entries = entries_new(recording->trace, instance->tep);
	if (!recording->entries)
		return fail("cannot read the formats of the tracer's entries");
	recording->pages = xcalloc(instance->nr_cpus, sizeof(*recording->pages));
	recording->fds = xcalloc(instance->nr_cpus + options->nr_pids + 2, sizeof(*recording->fds));
	for (unsigned int cpu = 0; cpu < instance->nr_cpus; cpu++) {
		pages_open(&recording->pages[cpu], cpu, instance->pipes[cpu], instance->tep);
		watch(recording, instance->pipes[cpu]);
	}
	watch(recording, -1);

	resolver_go_live(recording->sink.resolver);
	if (choose_processes(recording) || instance_switch(instance, true))
		return -1;
	recording->start = now();
	recording->deadline = options->duration ? recording->start + options->duration :
						  NO_DEADLINE;
	if (brake_arm(instance, recording->command.pid, recording->deadline))
		return -1;
	return recording->command.pid ? command_release(&recording->command) : 0;
}

static void tear_down(struct recording *recording)
{
	for (unsigned int i = recording->instance.nr_cpus + 1; i < recording->nr_fds; i++) {
		if (recording->fds[i].fd >= 0)
			close(recording->fds[i].fd);
	}
	brake_disarm();
	trace_end(recording->trace);
	sink_settle(&recording->sink);
	if (recording->entries)
		entries_free(recording->entries);
	for (unsigned int cpu = 0; recording->pages && cpu < recording->instance.nr_cpus; cpu++)
		pages_close(&recording->pages[cpu]);
	instance_remove(&recording->instance);
	free(recording->fds);
	free(recording->pages);
}

/*
 * Beside thousands of busy threads, a fair share of the CPU is too little to empty
 * the buffers. The lowest real-time priority comes before all of those, and after
 * any real-time work. Where a cgroup forbids it, the best nice value is the next best.
 */
static void raise_priority(void)
{
	struct sched_param lowest = { .sched_priority = sched_get_priority_min(SCHED_FIFO) };
	int policy = sched_getscheduler(0) & ~SCHED_RESET_ON_FORK;

	if (policy == SCHED_FIFO || policy == SCHED_RR)
		return;
	if (sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &lowest))
		setpriority(PRIO_PROCESS, 0, PRIO_MIN);
}

struct recording *recording_start(const struct record_options *options, struct source *source,
				  sample_fn fn, void *data, int *status)
{
	struct recording *recording = xcalloc(1, sizeof(*recording));

	*status = EXIT_FAILURE;
	/* First, so that the command inherits none of what follows. */
	if (options->command && command_prepare(&recording->command, options->command)) {
		free(recording);
		return NULL;
	}
	catch_interrupts();
	signal(SIGPIPE, SIG_IGN);
	raise_file_limit();
	raise_priority();
	recording->options = options;
	recording->source = source;
	recording->limit = NO_LIMIT;
	sink_begin(&recording->sink, source, fn, data);
	recording->trace = trace_new(&recording->sink);
	if (!set_up(recording))
		return recording;

	tear_down(recording);
	command_finish(&recording->command, 0);
	*status = recording->command.status ?: EXIT_FAILURE;
	free(recording);
	return NULL;
}

/* Returns true if there may be more. */
static bool read_cpu(struct recording *recording, unsigned int cpu)
{
	struct pages *pages = &recording->pages[cpu];
	int got = 1;

	for (int i = 0; i < PAGES_AT_ONCE && got > 0; i++)
		got = pages_read(pages, recording->entries, recording->limit);
	/* A CPU that has never been online has no buffer, and would wake us at once. */
	recording->fds[cpu].fd = got < 0 && errno == ENODEV ? -1 : pages->fd;
	if (got < 0 && errno != ENODEV)
		recording->failed = fail("cannot read the buffer of CPU %u: %s", cpu,
					 strerror(errno));
	return got > 0;
}

static bool read_cpus(struct recording *recording)
{
	bool more = false;

	for (unsigned int cpu = 0; cpu < recording->instance.nr_cpus; cpu++)
		more |= read_cpu(recording, cpu);
	trace_flush(recording->trace);
	sink_settle(&recording->sink);
	recording->failed |= recording->sink.stopped;
	return more && !recording->failed;
}

void recording_fail(struct recording *recording)
{
	recording->failed = true;
}

static bool processes_ended(struct recording *recording)
{
	struct pollfd *first = recording->fds + recording->instance.nr_cpus + 1;
	struct pollfd *end = recording->fds + recording->nr_fds;

	for (struct pollfd *fd = first; fd < end; fd++) {
		if (fd->fd < 0 || !fd->revents)
			continue;
		close(fd->fd);
		fd->fd = -1;
		recording->nr_running--;
	}
	return command_ended(&recording->command) || (first < end && !recording->nr_running);
}

int recording_poll(struct recording *recording, int timeout_ms, int wake_fd)
{
	u64 time = now(), until = MIN(recording->deadline, recording->limit);

	recording->fds[recording->instance.nr_cpus].fd = wake_fd;
	poll(recording->fds, recording->nr_fds, time >= until || interrupted ? 0 :
	     MIN((u64)timeout_ms, (until - time) / NSEC_PER_MSEC + 1));
	if (processes_ended(recording) || now() >= recording->deadline || interrupted)
		return 0;
	resolver_poll(recording->sink.resolver);
	read_cpus(recording);
	return recording->failed ? -1 : 1;
}

u64 recording_start_time(const struct recording *recording)
{
	return recording->start;
}

void recording_set_limit(struct recording *recording, u64 limit)
{
	recording->limit = limit;
}

bool recording_reach_limit(struct recording *recording)
{
	if (recording->failed || recording->limit >= MIN(now(), recording->deadline))
		return false;
	while (read_cpus(recording))
		;
	return !recording->failed;
}

void recording_replace_source(struct recording *recording, struct source *source)
{
	unsigned int nr_cpus = recording->instance.nr_cpus;
	struct cpu_tally *tallies = xcalloc(nr_cpus, sizeof(*tallies));
	struct sink *sink = &recording->sink;
	u32 period = sink->totals->period;

	for (unsigned int cpu = 0; cpu < nr_cpus; cpu++)
		tallies[cpu] = *tally_cpu(&recording->trace->tally, cpu);
	trace_end(recording->trace);
	entries_free(recording->entries);
	source_free(recording->source);

	recording->source = source;
	sink_begin(sink, source, sink->fn, sink->data);
	resolver_go_live(sink->resolver);
	recording->trace = trace_new(sink);
	recording->entries = entries_new(recording->trace, recording->instance.tep);
	for (unsigned int cpu = 0; cpu < nr_cpus; cpu++) {
		journal_replay(&recording->pages[cpu].journal, recording->entries, cpu);
		*tally_cpu(&recording->trace->tally, cpu) = tallies[cpu];
	}
	sink_period(sink, period);
	free(tallies);
}

u64 recording_halt(struct recording *recording)
{
	recording->failed |= instance_switch(&recording->instance, false);
	recording->deadline = MIN(now(), recording->deadline);
	return recording->deadline;
}

int recording_stop(struct recording *recording)
{
	struct command *command = &recording->command;
	bool cut_short = !command_ended(command) && !interrupted && !recording->failed;
	int signal = cut_short ? SIGTERM : interrupted, status;

	/* The terminal's signals have reached the command too. */
	if ((signal == SIGINT || signal == SIGQUIT) && interrupted_by_kernel)
		signal = 0;
	recording_halt(recording);
	recording->limit = NO_LIMIT;
	while (read_cpus(recording))
		;
	tear_down(recording);
	command_finish(command, signal);

	status = cut_short && command->status == 128 + SIGTERM ? 0 : command->status;
	status = recording->failed || recording->sink.stopped ? -1 : status;
	free(recording);
	return status;
}
