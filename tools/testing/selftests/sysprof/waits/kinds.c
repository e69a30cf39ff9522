// SPDX-License-Identifier: GPL-2.0
/* Each way of waiting gets its true time, in the right state, under its whole stack. */
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "timing.h"

/* While caches are cold, one sample can weigh 10 ms. That has to be well within 2% of this. */
#define WAIT_MS	1000
#define UNDER(function, caller)	(IN_LIBC #function " timed " #caller SPAWNED)

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int ends[2];

static __frame void in_sleep(void)
{
	sleep_ms(WAIT_MS);
	keep_frame();
}

static __frame void in_futex(void)
{
	pthread_mutex_lock(&mutex);
	keep_frame();
}

static void read_byte(void)
{
	char byte;

	check_eq(read(ends[0], &byte, 1), 1);
}

static __frame void in_pipe(void)
{
	read_byte();
	keep_frame();
}

static __frame void in_socket(void)
{
	read_byte();
	keep_frame();
}

static __frame void in_spin(void)
{
	spin_ms(WAIT_MS);
	keep_frame();
}

static void *unlock_later(void *unused)
{
	sleep_ms(WAIT_MS);
	pthread_mutex_unlock(&mutex);
	return unused;
}

static void *write_later(void *unused)
{
	sleep_ms(WAIT_MS);
	check_eq(write(ends[1], "", 1), 1);
	return unused;
}

static void start_thread(void *(*run)(void *))
{
	pthread_t thread;

	check_eq(pthread_create(&thread, NULL, run, NULL), 0);
}

static void connect_on_loopback(void)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) }, {} };
	struct ifreq up = { .ifr_name = "lo", .ifr_flags = IFF_UP };
	int listener = socket(AF_INET, SOCK_STREAM, 0);
	socklen_t size = sizeof(address);

	must(ioctl(listener, SIOCSIFFLAGS, &up));
	must(bind(listener, (void *)&address, size));
	must(listen(listener, 1));
	must(getsockname(listener, (void *)&address, &size));
	ends[0] = socket(AF_INET, SOCK_STREAM, 0);
	must(connect(ends[0], (void *)&address, size));
	must(ends[1] = accept(listener, NULL, NULL));
}

enum { SLEEP, FUTEX, PIPE, SOCKET, SPIN };

static __frame void every_kind(void)
{
	timed(SLEEP, in_sleep);
	pthread_mutex_lock(&mutex);
	start_thread(unlock_later);
	timed(FUTEX, in_futex);
	must(pipe(ends));
	start_thread(write_later);
	timed(PIPE, in_pipe);
	connect_on_loopback();
	start_thread(write_later);
	timed(SOCKET, in_socket);
	timed(SPIN, in_spin);
	keep_frame();
}

static void check_wait(const struct trace *trace, const char *what, int slot, const char *kernel,
		       const char *user)
{
	check_time(what, weigh_ms(trace, 0, ANY_STATE, NULL, user), timings[slot].wall_ns, 3);
	/* The rest is the time that it takes to get there, and to be run again. */
	check_min(weigh_ms(trace, 0, BLOCKED, kernel, user), WAIT_MS - 50);
}

static void check_every_wait(const struct trace *trace)
{
	check_wait(trace, "a sleep", SLEEP, "... do_nanosleep ...", UNDER(in_sleep, every_kind));
	check_wait(trace, "a futex", FUTEX, "... futex_wait ...", UNDER(in_futex, every_kind));
	check_wait(trace, "a pipe", PIPE, "... *pipe_read ...", UNDER(in_pipe, every_kind));
	check_wait(trace, "a socket", SOCKET, "... tcp_recvmsg* ...", UNDER(in_socket, every_kind));
}

TEST_BOTH(sleeps_futexes_pipes_and_sockets_get_their_time)
{
	struct trace *trace = profile_waits("wall", every_kind);

	check_every_wait(trace);
	check_time("a spin", weigh_ms(trace, 0, ANY_STATE, NULL, UNDER(in_spin, every_kind)),
		   timings[SPIN].wall_ns, 3);
	check_eq(weigh_ms(trace, 0, BLOCKED, NULL, "... spin ..."), 0);
	check_explained(trace);
}

TEST(off_cpu_mode_has_the_waits_and_nothing_that_runs)
{
	struct trace *trace = profile_waits("off-cpu", every_kind);

	check_eq(weigh_ms(trace, 0, RUNNING, NULL, NULL), 0);
	check_min(weigh_ms(trace, 0, BLOCKED, NULL, UNDER(in_sleep, every_kind)), WAIT_MS - 50);
	check_min(weigh_ms(trace, 0, BLOCKED, NULL, UNDER(in_pipe, every_kind)), WAIT_MS - 50);
}

static __frame void in_long_spin(void)
{
	spin_ms(2000);
	keep_frame();
}

static __frame void compete(void)
{
	pid_t rivals[2];

	pin_to_cpu(0, 0);
	for (int i = 0; i < 2; i++) {
		rivals[i] = fork();
		if (!rivals[i])
			outer();
	}
	timed(0, in_long_spin);
	for (int i = 0; i < 2; i++)
		kill(rivals[i], SIGKILL);
}

TEST(time_spent_waiting_for_a_cpu_is_runnable)
{
	struct trace *trace = profile_waits("wall", compete);
	const char *user = UNDER(in_long_spin, compete);

	check_time("in all", weigh_ms(trace, 0, ANY_STATE, NULL, user), timings[0].wall_ns, 3);
	/* The split is a sample, and the scheduler counts the profiler's work as the thread's. */
	check_time("runnable", weigh_ms(trace, 0, RUNNABLE, NULL, user),
		   timings[0].wall_ns - timings[0].cpu_ns, 80);
	check_min(weigh_ms(trace, 0, RUNNING, NULL, user), 550);
}

static __frame void in_short_waits(void)
{
	for (int i = 0; i < 1500; i++)
		usleep(50);
	keep_frame();
}

static __frame void short_and_long(void)
{
	for (int i = 0; i < 3; i++) {
		timed(0, in_short_waits);
		timed(1, in_sleep);
	}
}

TEST(many_short_waits_and_a_few_long_ones_get_their_shares)
{
	struct trace *trace = profile_waits("wall", short_and_long);
	const char *shorter = UNDER(in_short_waits, short_and_long);
	int short_ms = timings[0].wall_ns / 1000000;

	check_time("short", weigh_ms(trace, 0, ANY_STATE, NULL, shorter), timings[0].wall_ns, 5);
	check_time("long", weigh_ms(trace, 0, ANY_STATE, NULL, UNDER(in_sleep, short_and_long)),
		   timings[1].wall_ns, 5);
	check_min(weigh_ms(trace, 0, BLOCKED, NULL, shorter), 100);
	/* Of 4,500 waits, only those that a tick fell in are sampled, in two states at most. */
	check_range(count_samples(trace, NULL, shorter), 100, short_ms * 11 / 10);
}
