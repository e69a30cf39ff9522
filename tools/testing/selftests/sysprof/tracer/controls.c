// SPDX-License-Identifier: GPL-2.0
/* The files that steer the tracer, and where its timers run. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <unistd.h>

#include "trace.h"

#define NOBODY		65534
#define SECOND		"../selftest2"

static long value_of(const char *knob)
{
	return atol(read_file(knob, NULL));
}

TEST_BUILT_IN(a_new_instance_has_the_defaults)
{
	struct stat st;

	must(mkdir(SECOND, 0700));
	must(chdir(SECOND));
	check_eq(value_of("sysprof_sample_period"), 1000);
	check_eq(value_of("sysprof_max_depth"), 512);
	check_eq(value_of("sysprof_packed"), 0);
	check_eq(value_of("sysprof_jitter"), 1);
	check_eq(stat_now("ticks"), 0);
	must(stat("sysprof_sample_period", &st));
	check_eq(st.st_mode & 0777, 0644);
}

TEST(the_period_has_a_floor_and_a_ceiling)
{
	set("sysprof_sample_period", "0");
	check_eq(value_of("sysprof_sample_period"), 100);
	set("sysprof_sample_period", " 10000000\n");
	check_eq(try_write("sysprof_sample_period", "10000001", 8), EINVAL);
	check_eq(value_of("sysprof_sample_period"), 10000000);
}

static const char * const knobs[] = {
	"sysprof_sample_period", "sysprof_max_depth", "sysprof_jitter",
};

TEST(bad_values_change_nothing)
{
	static const char * const values[] = {
		"\n", " ", "abc", "1x", "1 1", "-1", "0x1", "1.0", "4294967297",
		"18446744073709551617", "99999999999999999999999999999999999999999",
	};

	for (size_t i = 0; i < sizeof(knobs) / sizeof(*knobs); i++) {
		long before = value_of(knobs[i]);

		for (size_t j = 0; j < sizeof(values) / sizeof(*values); j++)
			check(try_write(knobs[i], values[j], strlen(values[j])) == EINVAL,
			      "%s took '%s'", knobs[i], values[j]);
		check_eq(value_of(knobs[i]), before);
	}
	check_eq(try_write("sysprof_max_depth", "0", 1), EINVAL);
	check_eq(try_write("sysprof_max_depth", "513", 3), EINVAL);
}

/* For a module parameter, sysfs deals with these. */
TEST_BUILT_IN(empty_huge_and_binary_writes_change_nothing)
{
	static char huge[1 << 20];

	memset(huge, '1', sizeof(huge));
	for (size_t i = 0; i < sizeof(knobs) / sizeof(*knobs); i++) {
		long before = value_of(knobs[i]);

		check_eq(try_write(knobs[i], "", 0), EINVAL);
		check_eq(try_write(knobs[i], "1\0002", 3), EINVAL);
		check_eq(try_write(knobs[i], huge, sizeof(huge)), EINVAL);
		check_eq(value_of(knobs[i]), before);
	}
	check_eq(try_write("sysprof_packed", "2", 1), EINVAL);
	check_eq(try_write("sysprof_packed", "1x", 2), EINVAL);
}

TEST_BUILT_IN(timers_run_only_while_the_tracer_is_on)
{
	set("sysprof_sample_period", "5000");
	await_timers(-1, 0);
	set("current_tracer", "sysprof");
	await_timers(-1, get_nprocs());
	set("tracing_on", "0");
	check_eq(count_timers(-1), 0);
	set("sysprof_sample_period", "6000");
	check_eq(count_timers(-1), 0);
	set("tracing_on", "1");
	await_timers(-1, get_nprocs());
	set("current_tracer", "nop");
	check_eq(count_timers(-1), 0);
}

TEST(a_traceoff_trigger_stops_the_timers)
{
	sampling_on();
	set("events/sched/sched_process_fork/trigger", "traceoff");
	finish(spawn(outer));
	await_timers(-1, 0);
	set("events/sched/sched_process_fork/trigger", "!traceoff");
}

TEST_BUILT_IN(a_new_period_takes_effect_at_once)
{
	uint64_t start = now_ns();

	set("sysprof_sample_period", "10000000");
	set("current_tracer", "sysprof");
	set("sysprof_sample_period", "1000");
	await_stat("ticks", 20);
	/* The old timer could not have fired before half its period. */
	check_range(now_ns() - start, 0, 4900000000);
}

TEST(an_idle_cpu_is_counted_and_not_emitted)
{
	struct trace *trace;

	sampling_on();
	await_stat("idle", 200);
	trace = stop_and_read();
	for_each_sample(sample, trace)
		check(sample->pid || sample->softirq, "idle: %s", sample->entry->line);
}

TEST(only_cpus_in_the_mask_have_a_timer)
{
	int last = get_nprocs() - 1;
	struct trace *trace;
	pid_t pid;

	set("sysprof_sample_period", "5000");
	sampling_on();
	set("tracing_cpumask", "0");
	/* The module is not told of the change, and notices it at its next tick. */
	if (using_module())
		await_timers(-1, 0);
	check_eq(count_timers(-1), 0);
	set("tracing_cpumask", "%x", 1 << last);
	await_timers(last, 1);
	await_timers(-1, 1);
	set("trace", "\n");
	pid = spawn(outer);
	pin_to_cpu(pid, last);
	trace = profile(pid, 20);
	for_each_sample(sample, trace)
		check_eq(sample->cpu, last);
}

#ifndef __mips__
TEST(timers_follow_cpu_hotplug)
{
	pid_t pid = spawn(outer);
	int after = 0;

	set("sysprof_sample_period", "5000");
	sampling_on();
	for (int i = 0; i < 3; i++) {
		set("/sys/devices/system/cpu/cpu1/online", "0");
		await_timers(-1, get_nprocs());
		set("/sys/devices/system/cpu/cpu1/online", "1");
		await_timers(1, 1);
	}
	set("trace", "\n");
	pin_to_cpu(pid, 1);
	struct trace *trace = profile(pid, 20);

	for_each_sample(sample, trace)
		after += sample->cpu == 1 && sample->pid == pid;
	check_min(after, 10);
}
#endif

TEST(instances_work_side_by_side)
{
	pid_t pid = spawn(outer);
	struct trace *shallow, *deep;
	int nr_deep;

	must(mkdir(SECOND, 0700));
	must(chdir(SECOND));
	set("sysprof_sample_period", "20000");
	set("sysprof_max_depth", "2");
	sampling_on();
	must(chdir("../selftest"));
	set("sysprof_sample_period", "2000");
	set("sysprof_max_depth", "512");
	sample_only(pid);
	await_stat("user", 300);
	finish(pid);
	deep = stop_and_read();
	must(chdir(SECOND));
	shallow = stop_and_read();

	nr_deep = check_user(deep, "spin ...", "root: spin inner outer" SPAWNED);
	check_min(nr_deep, 150);
	check_range(count_samples(shallow, "none:", "depth: spin inner"), 5, nr_deep / 2);
}

static void fork_and_spin(void)
{
	must(fork());
	outer();
}

static int count_threads(pid_t pid, pid_t bystander)
{
	struct trace *trace;
	pid_t other = 0;

	release(bystander);
	sample_only(pid);
	await_stat("user", 400);
	trace = stop_and_read();
	check_min(stat_now("filtered"), 1);
	for_each_sample(sample, trace) {
		check(sample->pid != bystander, "a process that was not chosen: %s",
		      sample->entry->line);
		other = sample->pid == pid ? other : sample->pid;
	}
	return 1 + !!other;
}

TEST(set_event_pid_chooses_a_process)
{
	check_eq(count_threads(spawn(fork_and_spin), spawn(outer)), 1);
}

TEST(event_fork_adds_its_children)
{
	set("options/event-fork", "1");
	check_eq(count_threads(spawn(fork_and_spin), spawn(outer)), 2);
}

TEST(sysprof_cgroup_chooses_a_cgroup)
{
	pid_t inside = spawn(outer), outside = spawn(outer);
	struct trace *trace;
	struct stat st;

	must(mkdir("/sys/fs/cgroup/chosen", 0755));
	must(mkdir("/sys/fs/cgroup/chosen/below", 0755));
	must(stat("/sys/fs/cgroup/chosen", &st));
	set("/sys/fs/cgroup/chosen/below/cgroup.procs", "%d", inside);
	set("sysprof_cgroup", "%llu", (unsigned long long)st.st_ino);
	sampling_on();
	release(inside);
	release(outside);
	await_stat("samples", 50);
	trace = stop_and_read();
	finish(inside);
	must(rmdir("/sys/fs/cgroup/chosen/below"));
	must(rmdir("/sys/fs/cgroup/chosen"));
	for_each_sample(sample, trace)
		check_eq(sample->pid, inside);
}

TEST(a_full_buffer_counts_what_it_loses)
{
	set("buffer_size_kb", "8");
	set("options/overwrite", "0");
	start_sampling(outer);
	await_stat("lost", 50);
	check_eq(stop_and_read()->nr_samples, stat_now("samples"));
}

TEST(other_users_can_read_no_trace_and_change_no_knob)
{
	sampling_on();
	must(chmod(".", 0755));
	must(setgid(NOBODY));
	must(setuid(NOBODY));
	check_eq(try_write("sysprof_sample_period", "100", 3), EACCES);
	check_eq(try_write("sysprof_max_depth", "1", 1), EACCES);
	check_eq(try_write("current_tracer", "nop", 3), EACCES);
	check_eq(try_write(using_module() ? ENABLE_EVENTS : "tracing_on", "0", 1), EACCES);
	check(!fopen("trace", "r") && !fopen("trace_pipe", "r"), "a trace can be read");
	check(!try_read("sysprof_stats", NULL), "the counts can be read");
}
