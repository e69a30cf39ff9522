// SPDX-License-Identifier: GPL-2.0
/* Root's ways of changing things under the tracer. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "troubles.h"

#define OTHER		"../selftest2"
#define CPU_ONLINE	"/sys/devices/system/cpu/cpu1/online"

/* Failing is in order: the kernel may lack the file, or another process may have it busy. */
static void try(const char *path, long number)
{
	char text[32];

	try_write(path, text, sprintf(text, "%ld", number));
}

bool is_unloaded(int err)
{
	return using_module() && (err == ENOENT || err == ENODEV || err == EINVAL);
}

int try_switch(const char *instance, bool on)
{
	const char *value = using_module() ? (on ? "1" : "0") : (on ? "sysprof" : "nop");
	char path[64];

	sprintf(path, "%s/%s", instance, using_module() ? ENABLE_EVENTS : "current_tracer");
	return try_write(path, value, strlen(value));
}

/* Another process may be loading or unloading it at the same time. */
bool try_reload_sysprof(void)
{
	int err = try_unload_module("sysprof");

	if (err) {
		check(err == EWOULDBLOCK || err == EBUSY || err == ENOENT, "%s", strerror(err));
		return false;
	}
	check_eq(try_load_module("sysprof"), 0);
	return true;
}

static void choose_mode(const char *instance)
{
	static const char * const modes[] = { "cpu", "cpu", "wall", "wall", "wall", "off-cpu" };
	const char *mode = modes[random() % ARRAY_SIZE(modes)];
	char path[64];

	sprintf(path, "%s/sysprof_mode", using_module() ? PARAMETERS : instance);
	try_write(path, mode, strlen(mode));
}

void turn_knob(void)
{
	/* Each is set to its usual value three times in four, so that samples keep coming. */
	static const struct {
		const char	*name;
		int		usual, least, choices;
	} knobs[] = {
		{ "sysprof_sample_period", 100, 100, 900 },
		{ "sysprof_max_depth", 512, 1, 512 },
		{ "sysprof_packed", 1, 0, 1 },
		{ "sysprof_jitter", 1, 0, 1 },
		{ "sysprof_eh_frame", 1, 0, 1 },
		{ "sysprof_cgroup", 0, 1, 2 },
		{ "sysprof_ancestor", 0, 1, 2 },
		{ "sysprof_guest_depth", 512, 0, 512 },
		{ "sysprof_guest_vm", 0, 1, 1000 },
		{ "tracing_on", 1, 0, 1 },
		{ "tracing_cpumask", 3, 1, 2 },
		{ "buffer_size_kb", 64, 4, 512 },
		{ "snapshot", 1, 0, 3 },
		{ "options/overwrite", 1, 0, 1 },
		{ "options/event-fork", 0, 1, 1 },
	};
	size_t i = random() % ARRAY_SIZE(knobs);
	char *stats;

	try(knobs[i].name, random() % 4 ? knobs[i].usual :
					  knobs[i].least + random() % knobs[i].choices);
	if (random() % 16 == 0)
		choose_mode(".");
	if (random() % 64 == 0) {
		try("set_event_pid", getpid());
		close(open("set_event_pid", O_WRONLY | O_TRUNC));
	}
	if (random() % 64 == 0)
		close(open("trace", O_WRONLY | O_TRUNC));
	stats = try_read("sysprof_stats", NULL);
	check(stats || is_unloaded(errno), "sysprof_stats: %m");
	if (stats)
		check_accounts_in(stats);
	free(stats);
}

void churn_instances(void)
{
	must(mkdir(OTHER, 0700));
	try(using_module() ? "sysprof_sample_period" : OTHER "/sysprof_sample_period", 100);
	choose_mode(OTHER);
	for (int i = random() % 3; i >= 0; i--) {
		int err = try_switch(OTHER, false) ?: try_switch(OTHER, true);

		check(!err || (using_module() && err == EBUSY) || is_unloaded(err), "%s",
		      strerror(err));
		sleep_ms(random() % 50);
	}
	must(rmdir(OTHER));
	/* Now and then no instance samples, and what they share is freed. */
	sleep_ms(random() % 1000);
}

/* The emulated MIPS boards cannot take a CPU offline. */
void plug_cpu(void)
{
	if (!access(CPU_ONLINE, F_OK)) {
		set(CPU_ONLINE, "0");
		sleep_ms(random() % 100);
		set(CPU_ONLINE, "1");
	}
	sleep_ms(1000);
}

/* Any module would do. This one has no code that runs by itself, but each exec holds it. */
void load_module(void)
{
	int err;

	check_eq(try_load_module("binfmt_misc"), 0);
	sleep_ms(random() % 100);
	while ((err = try_unload_module("binfmt_misc")) == EWOULDBLOCK)
		sleep_ms(10);
	check_eq(err, 0);
	sleep_ms(random() % 500);
}

static void read_and_stall(void)
{
	static const char * const files[] = {
		"trace", "trace_pipe", "snapshot", "per_cpu/cpu0/trace_pipe_raw",
	};
	int fd = open(files[random() % ARRAY_SIZE(files)], O_RDONLY);
	char bytes[4096];

	while (read(fd, bytes, sizeof(bytes)) > 0)
		sleep_ms(random() % 8 ? 0 : random() % 100);
}

void read_and_die(void)
{
	kill_within(200, read_and_stall);
	sleep_ms(random() % 200);
}

void run_perf(void)
{
	pid_t pid = fork();

	must(pid);
	if (!pid) {
		must(dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO));
		must(execlp("perf", "perf", "record", "--quiet", "--no-buildid", "--no-bpf-event",
			    "--synth=no", "-e", "cpu-clock", "-F", "250", "-g", "-m", "8", "-C",
			    "0", "-o", "-", "sleep", "2", NULL));
	}
	await_success(pid);
}
