// SPDX-License-Identifier: GPL-2.0
/* What the weights add up to when the tracer saves itself work. Needs a clock of instructions. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "trace.h"

static long long cpu_ms(pid_t pid)
{
	struct timespec time;
	clockid_t clock;

	check(!clock_getcpuclockid(pid, &clock), "no clock for %d", pid);
	must(clock_gettime(clock, &time));
	return time.tv_sec * 1000LL + time.tv_nsec / 1000000;
}

static int weight_of(const struct trace *trace, pid_t pid)
{
	int weight = 0;

	for_each_sample(sample, trace)
		weight += sample->pid == pid ? sample->weight : 0;
	return weight;
}

static int overhead(const struct trace *trace)
{
	int weight = 0;

	for_each_entry(entry, trace, "sysprof_overhead:")
		weight += field_dec(entry, "weight");
	return weight;
}

/* Each of its samples needs a deferred walk, which takes many periods. */
static void be_expensive(void)
{
	defeat_rule_cache();
	descend(30, outer);
}

TEST_BOTH(the_tracers_own_work_is_under_no_program)
{
	pid_t pid = spawn(be_expensive);
	struct trace *trace;
	long long ms;

	set("buffer_size_kb", "4096");
	sample_only(pid);
	sleep_ms(3000);
	must(kill(pid, SIGSTOP));
	ms = cpu_ms(pid);
	trace = stop_and_read();
	note("%d in samples and %d of overhead, in %lld ms", weight_of(trace, pid), overhead(trace),
	     ms);
	check_min(overhead(trace), 30);
	check_eq(overhead(trace), stat_now("overhead"));
	check_range(weight_of(trace, pid) + overhead(trace), ms * 96 / 100, ms * 104 / 100);
	check_eq(count_samples(trace, "... task_work_fn ...", NULL), 0);
}

TEST(an_expensive_program_does_not_thin_its_neighbour)
{
	pid_t cheap = spawn(outer), expensive = spawn(be_expensive);
	struct trace *trace;
	int samples = 0;

	sampling_on();
	release(cheap);
	release(expensive);
	sleep_ms(3000);
	must(kill(cheap, SIGSTOP));
	finish(expensive);
	trace = stop_and_read();
	for_each_sample(sample, trace)
		samples += sample->pid == cheap;
	note("%d samples in %lld ms", samples, cpu_ms(cheap));
	check_min(samples, cpu_ms(cheap) * 80 / 100);
	check_min(stat_now("throttled"), 500);
}

/* As cat does, into /run/trace. It ends when tracing does. */
static void copy_pipe(void)
{
	int from = open("trace_pipe", O_RDONLY), to = creat("/run/trace", 0600);
	static char bytes[65536];
	ssize_t got;

	while ((got = read(from, bytes, sizeof(bytes))) > 0)
		check_eq(write(to, bytes, got), got);
}

static struct trace *finish_reading(pid_t reader)
{
	sampling_off();
	set("tracing_on", "0");
	/* Without the tracer, only a signal has a reader that is asleep look at that again. */
	if (using_module()) {
		must(kill(reader, SIGSTOP));
		release(reader);
	}
	await_success(reader);
	check_accounts();
	return read_trace("/run/trace");
}

TEST_BOTH(a_reader_does_not_hide_behind_the_tick)
{
	pid_t reader = spawn(copy_pipe), pid = spawn(outer);
	long long ms;
	int weight;

	release(pid);
	sampling_on();
	release(reader);
	sleep_ms(3000);
	ms = cpu_ms(reader);
	finish(pid);
	weight = weight_of(finish_reading(reader), reader);
	note("the reader has a weight of %d for %lld ms", weight, ms);
	/* Two points of the whole. */
	check_range(weight, ms - 60, ms + 60);
}

static void copy_pages(void)
{
	int from = open("per_cpu/cpu0/trace_pipe_raw", O_RDONLY);
	static char page[65536];

	while (read(from, page, sizeof(page)) > 0)
		;
}

static void check_woken_for_batches(void (*read_pipe)(void))
{
	struct rusage usage;
	pid_t reader, pid;

	pid = start_sampling(outer);
	reader = spawn(read_pipe);
	release(reader);
	sleep_ms(2000);
	must(kill(reader, SIGKILL));
	must(wait4(reader, NULL, 0, &usage));
	finish(pid);
	check_min(stat_now("samples"), 1500);
	/* At most 50 a second, and a few to begin with. */
	check_range(usage.ru_nvcsw, 40, 130);
}

TEST(a_reader_of_text_is_woken_for_batches)
{
	check_woken_for_batches(copy_pipe);
}

TEST(a_reader_of_pages_is_woken_for_batches)
{
	check_woken_for_batches(copy_pages);
}

TEST_BOTH(a_reader_that_stalls_loses_no_time)
{
	pid_t reader = spawn(copy_pipe), pid = spawn(outer);
	struct trace *trace;
	long long ms, weight;
	uint64_t start;

	set("buffer_size_kb", "128");
	sampling_on();
	release(reader);
	release(pid);
	start = now_ns();
	sleep_ms(100);
	must(kill(reader, SIGSTOP));
	sleep_ms(4000);
	release(reader);
	sleep_ms(2000);
	finish(pid);
	ms = (now_ns() - start) / 1000000;
	trace = finish_reading(reader);
	weight = weigh_samples(trace, NULL, NULL) + overhead(trace);
	note("%d samples weigh %lld, for %lld ms", trace->nr_samples, weight, ms);
	check_range(weight, ms * 98 / 100, ms * 102 / 100);
	check_min(stat_now("throttled"), 1000);
}

TEST(without_a_reader_a_full_buffer_is_not_thinned)
{
	set("buffer_size_kb", "32");
	start_sampling(outer);
	await_stat("samples", 2000);
	check_range(stat_now("throttled"), 0, 200);
}
