// SPDX-License-Identifier: GPL-2.0
/* Libraries whose unwind tables cannot be read just now. */
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "hop.h"
#include "server.h"
#include "trace.h"

/* By default, more than a CPU has requests for. */
#define NR_STALLED	atoi(getenv("STALLED") ?: "200")

static struct hop library;

/* Of the library, only its code stays in memory. */
static pid_t load_from_server(void)
{
	char *path;
	pid_t server;
	Dl_info info;
	int fd;

	must(asprintf(&path, "%s/hop.so", start_dir));
	server = serve_file(path);
	library.call = dlsym(dlopen(SERVED_FILE, RTLD_NOW), "hop");
	check(library.call && dladdr(library.call, &info), "%s", dlerror());
	must(mlock(page_of(library.call), 1));
	must(madvise(info.dli_fbase, page_of(library.call) - info.dli_fbase, MADV_DONTNEED));
	must(madvise(page_of(library.call) + getpagesize(), getpagesize(), MADV_DONTNEED));
	fd = open(SERVED_FILE, O_RDONLY);
	check_eq(posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED), 0);
	close(fd);
	return server;
}

static __frame void spin_here(const struct hop *unused)
{
	(void)unused;
	outer();
	keep_frame();
}

static __frame void spin_under_library(void)
{
	library.call(&(struct hop){ spin_here });
	keep_frame();
}

#define WHOLE	"root: spin inner outer spin_here hop spin_under_library" SPAWNED

/* Names are read from the file too, so the trace is read only once that works. */
TEST(a_read_that_fails_once_does_not_cut_stacks_for_good)
{
	struct trace *trace;
	pid_t pid;

	load_from_server();
	pid = spawn(spin_under_library);
	fail_reads(true);
	sample_only(pid);
	await_stat("user_stacks", 20);
	check_range(stat_now("user_stacks_whole"), 0, 2);
	fail_reads(false);
	await_stat("user_stacks", 5);
	set("trace", "\n");
	trace = profile_user(pid, 100);
	check_min(check_user(trace, "spin ...", WHOLE), 80);
}

static __frame void send_noise(const struct hop *unused)
{
	(void)unused;
	sendfile(open("/dev/null", O_WRONLY), open("/dev/urandom", O_RDONLY), NULL, 1 << 30);
	keep_frame();
}

static __frame void call_under_library(void)
{
	library.call(&(struct hop){ send_noise });
	keep_frame();
}

TEST(the_worker_fetches_tables_that_are_not_in_memory)
{
	struct trace *trace;

	load_from_server();
	start_sampling(call_under_library);
	await_stat("ticks", 300);
	trace = stop_and_read();
	check_min(check_user(trace, "... send_noise ...",
			     "root: * send_noise hop call_under_library" SPAWNED), 50);
	check_eq(stat_now("stop_unfinished"), 0);
}

static void await_death(pid_t pid, uint64_t deadline)
{
	while (!waitpid(pid, NULL, WNOHANG)) {
		check(now_ns() < deadline, "process %d outlives SIGKILL", pid);
		sleep_ms(20);
	}
}

static __frame void leave(const struct hop *unused)
{
	(void)unused;
	syscall(SYS_exit_group, 0);
}

/* Now and then the only tick falls in the exit itself, and the walk is left to the exit hook. */
static void leave_under_library(void)
{
	library.call(&(struct hop){ leave });
}

static void stall(void (*work)(void), int nr, int ms_each)
{
	pid_t server = load_from_server(), pids[nr];
	struct trace *trace;
	uint64_t deadline;

	for (int i = 0; i < nr; i++)
		pids[i] = spawn(work);
	must(kill(server, SIGSTOP));
	set("buffer_size_kb", "8192");
	sampling_on();
	for (int i = 0; i < nr; i++) {
		release(pids[i]);
		sleep_ms(ms_each);
	}
	/* One that is in a system call goes on. The others stall at their first sample, or exit. */
	if (work != call_under_library)
		await_stat("idle", 10);
	check_min(stat_now("pending"), work != leave_under_library);

	set("trace", "\n");
	trace = profile_user(spawn(outer), 100);
	check_min(count_samples(trace, NULL, "root: spin inner outer" SPAWNED), 100);

	sampling_on();
	for (int i = 0; i < nr; i++)
		must(kill(pids[i], SIGKILL));
	deadline = now_ns() + 30000000000ULL;
	for (int i = 0; i < nr; i++)
		await_death(pids[i], deadline);
}

TEST(a_stalled_file_holds_up_neither_other_stacks_nor_a_kill)
{
	stall(spin_under_library, NR_STALLED, 5);
}

TEST(nor_does_it_when_the_worker_meets_it)
{
	stall(call_under_library, 1, 1000);
}

TEST(nor_does_it_hold_up_an_exit)
{
	set("sysprof_sample_period", "100");
	stall(leave_under_library, NR_STALLED, 2);
}
