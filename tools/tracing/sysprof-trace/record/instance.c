// SPDX-License-Identifier: GPL-2.0
/*
 * Makes and removes our trace instance. Nothing outside it is ever changed.
 *
 * A recorder holds its instance's free_buffer open. If it is killed, closing
 * that stops the sampling and frees the memory. And since an instance with an
 * open file cannot be removed, the next recorder clears what killed ones left
 * by trying to remove them all.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "decode/entries.h"
#include "record/instance.h"

#define PREFIX			"sysprof-trace."
#define TRACEFS			"/sys/kernel/tracing"
#define REMEDY			"boot one built with CONFIG_SYSPROF_TRACER"
/* Each holds a second or more of deep stacks, for when a large file's symbols are read. */
#define BUFFER_KB		4096
#define FAST_BUFFER_KB		16384
#define FAST_PERIOD		500

static __printf(3, 4) int set(struct instance *instance, const char *file, const char *fmt, ...)
{
	va_list args;
	char *text;
	int err;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	err = tracefs_instance_file_append(instance->tracefs, file, text) < 0;
	if (err)
		fail("cannot write %s to the tracing file %s: %s", text, file, strerror(errno));
	free(text);
	return -err;
}

static int refuse_access(const char *dir)
{
	int err = errno;

	if (err == EPERM && !geteuid())
		return fail("%s: %s; if the kernel is locked down, boot it without that", dir,
			    strerror(err));
	if (err == EACCES || err == EPERM)
		return fail("no permission to use %s; run as root, for example with sudo", dir);
	return fail("cannot make an instance in %s: %s", dir, strerror(err));
}

static int find_tracer(const char **dir)
{
	char *tracers;
	int fd, err = 0;

	/* libtracefs would mount it, and leave it so. */
	if (tracefs_tracing_dir_is_mounted(false, dir) <= 0) {
		if (access(TRACEFS, F_OK) && !access("/sys/kernel", F_OK))
			return fail("this kernel has no tracing; " REMEDY);
		return fail("tracefs is not mounted; run: mount -t tracefs nodev " TRACEFS);
	}
	tracers = xasprintf("%s/available_tracers", *dir);
	fd = open(tracers, O_RDONLY | O_CLOEXEC);
	if (fd < 0 && (errno != ENOENT || geteuid()))
		err = refuse_access(*dir);
	else if (!tracefs_tracer_available(*dir, "sysprof"))
		err = fail("this kernel has no sysprof tracer; " REMEDY);
	if (fd >= 0)
		close(fd);
	free(tracers);
	return err;
}

static void clear_leftovers(DIR *instances)
{
	for (struct dirent *entry; (entry = readdir(instances));) {
		if (starts_with(entry->d_name, PREFIX))
			unlinkat(dirfd(instances), entry->d_name, AT_REMOVEDIR);
	}
}

static int make(struct instance *instance, const char *dir)
{
	char *path = xasprintf("%s/instances", dir), name[64];
	DIR *instances = opendir(path);
	int err, tries = 0;

	free(path);
	if (!instances)
		return refuse_access(dir);
	/* Until its guard is open, a new instance looks like a leftover. */
	flock(dirfd(instances), LOCK_EX);
	clear_leftovers(instances);
	do {
		snprintf(name, sizeof(name), PREFIX "%d.%d", getpid(), tries++);
		err = mkdirat(dirfd(instances), name, 0700);
	} while (err && errno == EEXIST);
	if (!err)
		instance->tracefs = tracefs_instance_alloc(dir, name);
	if (instance->tracefs)
		instance->guard = tracefs_instance_file_open(instance->tracefs, "free_buffer",
							     O_WRONLY | O_CLOEXEC);
	err = instance->guard < 0 ? refuse_access(dir) : 0;
	closedir(instances);
	return err;
}

static void read_formats(struct instance *instance, const char *dir)
{
	struct tracefs_instance *top = tracefs_instance_alloc(dir, NULL);
	char *text;
	int size;

	instance->tep = tep_alloc();
	tep_set_file_bigendian(instance->tep, tep_is_bigendian());
	text = tracefs_instance_file_read(instance->tracefs, "events/header_page", &size);
	if (text)
		tep_parse_header_page(instance->tep, text, size, sizeof(long));
	tep_set_long_size(instance->tep, tep_get_header_page_size(instance->tep));
	free(text);
	for (const char * const *name = entry_names; *name; name++) {
		text = tracefs_event_file_read(top, "ftrace", *name, "format", &size);
		if (text)
			tep_parse_event(instance->tep, text, size, "ftrace");
		free(text);
	}
	tracefs_instance_free(top);
}

static int choose_cgroup(struct instance *instance, const char *arg)
{
	static const char * const mounts[] = { "", "/sys/fs/cgroup/", "/sys/fs/cgroup/unified/" };

	for (size_t i = 0; i < ARRAY_SIZE(mounts); i++) {
		char *path = xasprintf("%s%s", mounts[i], arg);
		struct statfs fs;
		struct stat st;
		bool found = !statfs(path, &fs) && fs.f_type == CGROUP2_SUPER_MAGIC &&
			     !stat(path, &st) && S_ISDIR(st.st_mode);

		free(path);
		if (found)
			return set(instance, "sysprof_cgroup", "%" PRIu64, (u64)st.st_ino);
	}
	return fail("%s is not a version 2 cgroup, as a path or under /sys/fs/cgroup", arg);
}

static int choose_cpus(struct instance *instance, const struct ranges *cpus)
{
	size_t size = CPU_ALLOC_SIZE(instance->nr_cpus);
	cpu_set_t *set = alloca(size);

	for (size_t i = 0; i < cpus->nr; i++) {
		if (cpus->ranges[i].last >= instance->nr_cpus)
			return fail("there is no CPU %" PRIu64 "; the last is %u",
				    cpus->ranges[i].last, instance->nr_cpus - 1);
	}
	CPU_ZERO_S(size, set);
	for (unsigned int cpu = 0; cpu < instance->nr_cpus; cpu++) {
		if (in_ranges(cpus, cpu))
			CPU_SET_S(cpu, size, set);
	}
	if (tracefs_instance_set_affinity_set(instance->tracefs, set, size) < 0)
		return fail("cannot choose the CPUs: %s", strerror(errno));
	return 0;
}

static int set_guest_knob(struct instance *instance, const char *file, const char *value)
{
	if (value && !tracefs_file_exists(instance->tracefs, file))
		return fail("this kernel cannot sample guests; build it with CONFIG_SYSPROF_GUEST");
	return value ? set(instance, file, "%s", value) : 0;
}

static int configure(struct instance *instance, const struct record_options *options)
{
	bool fast = options->period && options->period < FAST_PERIOD;

	/* Larger pages take fewer calls to read. If the kernel has none to spare, 4 KB will do. */
	tracefs_instance_file_append(instance->tracefs, "buffer_subbuf_size_kb", "16");
	/* Without overwriting, a full buffer loses samples, which are counted, and never names. */
	return set(instance, "tracing_on", "0") ?:
	       set(instance, "trace_options", "disable_on_free") ?:
	       set(instance, "trace_options", "nooverwrite") ?:
	       set(instance, "trace_options", "event-fork") ?:
	       set(instance, "trace_clock", "mono") ?:
	       set(instance, "buffer_percent", "25") ?:
	       set(instance, "buffer_size_kb", "%u",
		   options->buffer_kb ?: fast ? FAST_BUFFER_KB : BUFFER_KB) ?:
	       set(instance, "sysprof_packed", "1") ?:
	       (options->period ?
		set(instance, "sysprof_sample_period", "%u", options->period) : 0) ?:
	       (options->depth ? set(instance, "sysprof_max_depth", "%u", options->depth) : 0) ?:
	       set_guest_knob(instance, "sysprof_guest_depth", options->guest_depth) ?:
	       set_guest_knob(instance, "sysprof_guest_vm", options->guest_vm) ?:
	       (options->frame_pointers &&
		tracefs_file_exists(instance->tracefs, "sysprof_eh_frame") ?
		set(instance, "sysprof_eh_frame", "0") : 0) ?:
	       (options->cgroup ? choose_cgroup(instance, options->cgroup) : 0) ?:
	       (options->cpus.nr ? choose_cpus(instance, &options->cpus) : 0) ?:
	       set(instance, "current_tracer", "sysprof");
}

int instance_create(struct instance *instance, const struct record_options *options)
{
	const int flags = O_RDONLY | O_NONBLOCK | O_CLOEXEC;
	const char *dir;

	*instance = (struct instance){ .guard = -1 };
	tracefs_set_loglevel(TEP_LOG_NONE);
	if (find_tracer(&dir) || make(instance, dir))
		return -1;
	instance->nr_cpus = MIN(get_nprocs_conf(), MAX_CPUS);
	instance->pipes = xcalloc(instance->nr_cpus, sizeof(*instance->pipes));
	memset(instance->pipes, -1, instance->nr_cpus * sizeof(*instance->pipes));
	if (configure(instance, options))
		return -1;
	read_formats(instance, dir);

	for (unsigned int cpu = 0; cpu < instance->nr_cpus; cpu++) {
		char file[64];

		if (!in_ranges(&options->cpus, cpu))
			continue;
		snprintf(file, sizeof(file), "per_cpu/cpu%u/trace_pipe_raw", cpu);
		instance->pipes[cpu] = tracefs_instance_file_open(instance->tracefs, file, flags);
		if (instance->pipes[cpu] < 0 && errno != ENOENT)
			return fail("cannot open the tracing file %s: %s", file, strerror(errno));
	}
	return 0;
}

int instance_switch(struct instance *instance, bool on)
{
	return set(instance, "tracing_on", "%d", on);
}

void instance_remove(struct instance *instance)
{
	for (unsigned int cpu = 0; instance->pipes && cpu < instance->nr_cpus; cpu++) {
		if (instance->pipes[cpu] >= 0)
			close(instance->pipes[cpu]);
	}
	if (instance->guard >= 0)
		close(instance->guard);
	/* Another recorder may have cleared it by now. */
	if (instance->tracefs && tracefs_instance_destroy(instance->tracefs) && errno == EBUSY)
		warning("the trace instance %s is in use, and stays until the next recording",
			tracefs_instance_get_name(instance->tracefs));
	tracefs_instance_free(instance->tracefs);
	if (instance->tep)
		tep_free(instance->tep);
	free(instance->pipes);
}
