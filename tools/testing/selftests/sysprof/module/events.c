// SPDX-License-Identifier: GPL-2.0
/* What only the module has: its events, its parameters, and being unloaded. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <unistd.h>

#include "trace.h"

#define SECOND		"../selftest2"
#define WHOLE		"root: spin inner outer" SPAWNED
#define NR_SLEEPERS	50

static long value_of(const char *knob)
{
	return atol(read_file(knob, NULL));
}

static void check_samples_whole(void)
{
	check_min(check_user(profile_user(spawn(outer), 20), "spin ...", WHOLE), 10);
}

static void reload(void)
{
	check_eq(try_unload_module("sysprof"), 0);
	check(access(PARAMETERS, F_OK) && access(ENABLE_EVENTS, F_OK), "its files are still there");
	check_eq(count_timers(-1), 0);
	check_eq(try_load_module("sysprof"), 0);
}

TEST_MODULE(it_is_loaded_with_the_defaults_and_no_timer)
{
	reload();
	check_eq(value_of("sysprof_sample_period"), 1000);
	check_eq(value_of("sysprof_max_depth"), 512);
	check_eq(value_of("sysprof_jitter"), 1);
	check_eq(value_of("sysprof_eh_frame"), 1);
	check_eq(stat_now("ticks"), 0);
	check_eq(count_timers(-1), 0);
}

TEST_MODULE(timers_run_only_while_the_events_and_tracing_are_on)
{
	set("sysprof_sample_period", "5000");
	set(ENABLE_EVENTS, "1");
	await_timers(-1, get_nprocs());
	set("tracing_on", "0");
	await_timers(-1, 0);
	set("tracing_on", "1");
	await_timers(-1, get_nprocs());
	set(ENABLE_EVENTS, "0");
	check_eq(count_timers(-1), 0);
}

TEST_MODULE(nothing_is_counted_as_a_sample_while_tracing_is_off)
{
	long long samples;
	struct trace *trace;

	start_sampling(outer);
	await_stat("user", 50);
	set("tracing_on", "0");
	await_timers(-1, 0);
	sleep_ms(100);
	samples = stat_now("samples");
	sleep_ms(300);
	check_eq(stat_now("samples"), samples);
	set("tracing_on", "1");
	await_stat("user", 50);
	trace = stop_and_read();
	check_explained(trace);
	check_min(check_user(trace, "spin ...", WHOLE), 50);
}

TEST_MODULE(the_sample_event_alone_gives_a_trace_that_explains_itself)
{
	pid_t pid = spawn(outer);
	struct trace *trace;

	set("set_event_pid", "%d", pid);
	set("events/sysprof/sysprof_sample/enable", "1");
	release(pid);
	await_stat("user", 60);
	trace = stop_and_read();
	check_explained(trace);
	check_min(check_user(trace, "spin ...", WHOLE), 10);
}

static __frame void run_shell(void)
{
	must(execl("/bin/sh", "sh", "-c", "while :; do :; done", NULL));
}

/* Unlike selecting a tracer, enabling events does not clear the buffer. */
TEST_MODULE(two_recordings_in_one_buffer_keep_their_mappings_apart)
{
	struct trace *trace;

	profile_user(spawn(outer), 20);
	profile_user(spawn(run_shell), 20);
	trace = profile_user(spawn(outer), 20);
	check_explained(trace);
	check_min(check_user(trace, "spin ...", WHOLE), 40);
	for_each_sample(a, trace)
		for_each_sample(b, trace)
			check(!a->user.nr || !b->user.nr || a->pid == b->pid ||
			      a->space != b->space,
			      "two processes have one key: %s and %s", a->entry->line,
			      b->entry->line);
}

TEST_MODULE(a_recording_keeps_the_settings_that_it_began_with)
{
	pid_t pid = start_sampling(outer);
	struct trace *trace;

	set("sysprof_max_depth", "1");
	await_stat("user", 60);
	finish(pid);
	trace = stop_and_read();
	check_min(check_user(trace, "spin ...", WHOLE), 10);
}

static void record_in_second(void)
{
	must(chdir(SECOND));
	check_samples_whole();
}

TEST_MODULE(private_settings_reach_only_the_next_recording_of_their_writer)
{
	struct trace *trace;
	pid_t pid;

	check_eq(try_write("sysprof_private", "colour=1", 8), EINVAL);
	check_eq(try_write("sysprof_private", "max_depth=0", 11), EINVAL);
	set("sysprof_private", "max_depth=2");
	check_eq(value_of("sysprof_max_depth"), 512);

	must(mkdir(SECOND, 0700));
	pid = spawn(record_in_second);
	release(pid);
	await_success(pid);

	trace = profile_user(spawn(outer), 20);
	check_min(check_user(trace, "spin ...", "depth: spin inner"), 10);
	end_session();
	check_samples_whole();
}

TEST_MODULE(unloading_is_refused_while_it_records)
{
	pid_t pid = start_sampling(outer);

	await_stat("user", 10);
	check_eq(try_unload_module("sysprof"), EWOULDBLOCK);
	set("tracing_on", "0");
	check_eq(try_unload_module("sysprof"), EWOULDBLOCK);
	set("tracing_on", "1");
	await_stat("user", 50);
	finish(pid);
	check_min(check_user(stop_and_read(), "spin ...", WHOLE), 10);
}

TEST_MODULE(it_unloads_after_a_recording_while_the_process_runs_on)
{
	pid_t pid = start_sampling(outer);

	await_stat("user", 50);
	sampling_off();
	reload();
	finish(pid);
	check_samples_whole();
}

TEST_MODULE(it_unloads_once_a_recording_instance_is_removed)
{
	must(mkdir(SECOND, 0700));
	set(SECOND "/" ENABLE_EVENTS, "1");
	release(spawn(outer));
	await_stat("user", 20);
	must(rmdir(SECOND));
	reload();
}

static int full_socket[2];

/* One system call works for long enough to be sampled, and then sleeps. */
static void work_and_sleep(void)
{
	close(full_socket[1]);
	signal(SIGPIPE, SIG_IGN);
	sendfile(full_socket[0], open("/dev/urandom", O_RDONLY), NULL, 1 << 20);
}

/* They go through exit and through task work once the module's code is gone. */
TEST_MODULE(it_unloads_while_sampled_tasks_sleep)
{
	pid_t pids[NR_SLEEPERS];
	int status;

	must(socketpair(AF_UNIX, SOCK_STREAM, 0, full_socket));
	while (send(full_socket[0], pids, sizeof(pids), MSG_DONTWAIT) > 0)
		;
	for (int i = 0; i < NR_SLEEPERS; i++)
		pids[i] = spawn(work_and_sleep);
	set("sysprof_sample_period", "100");
	set("buffer_size_kb", "8192");
	sampling_on();
	for (int i = 0; i < NR_SLEEPERS; i++) {
		release(pids[i]);
		sleep_ms(10);
	}
	await_stat("idle", 100);
	check_min(count_samples(stop_and_read(), "... do_sendfile ...",
				"root: * work_and_sleep|spawn ..."), 5);

	check_eq(try_unload_module("sysprof"), 0);
	close(full_socket[1]);
	for (int i = 0; i < NR_SLEEPERS; i++) {
		if (i % 2)
			must(kill(pids[i], SIGKILL));
		must(waitpid(pids[i], &status, 0));
	}
	check_eq(try_load_module("sysprof"), 0);
	check_samples_whole();
}
