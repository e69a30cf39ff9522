// SPDX-License-Identifier: GPL-2.0
/* Stacks whose walks are deferred stay whole, however long or many the calls that they wait in. */
#include <alloca.h>
#include <limits.h>
#include <linux/io_uring.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "hop.h"
#include "trace.h"

#define NR_LIBRARIES	300

/* Makes the frame hang on a frame pointer, which a system call on MIPS does not save. */
#define WITH_ALLOCA(size)	({ asm volatile("" : : "r" (alloca(size)) : "memory"); })

static __frame void send_noise(int to, int size)
{
	int from = open("/dev/urandom", O_RDONLY);

	WITH_ALLOCA(size % 64);
	sendfile(to, from, NULL, size);
	keep_frame();
}

static __frame void one_long_call(void)
{
	send_noise(open("/dev/null", O_WRONLY), INT_MAX);
	fail("the call has ended");
}

static void check_whole(const struct trace *trace, const char *kernel, const char *user, int least)
{
	int all = weigh_samples(trace, kernel, NULL), whole = weigh_samples(trace, kernel, user);

	note("%d of %d are whole", whole, all);
	check_min(all, least);
	check_min(whole, all - all / 1000);
}

TEST_BOTH(a_recording_can_end_inside_a_long_call)
{
	set("buffer_size_kb", "8192");
	start_sampling(one_long_call);
	await_stat("ticks", 2000);
	check_range(stat_now("pending"), 0, 20);
	check_whole(stop_and_read(), "... do_sendfile ...",
		    "root: * send_noise one_long_call" SPAWNED, 1500);
}

TEST(a_recording_can_end_just_after_a_long_call_began)
{
	pid_t pid = spawn(one_long_call);

	release(pid);
	sleep_ms(500);
	sample_only(pid);
	while (!stat_now("pending") && !stat_now("samples"))
		usleep(200);
	check_whole(stop_and_read(), NULL, "root: * send_noise one_long_call" SPAWNED, 1);
}

/* It holds the lock of its address space, so only the task itself can do the walk. */
static __frame void populate(void)
{
	mmap(NULL, 128 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	keep_frame();
}

static __frame void populate_and_stop(void)
{
	populate();
	raise(SIGSTOP);
}

TEST(a_task_takes_only_a_small_part_of_the_pool)
{
	pid_t pid = spawn(populate_and_stop);
	long long most = 0, pending;
	struct trace *trace;

	set("sysprof_sample_period", "200");
	release(pid);
	sleep_ms(50);
	sample_only(pid);
	while (!waitpid(pid, NULL, WUNTRACED | WNOHANG)) {
		pending = stat_now("pending");
		most = pending > most ? pending : most;
		sleep_ms(10);
	}
	trace = stop_and_read();
	check_range(most, 20, 256);
	check_whole(trace, "... __mm_populate ...", "root: ... populate populate_and_stop" SPAWNED,
		    500);
}

static __frame void send_and_block(void)
{
	int pair[2], size = 2048;

	must(socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
	must(setsockopt(pair[0], SOL_SOCKET, SO_SNDBUF, &size, sizeof(size)));
	while (send(pair[0], pair, sizeof(pair), MSG_DONTWAIT) > 0)
		;
	send_noise(pair[0], 16000);
	fail("the call has ended");
}

static __frame void start_blocked_tasks(void)
{
	for (int i = atoi(getenv("BLOCKED") ?: "500"); i; i--) {
		pid_t pid = fork();

		must(pid);
		if (!pid)
			send_and_block();
		sleep_ms(4);
	}
	raise(SIGSTOP);
}

TEST(blocked_tasks_cost_no_one_a_stack)
{
	struct trace *trace;
	pid_t pid;

	/* While the worker waited for a slow host to read code, the requests would fill up. */
	must(mlockall(MCL_CURRENT));
	set("buffer_size_kb", "16384");
	set("options/event-fork", "1");
	pid = start_sampling(start_blocked_tasks);
	must(waitpid(pid, NULL, WUNTRACED));
	await_stat("idle", 100);
	check_eq(stat_now("pending"), 0);

	trace = profile(spawn(outer), 300);
	check_whole(trace, "... do_sendfile ...",
		    "root: * send_noise send_and_block start_blocked_tasks" SPAWNED, 150);
	check_min(check_user(trace, "spin ...", "root: spin inner outer" SPAWNED), 250);
	check_eq(stat_now("stop_unfinished"), 0);
}

/* Each is new to the tracer, and waits for the CPU in the middle of its first walk. */
TEST(a_crowd_of_busy_processes_keeps_its_stacks)
{
	for (int i = 0; i < 300; i++)
		spawn(outer);
	set("buffer_size_kb", "4096");
	sampling_on();
	must(kill(0, SIGCONT));
	sleep_ms(4000);
	sampling_off();
	check_min(stat_now("deferred"), 50);
	check_eq(stat_now("stop_unfinished"), 0);
}

static __frame void last_hop(const struct hop *unused)
{
	(void)unused;
	raise(SIGSTOP);
	outer();
	keep_frame();
}

static __frame void through_libraries(void)
{
	struct hop path[NR_LIBRARIES + 1] = { [NR_LIBRARIES] = { last_hop } };

	must(chdir(start_dir));
	for (int i = 0; i < NR_LIBRARIES; i++)
		path[i] = load_hop("./hop.so", i);
	path->call(path + 1);
	keep_frame();
}

TEST_BOTH(a_stack_can_go_through_hundreds_of_libraries)
{
	pid_t pid = spawn(through_libraries);
	struct trace *trace;

	set("buffer_size_kb", "4096");
	release(pid);
	must(waitpid(pid, NULL, WUNTRACED));
	trace = profile_user(pid, 5);
	check_whole(trace, "none:", "root: ... last_hop hop ... hop through_libraries" SPAWNED, 30);
	check_explained(trace);
	for_each_sample(sample, trace)
		if (stack_is(&sample->user, "spin ..."))
			check_min(sample->user.nr, NR_LIBRARIES);
}

#if defined(__mips__) && !defined(__mips64)
static int ring;

static __frame void enter_ring(int frame_size)
{
	struct __kernel_timespec no_time = {};
	struct io_uring_getevents_arg wait = { .ts = (uintptr_t)&no_time };

	WITH_ALLOCA(frame_size);
	syscall(SYS_io_uring_enter, ring, 0, 1, IORING_ENTER_GETEVENTS | IORING_ENTER_EXT_ARG,
		&wait, sizeof(wait));
	keep_frame();
}

static __frame void enter_further_down(void)
{
	enter_ring(16);
	keep_frame();
}

static __frame void enter_at_two_depths(void)
{
	struct io_uring_params params = {};

	ring = syscall(SYS_io_uring_setup, 4, &params);
	must(ring);
	for (;;) {
		enter_ring(16);
		descend(3, enter_further_down);
	}
}

/* There, the saved s8 is that of some earlier entry into the kernel. */
TEST(task_work_inside_a_system_call_trusts_no_stale_register)
{
	struct trace *trace = profile(spawn(enter_at_two_depths), 1000);
	const char *call = "... *sys_io_uring_enter ...";
	int near = weigh_samples(trace, call, "root: ... enter_ring enter_at_two_depths" SPAWNED);
	int far = weigh_samples(trace, call,
				"root: ... enter_ring enter_further_down * * * enter_at_two_depths"
				SPAWNED);

	check_min(near, 100);
	check_min(far, 100);
	check_eq(near + far, weigh_samples(trace, call, NULL));
	/* A tick can also come before the entry code has moved the saved address past the call. */
	check_eq(weigh_samples(trace, NULL, "no_progress: ..."), 0);
}
#endif
