// SPDX-License-Identifier: GPL-2.0
/* Wall-clock mode with many threads, and with threads that never wake. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "timing.h"

#define NR_THREADS	atoi(getenv("THREADS") ?: "10000")

static int ready[2];

static void start_thread(void *(*run)(void *), void *arg)
{
	pthread_attr_t attr;
	pthread_t thread;

	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, PTHREAD_STACK_MIN);
	check_eq(pthread_create(&thread, &attr, run, arg), 0);
}

/* Any signal or wake-up would end this call, with EINTR. */
static __frame void *stuck(void *unused)
{
	struct epoll_event event;

	epoll_wait(ready[0], &event, 1, -1);
	abort();
	return unused;
}

static int nr_stuck;

static __frame void get_stuck(void)
{
	ready[0] = epoll_create1(0);
	for (int i = 1; i < nr_stuck; i++)
		start_thread(stuck, NULL);
	check_eq(write(ready[1], "", 1), 1);
	stuck(NULL);
	keep_frame();
}

static pid_t start_stuck(int nr)
{
	char byte;
	pid_t pid;

	nr_stuck = nr;
	must(pipe(ready));
	pid = spawn(get_stuck);
	release(pid);
	check_eq(read(ready[0], &byte, 1), 1);
	sleep_ms(100);
	return pid;
}

static long long switches_of(pid_t pid)
{
	char *path;

	must(asprintf(&path, "/proc/%d/status", pid));
	return atoll(strchr(strstr(read_file(path, NULL), "voluntary_ctxt_switches"), ':') + 1);
}

TEST(a_thread_that_sleeps_throughout_is_there_and_is_not_woken)
{
	pid_t pid = start_stuck(1), other = start_stuck(1);
	long long switches = switches_of(pid);
	uint64_t start, ns;
	struct trace *trace;

	set("sysprof_mode", "wall");
	set("set_event_pid", "%d", pid);
	sampling_on();
	start = now_ns();
	sleep_ms(2500);
	ns = now_ns() - start;
	/* A reader need not wait for the end. */
	check_min(stat_now("blocked"), 1);
	trace = stop_and_read();

	check_time("asleep", weigh_ms(trace, pid, BLOCKED, "root: ... do_epoll_wait* ...",
				      IN_LIBC "stuck get_stuck" SPAWNED), ns, 3);
	check_range(trace->nr_samples, 2, 4);
	check_eq(weigh_ms(trace, other, ANY_STATE, NULL, NULL), 0);
	check_eq(switches_of(pid), switches);
	finish(pid);
}

TEST(thousands_of_sleeping_threads_take_a_sample_or_two_each)
{
	pid_t pid = start_stuck(NR_THREADS);
	int *weights = calloc(1 << 22, sizeof(int)), nr = 0, ms;
	struct trace *trace;
	uint64_t start;

	set("sysprof_mode", "wall");
	set("sysprof_ancestor", "%d", getpid());
	set("buffer_size_kb", "8192");
	sampling_on();
	start = now_ns();
	sleep_ms(2000);
	ms = (now_ns() - start) / 1000000;
	trace = stop_and_read();
	check_eq(stat_now("waits_lost"), 0);
	check_range(trace->nr_samples, NR_THREADS, NR_THREADS + 4000);

	for_each_sample(s, trace) {
		check(s->blocked && stack_is(&s->user, IN_LIBC "stuck ..."), "%s", s->entry->line);
		nr += !weights[s->pid];
		weights[s->pid] += s->weight;
	}
	check_eq(nr, NR_THREADS);
	for_each_sample(s, trace)
		check_range(weights[s->pid], ms * 98 / 100, ms * 102 / 100);
	finish(pid);
}

#define NR_BUSY	16

static struct life {
	pid_t		tid;
	bool		over;
	uint64_t	born;
	uint64_t	died;
} *lives;

static __frame void *take_turns(void *arg)
{
	struct life *life = arg;
	int turn = life - lives;

	life->tid = gettid();
	while (now_ns() < life->born + 3000000000ULL) {
		spin(1000 * (turn % 4));
		usleep(500 + 300 * turn);
	}
	life->died = now_ns();
	__atomic_store_n(&life->over, true, __ATOMIC_RELEASE);
	return NULL;
}

static __frame void start_turns(void)
{
	/* Or the threads would live on, unmeasured, while the code that ends them is read in. */
	must(mlockall(MCL_CURRENT));
	for (int i = 0; i < NR_BUSY; i++) {
		lives[i].born = now_ns();
		start_thread(take_turns, &lives[i]);
	}
	for (int i = 0; i < NR_BUSY; i++)
		while (!__atomic_load_n(&lives[i].over, __ATOMIC_ACQUIRE))
			sleep_ms(100);
}

TEST(each_threads_weights_add_up_to_its_life)
{
	struct trace *trace;

	lives = mmap(NULL, NR_BUSY * sizeof(*lives), PROT_READ | PROT_WRITE,
		     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	set("options/event-fork", "1");
	trace = profile_waits("wall", start_turns);
	for (int i = 0; i < NR_BUSY; i++)
		check_time("a thread", weigh_ms(trace, lives[i].tid, ANY_STATE, NULL, NULL),
			   lives[i].died - lives[i].born, 0);
	/* So many take turns that their waits are thinned. */
	check_range(trace->nr_samples, 1000, 7 * stat_now("ticks"));
}

TEST(idle_kernel_threads_are_left_out)
{
	struct trace *trace;
	int kernel_threads;

	set("sysprof_mode", "wall");
	sampling_on();
	sleep_ms(1000);
	trace = stop_and_read();
	kernel_threads = weigh_ms(trace, 0, BLOCKED, "... kthread ...", NULL);
	note("kernel threads were blocked for %d ms", kernel_threads);
	check_range(kernel_threads, 0, 500);
	check_min(weigh_ms(trace, getpid(), BLOCKED, NULL, "... usleep ..."), 980);
}

TEST(the_mode_is_one_of_three_words)
{
	check(!strcmp(read_file("sysprof_mode", NULL), "cpu\n"), "the default has changed");
	set("sysprof_mode", "off-cpu\n");
	check(!strcmp(read_file("sysprof_mode", NULL), "off-cpu\n"), "it does not read back");
	check_eq(try_write("sysprof_mode", "1", 1), EINVAL);
	check_eq(try_write("sysprof_mode", "walls", 5), EINVAL);
	check(!strcmp(read_file("sysprof_mode", NULL), "off-cpu\n"), "a bad word changed it");
}

TEST_BUILT_IN(the_mode_can_change_while_sampling)
{
	pid_t pid = start_stuck(1);
	uint64_t start, ns;

	set("set_event_pid", "%d", pid);
	sampling_on();
	sleep_ms(300);
	set("sysprof_mode", "wall");
	start = now_ns();
	sleep_ms(1000);
	ns = now_ns() - start;
	set("sysprof_mode", "cpu");
	sleep_ms(300);
	check_time("asleep", weigh_ms(stop_and_read(), pid, BLOCKED, NULL, NULL), ns, 3);
	finish(pid);
}
