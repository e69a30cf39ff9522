// SPDX-License-Identifier: GPL-2.0
/* Runs a recording: reads each CPU's raw pages until it is time to stop. */
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/command.h"
#include "record/decoder.h"
#include "record/family.h"
#include "record/holder.h"
#include "record/pages.h"
#include "record/recording.h"
#include "record/stopper.h"
#include "resolve/scripts.h"

/* So that one busy CPU does not keep us from the others. */
#define PAGES_AT_ONCE	1024
/* While the tracer stops, it may be waiting for us to make room. */
#define STOPPING_POLL_MS	2

/* The descriptors that follow those of the CPUs. A pidfd for each chosen process comes last. */
enum { FD_CALLER, FD_STOPPED, FD_NEW_FILE, FD_PROCESSES };

struct recording {
	const struct record_options	*options;
	struct instance			instance;
	struct description		description;
	struct command			command;
	struct stopper			stopper;
	struct decoder			decoder;
	struct holder			*holder;
	struct spool			*spool;		/* or else entries are decoded at once */
	struct pages			*pages;		/* by CPU */
	u64				start;
	u64				limit;
	u64				last_read;
	bool				is_stopping;
	bool				has_stopped;
	bool				failed;
	struct pollfd			*fds;
	unsigned int			nr_fds;
	unsigned int			nr_running;
	/* What we were started with. */
	int				policy;
	int				nice;
};

static struct pollfd *other_fd(struct recording *recording, unsigned int which)
{
	return &recording->fds[recording->instance.nr_cpus + which];
}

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
	recording->stopper.command = syscall(SYS_pidfd_open, pid, 0);
	if (recording->stopper.command < 0)
		return fail("cannot wait for the command: %s", strerror(errno));
	return record_follows_command(options) ? choose_command(instance, &recording->command) : 0;
}

static void open_buffers(struct recording *recording)
{
	struct instance *instance = &recording->instance;

	recording->pages = xcalloc(instance->nr_cpus, sizeof(*recording->pages));
	recording->fds = xcalloc(instance->nr_cpus + FD_PROCESSES + recording->options->nr_pids,
				 sizeof(*recording->fds));
	for (unsigned int cpu = 0; cpu < instance->nr_cpus; cpu++) {
		pages_open(&recording->pages[cpu], cpu, instance->pipes[cpu],
			   recording->description.tep);
		watch(recording, instance->pipes[cpu]);
	}
	for (int i = 0; i < FD_PROCESSES; i++)
		watch(recording, -1);
	other_fd(recording, FD_NEW_FILE)->events = POLLPRI;
}

static int start_sampling(struct recording *recording)
{
	struct stopper *stopper = &recording->stopper;
	u64 duration = recording->options->duration;

	if (instance_start(&recording->instance))
		return -1;
	recording->start = now();
	stopper->instance = &recording->instance;
	stopper->deadline = duration ? recording->start + duration : NO_DEADLINE;
	if (stopper_start(stopper))
		return -1;
	other_fd(recording, FD_STOPPED)->fd = stopper->done;
	return recording->command.pid ? command_release(&recording->command) : 0;
}

static int set_up(struct recording *recording, struct source *source, sample_fn fn, void *data)
{
	struct description *description = &recording->description;
	struct instance *instance = &recording->instance;

	if (instance_create(instance, recording->options))
		return -1;
	description_read(description, instance);
	if (decoder_begin(&recording->decoder, description, instance->nr_cpus, source, fn, data))
		return -1;
	if (recording->spool && spool_add_description(recording->spool, description))
		return -1;
	recording->holder = holder_new(&recording->decoder, instance->lists);
	open_buffers(recording);
	return choose_processes(recording) ?: start_sampling(recording);
}

static void release_tracer(struct recording *recording)
{
	recording->failed |= stopper_finish(&recording->stopper);
	if (recording->stopper.command >= 0)
		close(recording->stopper.command);
	for (unsigned int i = recording->instance.nr_cpus + FD_PROCESSES; i < recording->nr_fds;
	     i++) {
		if (recording->fds[i].fd >= 0)
			close(recording->fds[i].fd);
	}
	for (unsigned int cpu = 0; recording->pages && cpu < recording->instance.nr_cpus; cpu++)
		pages_close(&recording->pages[cpu]);
	instance_remove(&recording->instance);
	free(recording->fds);
	free(recording->pages);
}

static void release_names(struct recording *recording)
{
	holder_free(recording->holder);
	decoder_end(&recording->decoder);
	description_free(&recording->description);
}

/*
 * Beside thousands of busy threads, a fair share of the CPU is too little to empty
 * the buffers. The lowest real-time priority comes before all of those, and after
 * any real-time work. Where a cgroup forbids it, the best nice value is the next best.
 */
static void raise_priority(struct recording *recording)
{
	struct sched_param lowest = { .sched_priority = sched_get_priority_min(SCHED_FIFO) };

	recording->policy = sched_getscheduler(0) & ~SCHED_RESET_ON_FORK;
	recording->nice = getpriority(PRIO_PROCESS, 0);
	if (recording->policy == SCHED_FIFO || recording->policy == SCHED_RR)
		return;
	if (sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &lowest))
		setpriority(PRIO_PROCESS, 0, PRIO_MIN);
}

static void restore_priority(const struct recording *recording)
{
	if (recording->policy == SCHED_FIFO || recording->policy == SCHED_RR)
		return;
	sched_setscheduler(0, recording->policy, &(struct sched_param){});
	setpriority(PRIO_PROCESS, 0, recording->nice);
}

struct recording *recording_start(const struct record_options *options, struct spool *spool,
				  struct source *source, sample_fn fn, void *data, int *status)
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
	raise_priority(recording);
	recording->options = options;
	recording->spool = spool;
	recording->limit = NO_LIMIT;
	recording->stopper.command = -1;
	if (!set_up(recording, source, fn, data))
		return recording;

	release_tracer(recording);
	release_names(recording);
	command_finish(&recording->command, 0);
	*status = recording->command.status ?: EXIT_FAILURE;
	free(recording);
	return NULL;
}

/* The earliest time at which sampling is known to end. */
static u64 end_time(const struct recording *recording)
{
	return recording->stopper.stop_time ?: recording->stopper.deadline;
}

/* What the tracer writes as it stops belongs to the last interval. */
static u64 read_limit(const struct recording *recording)
{
	return recording->failed || recording->limit >= end_time(recording) ? NO_LIMIT :
									      recording->limit;
}

static void take_entry_now(void *data, u32 cpu, u64 time, const u8 *entry, size_t size)
{
	struct recording *recording = data;

	holder_take_entry(recording->holder, cpu, time, entry, size);
	decoder_take_entry(&recording->decoder, cpu, time, entry, size);
}

/* The resolver has it already. The spool needs it in case we are killed. */
static void save_news(struct recording *recording)
{
	struct described_file file = {
		.name = SCRIPTS_FILE, .data = holder_news(recording->holder),
	};

	if (!file.data)
		return;
	file.size = strlen(file.data);
	if (recording->spool && spool_add_file(recording->spool, &file))
		recording_fail(recording);
	free(file.data);
}

static int read_page(struct recording *recording, struct pages *pages)
{
	u64 limit = read_limit(recording);
	struct page_part part;
	int got = recording->spool ?
		  pages_read(pages, limit, holder_take_entry, recording->holder, &part) :
		  pages_read(pages, limit, take_entry_now, recording, &part);

	save_news(recording);
	if (recording->spool && part.len && spool_add_entries(recording->spool, &part))
		recording_fail(recording);
	return got;
}

/* Returns true if there may be more. */
static bool read_cpu(struct recording *recording, unsigned int cpu)
{
	struct pages *pages = &recording->pages[cpu];
	int got = 1;

	for (int i = 0; i < PAGES_AT_ONCE && got > 0; i++)
		got = read_page(recording, pages);
	/* A CPU that has never been online has no buffer, and would wake us at once. */
	recording->fds[cpu].fd = got < 0 ? -1 : pages->fd;
	if (got < 0 && errno != ENODEV && !recording->failed) {
		fail("cannot read the buffer of CPU %u: %s", cpu, strerror(errno));
		recording_fail(recording);
	}
	return got > 0;
}

static bool read_cpus(struct recording *recording)
{
	const struct described_file *modules = description_update(&recording->description);
	bool more = false;

	recording->last_read = now();
	if (modules && !recording->spool)
		decoder_take_file(&recording->decoder, modules);
	else if (modules && spool_add_file(recording->spool, modules))
		recording_fail(recording);
	for (unsigned int cpu = 0; cpu < recording->instance.nr_cpus; cpu++)
		more |= read_cpu(recording, cpu);
	if (!recording->spool && decoder_flush(&recording->decoder))
		recording_fail(recording);
	return more && !recording->failed;
}

static void request_stop(struct recording *recording)
{
	recording->is_stopping = true;
	stopper_request();
}

void recording_fail(struct recording *recording)
{
	recording->failed = true;
	request_stop(recording);
}

static void check_processes(struct recording *recording)
{
	struct pollfd *end = recording->fds + recording->nr_fds;

	for (struct pollfd *fd = other_fd(recording, FD_PROCESSES); fd < end; fd++) {
		if (fd->fd < 0 || !fd->revents)
			continue;
		close(fd->fd);
		fd->fd = -1;
		if (!--recording->nr_running)
			request_stop(recording);
	}
}

static int wait_ms(const struct recording *recording, int timeout_ms)
{
	u64 time = now(), limit = read_limit(recording);

	timeout_ms = MIN(timeout_ms, holder_wait_ms(recording->holder));
	if (recording->is_stopping || recording->stopper.stop_time)
		timeout_ms = MIN(timeout_ms, STOPPING_POLL_MS);
	return time >= limit ? 0 : MIN((u64)timeout_ms, (limit - time) / NSEC_PER_MSEC + 1);
}

/* After a quiet time, a new file must not wait for long: it may be an interpreter. */
static void check_new_file(struct recording *recording)
{
	struct pollfd *fd = other_fd(recording, FD_NEW_FILE);
	char text[64];

	if (fd->fd >= 0 && fd->revents && pread(fd->fd, text, sizeof(text), 0) > 0)
		holder_expect_file(recording->holder);
}

int recording_poll(struct recording *recording, int timeout_ms, int wake_fd)
{
	timeout_ms = wait_ms(recording, timeout_ms);
	other_fd(recording, FD_CALLER)->fd = wake_fd;
	other_fd(recording, FD_NEW_FILE)->fd = timeout_ms > HOLDER_MIN_WAIT_MS ?
					       recording->instance.lists : -1;
	if (poll(recording->fds, recording->nr_fds, timeout_ms) > 0) {
		check_new_file(recording);
		recording->has_stopped = other_fd(recording, FD_STOPPED)->revents;
		check_processes(recording);
	}
	resolver_poll(recording->decoder.sink.resolver);
	read_cpus(recording);
	command_ended(&recording->command);
	return recording->failed ? -1 : !recording->has_stopped;
}

u64 recording_start_time(const struct recording *recording)
{
	return recording->start;
}

u64 recording_end_time(const struct recording *recording)
{
	u64 time = now();

	return MIN(time, end_time(recording));
}

void recording_set_limit(struct recording *recording, u64 limit)
{
	recording->limit = limit;
}

bool recording_reach_limit(struct recording *recording)
{
	if (recording->failed || recording->limit >= recording_end_time(recording))
		return false;
	while (read_cpus(recording))
		;
	return !recording->failed;
}

static void decode_entry(void *data, u32 cpu, u64 time, const u8 *entry, size_t size)
{
	struct recording *recording = data;

	decoder_take_entry(&recording->decoder, cpu, time, entry, size);
}

static void decode_file(void *data, const struct described_file *file)
{
	struct recording *recording = data;

	decoder_take_file(&recording->decoder, file);
}

/* A long interval takes longer to name than the buffers last. */
static void keep_reading(void *data, u64 done, u64 total)
{
	struct recording *recording = data;

	(void)done;
	(void)total;
	if (now() - recording->last_read >= RECORD_POLL_MS * NSEC_PER_MSEC)
		read_cpus(recording);
}

static void show_progress(void *data, u64 done, u64 total)
{
	(void)data;
	progress("Naming", done, total);
}

static int decode_spool(struct recording *recording, struct spool *spool,
			void (*between_pages)(void *data, u64 done, u64 total))
{
	struct spool_reader reader = { decode_entry, decode_file, between_pages, recording };

	return spool_read(spool, &reader) ?: decoder_flush(&recording->decoder);
}

int recording_replace_spool(struct recording *recording, struct spool *spool)
{
	struct spool *full = recording->spool;

	recording->spool = spool;
	if (spool_add_description(spool, &recording->description))
		recording_fail(recording);
	return decode_spool(recording, full, keep_reading);
}

static void ignore_file(void *data, const struct described_file *file)
{
	(void)data;
	(void)file;
}

void recording_replace_source(struct recording *recording, struct source *source)
{
	struct spool_reader reader = { .entry = holder_take_entry, .file = ignore_file };
	struct decoder *decoder = &recording->decoder;
	struct resolver *old = decoder->sink.resolver;

	holder_free(recording->holder);
	decoder_replace_source(decoder, source);
	recording->holder = holder_new(decoder, recording->instance.lists);

	/* The files that the old source held for samples still to be named are held again. */
	resolver_inherit(decoder->sink.resolver, old);
	decoder_replay_metadata(decoder, holder_take_entry, recording->holder);
	reader.data = recording->holder;
	if (spool_read(recording->spool, &reader))
		recording_fail(recording);
	resolver_inherit(decoder->sink.resolver, NULL);
	save_news(recording);
}

static void drain_buffers(struct recording *recording)
{
	recording->limit = NO_LIMIT;
	request_stop(recording);
	while (!recording->has_stopped)
		recording_poll(recording, STOPPING_POLL_MS, -1);
	while (read_cpus(recording))
		;
}

int recording_stop(struct recording *recording)
{
	struct command *command = &recording->command;
	bool cut_short = !command_ended(command) && !interrupted && !recording->failed;
	int signal = cut_short ? SIGTERM : interrupted, status;

	/* The terminal's signals have reached the command too. */
	if ((signal == SIGINT || signal == SIGQUIT) && interrupted_by_kernel)
		signal = 0;
	drain_buffers(recording);
	release_tracer(recording);
	restore_priority(recording);
	command_finish(command, signal);

	if (recording->spool && !recording->failed) {
		recording->failed = decode_spool(recording, recording->spool, show_progress);
		progress_clear();
	}
	release_names(recording);
	status = cut_short && command->status == 128 + SIGTERM ? 0 : command->status;
	status = recording->failed || recording->decoder.sink.stopped ? -1 : status;
	free(recording);
	return status;
}
