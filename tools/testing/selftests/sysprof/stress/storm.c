// SPDX-License-Identifier: GPL-2.0
/*
 * Everything at once, at the shortest period, for SECONDS_OF_STRESS or a few.
 * The kernel must not warn, hang or leak, and every tick must be accounted for.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "trace.h"
#include "troubles.h"

/* What slabs that are partly full can come to. A leak of 8 bytes a sample is more. */
#define SLACK_KB	(getpagesize() > 16384 ? 8192 : 2048)

/* Samples a second. The debug target, which is by far the slowest, takes several times this. */
#define LEAST_RATE	20

static struct totals {
	long long	ticks, samples, deferred, waits;
	int		unloads;
	bool		begun;
} *totals;

/* A reader keeps the tracer from being changed, and the module may be away just now. */
static void switch_sampler(bool on)
{
	int err;

	while ((err = try_switch(".", on))) {
		check(err == EBUSY || is_unloaded(err), "%s", strerror(err));
		sleep_ms(10);
	}
}

static void unload_sysprof(void)
{
	if (using_module() && try_reload_sysprof())
		__atomic_add_fetch(&totals->unloads, 1, __ATOMIC_RELAXED);
	sleep_ms(random() % 50);
}

/* The counts start over with each session, so they are added up here. */
static void run_session(void)
{
	static int round;
	int unloads;
	char *stats;

	/* The knobs change this too, but a module's session keeps the mode that it began in. */
	try_write("sysprof_mode", round % 2 ? "cpu " : "wall", 4);
	round++;
	switch_sampler(true);
	__atomic_store_n(&totals->begun, true, __ATOMIC_RELAXED);
	sleep_ms(2000 + random() % 6000);
	unloads = totals->unloads;
	/* The module may be gone as soon as it stops. */
	if (!using_module())
		switch_sampler(false);
	stats = read_file("sysprof_stats", NULL);
	check_accounts_in(stats);
	check(using_module() || !stat_in(stats, "pending"), "samples are left pending");
	totals->ticks += stat_in(stats, "ticks");
	totals->samples += stat_in(stats, "samples");
	totals->deferred += stat_in(stats, "deferred");
	totals->waits += stat_in(stats, "blocked") + stat_in(stats, "runnable");

	switch_sampler(false);
	while (using_module() && __atomic_load_n(&totals->unloads, __ATOMIC_RELAXED) == unloads)
		unload_sysprof();
}

#define TROUBLE(function)	{ #function, function }

static const struct trouble {
	const char	*name;
	void		(*round)(void);
} troubles[] = {
	TROUBLE(run_session),		TROUBLE(turn_knob),
	TROUBLE(churn_instances),	TROUBLE(plug_cpu),
	TROUBLE(read_and_die),		TROUBLE(run_perf),
	TROUBLE(run_hostile_program),	TROUBLE(run_process_storm),
	TROUBLE(press_memory),		TROUBLE(load_module),
	TROUBLE(run_long_calls),	TROUBLE(unload_sysprof),
};

static _Noreturn void make_trouble(const struct trouble *trouble, uint64_t end)
{
	long rounds = 0;

	srandom(trouble - troubles + 1);
	/* A short storm may have only one session, which must begin in wall mode. */
	while (trouble->round != run_session && now_ns() < end &&
	       !__atomic_load_n(&totals->begun, __ATOMIC_RELAXED))
		sleep_ms(10);
	do {
		trouble->round();
		rounds++;
		sleep_ms(10);
	} while (now_ns() < end);
	note("%s: %ld rounds, %d s past the end", trouble->name, rounds,
	     (int)((now_ns() - end) / 1000000000));
	exit(0);
}

static void storm(int seconds)
{
	uint64_t end = now_ns() + seconds * 1000000000ULL;
	int status;

	set("sysprof_sample_period", "100");
	set("tracing_cpumask", "%d", sysconf(_SC_NPROCESSORS_ONLN) > 1 ? 3 : 1);
	set("set_event_pid", " ");
	set("tracing_on", "1");
	for (size_t i = 0; i < ARRAY_SIZE(troubles); i++)
		if (!fork())
			make_trouble(&troubles[i], end);
	while (wait(&status) > 0)
		check_eq(status, 0);
}

/* A CPU that had lost its room for deferred samples could not finish a new process's. */
static void check_still_works(void)
{
	static const char * const settings[][2] = {
		{ "sysprof_sample_period", "1000" },	{ "sysprof_max_depth", "512" },
		{ "sysprof_cgroup", "0" },		{ "sysprof_eh_frame", "1" },
		{ "tracing_cpumask", "1" },		{ "buffer_size_kb", "256" },
		{ "sysprof_ancestor", "0" },
	};
	pid_t pid = spawn(outer);

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (!access(control_path(settings[i][0]), F_OK))
			set(settings[i][0], "%s", settings[i][1]);
	set("sysprof_mode", "cpu");
	pin_to_cpu(pid, 0);
	/* Under KASAN, the first walk alone can last a hundred ticks. */
	check_min(check_user(profile_user(pid, 120), "spin ...",
			     "root: spin inner outer" SPAWNED), 80);
	end_session();
}

TEST(the_kernel_survives_and_every_tick_is_accounted_for)
{
	int seconds = atoi(getenv("SECONDS_OF_STRESS") ?: "8");
	long long before, growth;

	/* The last rounds have to end, and take longest where tests are given longest. */
	alarm(seconds + 2 * alarm(0));
	totals = mmap(NULL, sizeof(*totals), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	check_still_works();
	before = kernel_memory_kb();

	storm(seconds);
	note("%lld ticks, %lld samples, %lld of waits, %lld deferred", totals->ticks,
	     totals->samples, totals->waits, totals->deferred);
	if (using_module())
		note("the module was unloaded %d times", totals->unloads);
	check_min(totals->samples + totals->waits, LEAST_RATE * seconds);
	check_min(totals->waits, seconds);
	check_min(totals->deferred, seconds);
	check_still_works();
	check_eq(count_timers(-1), 0);

	/* KASAN holds freed memory back, so where there is kmemleak, that decides. */
	if (ask_kmemleak()) {
		note("kmemleak reports nothing");
		return;
	}
	growth = kernel_memory_kb() - before;
	note("the kernel's memory grew by %lld kB", growth);
	check(growth < SLACK_KB, "that is a leak");
}
