// SPDX-License-Identifier: GPL-2.0
/* The trace explains itself: threads, mappings and the kernel. */
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "trace.h"

#define ODD_NAME	"a\n\"b\\ \xff;<c>"

static int find_build_id(struct dl_phdr_info *info, size_t size, void *text)
{
	for (__auto_type segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
	     segment++) {
		const char *at = (char *)info->dlpi_addr + segment->p_vaddr;
		const char *end = at + segment->p_memsz;

		while (segment->p_type == PT_NOTE && at < end) {
			const Elf32_Nhdr *note = (const void *)at;

			at += sizeof(*note) + (note->n_namesz + 3) / 4 * 4;
			for (size_t i = 0; note->n_type == NT_GNU_BUILD_ID && i < note->n_descsz;
			     i++)
				sprintf(text + 2 * i, "%02hhx", at[i]);
			at += (note->n_descsz + 3) / 4 * 4;
		}
	}
	return size;
}

TEST_BOTH(mappings_are_announced_with_their_build_ids)
{
	struct trace *trace = profile_user(spawn(outer), 30);
	const struct entry *kernel = next_entry(trace, NULL, "sysprof_kernel:");
	char id[128] = "";
	struct utsname uts;
	int seen = 0;

	check_explained(trace);
	dl_iterate_phdr(find_build_id, id);
	for_each_sample(sample, trace) {
		const struct frame *frame = sample->user.frames;

		if (!stack_is(&sample->user, "spin ..."))
			continue;
		check(!strcmp(field_text(frame->mapping->entry, "build_id"), id), "wanted %s: %s",
		      id, frame->mapping->entry->line);
		check(!strcmp(frame->mapping->path, realpath("/proc/self/exe", NULL)), "%s",
		      frame->mapping->path);
		seen++;
	}
	check_min(seen, 10);
	uname(&uts);
	check(!strcmp(field_text(kernel, "release"), uts.release), "%s", kernel->line);
	check_eq(field_dec(kernel, "word"), sizeof(long));
}

static void *named_thread(void *unused)
{
	prctl(PR_SET_NAME, ODD_NAME);
	outer();
	return unused;
}

static void start_named_thread(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, named_thread, NULL);
	pause();
}

TEST_BOTH(a_thread_has_its_process_and_its_name_whatever_is_in_it)
{
	pid_t pid = spawn(start_named_thread);
	struct trace *trace;
	int seen = 0;

	set("options/event-fork", "1");
	trace = profile_user(pid, 50);
	for_each_sample(sample, trace) {
		if (!stack_is(&sample->user, "spin ..."))
			continue;
		check(sample->pid != pid && field_dec(sample->thread, "tgid") == (uint64_t)pid &&
		      !strcmp(field_text(sample->thread, "comm"), ODD_NAME), "%s",
		      sample->thread->line);
		seen++;
	}
	check_min(seen, 20);
}

static void work_under_a_new_name(void)
{
	must(prctl(PR_SET_NAME, "new-name"));
	outer();
}

/* set_event_pid is left alone, since its probe on context switches would save the name too. */
TEST_BOTH(the_prefix_has_the_threads_name)
{
	pid_t pid = spawn(work_under_a_new_name);
	struct trace *trace;
	int named = 0;

	sampling_on();
	release(pid);
	await_warm_up("user");
	await_stat("user", 50);
	trace = stop_and_read();
	for_each_sample(sample, trace) {
		/* A tick may come before it has its name. */
		if (sample->pid != pid || !stack_is(&sample->user, "spin ..."))
			continue;
		check(strstr(sample->entry->line, " new-name-"), "%s", sample->entry->line);
		named++;
	}
	check_min(named, 10);
}

static void run_short_programs(void)
{
	static char * const args[] = {
		"sh", "-c", "i=0; while [ $i -lt 30 ]; do i=$((i+1)); done", NULL
	};

	for (;;) {
		if (!fork())
			must(execv("/bin/sh", args));
		wait(NULL);
	}
}

TEST_BOTH(short_lived_processes_are_explained)
{
	struct trace *trace;

	set("buffer_size_kb", "8192");
	set("options/event-fork", "1");
	trace = profile(spawn(run_short_programs), 600);
	check_explained(trace);
	check_min(stat_now("deferred"), 10);
	check_min(stat_now("user_stacks_whole"), stat_now("user_stacks") * 97 / 100);
}

TEST_BOTH(a_deferred_sample_keeps_its_time)
{
	struct trace *trace;
	int deferred = 0;

	set("trace_clock", "mono");
	trace = profile_user(spawn(outer), 20);
	for_each_sample(sample, trace) {
		check_range(sample->time, trace->entries[0].time, sample->entry->time);
		deferred += sample->deferred && sample->time < sample->entry->time;
	}
	check_min(deferred, 1);
}

TEST_BOTH(a_buffer_that_has_wrapped_is_explained)
{
	/* A buffer has at least two pages. */
	int scale = (getpagesize() + 8191) / 8192;
	struct trace *trace;

	set("buffer_size_kb", "16");
	trace = profile_user(spawn(outer), 600 * scale);
	check_range(trace->nr_samples, 10, 500 * scale);
	check_min(check_user(trace, "spin ...", "root: spin inner outer" SPAWNED), 10);
}

TEST_BOTH(a_late_reader_is_told_everything_again)
{
	struct trace *trace;

	start_sampling(outer);
	await_stat("user", 30);
	set("trace", "\n");
	await_stat("user", 30);
	trace = stop_and_read();
	check_explained(trace);
	check_min(check_user(trace, "spin ...", "root: spin inner outer" SPAWNED), 10);
}
