// SPDX-License-Identifier: GPL-2.0
/*
 * Everything at once, at the shortest period, for SECONDS_OF_STRESS or a few.
 * The kernel must not warn or hang, and every tick must be accounted for.
 */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "selftest.h"

#define OTHER		"../selftest2"
#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))

/* Failing is in order: another process may have a pipe open, or have removed the instance. */
static void try(const char *path, long number)
{
	char text[32];

	try_write(path, text, sprintf(text, "%ld", number));
}

static void turn_knobs(void)
{
	static const struct {
		const char	*name;
		int		least, choices;
	} knobs[] = {
		{ "sysprof_sample_period", 100, 100 },	{ "sysprof_max_depth", 1, 512 },
		{ "sysprof_packed", 0, 2 },		{ "sysprof_jitter", 0, 2 },
		{ "sysprof_eh_frame", 0, 4 },		{ "tracing_on", 0, 8 },
		{ "tracing_cpumask", 1, 3 },		{ "buffer_size_kb", 4, 256 },
		{ "snapshot", 0, 3 },			{ "options/overwrite", 0, 2 },
	};
	size_t i = random() % ARRAY_SIZE(knobs);

	try(knobs[i].name, knobs[i].least + random() % knobs[i].choices);
	check_accounts();
}

static void churn_instances(void)
{
	mkdir(OTHER, 0700);
	try(OTHER "/sysprof_sample_period", 100);
	for (int i = random() % 3; i >= 0; i--) {
		try_write(OTHER "/current_tracer", "nop", 3);
		try_write(OTHER "/current_tracer", "sysprof", 7);
		sleep_ms(random() % 50);
	}
	rmdir(OTHER);
}

static void plug_cpu(void)
{
	try("/sys/devices/system/cpu/cpu1/online", 0);
	sleep_ms(random() % 100);
	try("/sys/devices/system/cpu/cpu1/online", 1);
	sleep_ms(1000);
}

static void kill_soon(void (*work)(void))
{
	pid_t pid = fork();

	if (!pid) {
		work();
		_exit(0);
	}
	sleep_ms(random() % 40);
	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
}

static void read_and_stall(void)
{
	static const char * const files[] = { "trace", "trace_pipe", "per_cpu/cpu0/trace_pipe_raw" };
	int fd = open(files[random() % ARRAY_SIZE(files)], O_RDONLY);
	char bytes[4096];

	while (read(fd, bytes, sizeof(bytes)) >= 0)
		sleep_ms(random() % 10);
}

static void exec_self(void)
{
	execl("/bin/sh", "sh", "-c", "exec /bin/sh -c :", NULL);
}

static void *remap_code(void *unused)
{
	int fd = open("/proc/self/exe", O_RDONLY);

	for (;;) {
		munmap(mmap(NULL, 65536, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0), 65536);
		madvise((void *)((uintptr_t)spin & -(uintptr_t)getpagesize()), 1, MADV_DONTNEED);
	}
	return unused;
}

static void churn_mappings(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, remap_code, NULL);
	descend(random() % 600, outer);
}

/* Fills its callers' frames with noise and with addresses in code, and never returns. */
static __frame void scribble(void)
{
	uintptr_t *frames = __builtin_frame_address(0);

	for (;; spin(SPIN_ROUNDS / 10))
		frames[16 + random() % 128] = random() % 2 ? (uintptr_t)random() << random() % 20 :
					      (uintptr_t)spin + random() % 8192;
}

static void lie(void)
{
	descend(200, scribble);
}

static void start_processes(void)
{
	static void (* const work[])(void) = { read_and_stall, exec_self, churn_mappings, lie };

	kill_soon(work[random() % ARRAY_SIZE(work)]);
}

TEST(the_kernel_survives_and_every_tick_is_accounted_for)
{
	static void (* const troubles[])(void) = {
		turn_knobs, churn_instances, plug_cpu, start_processes, start_processes,
	};
	int seconds = atoi(getenv("SECONDS_OF_STRESS") ?: "8"), status;
	uint64_t end = now_ns() + seconds * 1000000000ULL;

	alarm(seconds + 300);
	set("sysprof_sample_period", "100");
	set("current_tracer", "sysprof");
	for (size_t i = 0; i < ARRAY_SIZE(troubles); i++) {
		if (fork())
			continue;
		for (srandom(i + 1); now_ns() < end; sleep_ms(10))
			troubles[i]();
		exit(0);
	}
	while (wait(&status) > 0)
		check_eq(status, 0);
	set("tracing_on", "0");
	check_accounts();
	check_eq(stat_now("pending"), 0);
	check_min(stat_now("samples"), 100);
	note("%lld ticks, %lld samples, %lld deferred", stat_now("ticks"), stat_now("samples"),
	     stat_now("deferred"));
}
