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
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "model/sample.h"
#include "record/cgroup.h"
#include "record/instance.h"
#include "record/module.h"

#define PREFIX			"sysprof-trace."
#define TRACEFS			"/sys/kernel/tracing"
#define MODULE_SWITCH		"events/sysprof/enable"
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

static bool module_is_preferred(void)
{
	return !strcmp(getenv("SYSPROF_FORM") ?: "", "module");
}

static int find_tracer(struct instance *instance, const char **dir)
{
	char *tracers;
	int fd, err = 0;

	/* libtracefs would mount it, and leave it so. */
	if (tracefs_tracing_dir_is_mounted(false, dir) <= 0) {
		if (access(TRACEFS, F_OK) && !access("/sys/kernel", F_OK))
			return fail("this kernel has no tracing; it needs CONFIG_FTRACE");
		return fail("tracefs is not mounted; run: mount -t tracefs nodev " TRACEFS);
	}
	tracers = xasprintf("%s/available_tracers", *dir);
	fd = open(tracers, O_RDONLY | O_CLOEXEC);
	if (fd < 0 && (errno != ENOENT || geteuid()))
		err = refuse_access(*dir);
	else if (module_is_preferred() || !tracefs_tracer_available(*dir, "sysprof"))
		instance->uses_module = true;
	if (fd >= 0)
		close(fd);
	free(tracers);
	return instance->uses_module ? module_load() : err;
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

bool instance_has_setting(struct instance *instance, const char *name)
{
	char file[64];

	snprintf(file, sizeof(file), "sysprof_%s", name);
	return instance->uses_module ? module_has_parameter(file) :
				       tracefs_file_exists(instance->tracefs, file);
}

/* The module takes all its settings in one write, just before it starts. */
static int set_setting(struct instance *instance, const char *name, const char *value)
{
	char file[64];

	snprintf(file, sizeof(file), "sysprof_%s", name);
	if (!instance_has_setting(instance, name))
		return fail("this kernel's tracer has no setting %s", file);
	if (instance->uses_module) {
		char *before = instance->module_settings;

		instance->module_settings = xasprintf("%s%s=%s ", before, name, value);
		free(before);
		return 0;
	}
	return set(instance, file, "%s", value);
}

int instance_set_number(struct instance *instance, const char *name, u64 value)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, value);
	return value ? set_setting(instance, name, text) : 0;
}

static int choose_cgroup(struct instance *instance, const char *path)
{
	u64 id = cgroup_id(path);

	if (!id)
		return fail("%s is not a version 2 cgroup, as a path or under /sys/fs/cgroup",
			    path);
	return instance_set_number(instance, "cgroup", id);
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

static int set_guest_setting(struct instance *instance, const char *name, const char *value)
{
	if (!value)
		return 0;
	if (!instance_has_setting(instance, "guest_vm"))
		return fail("guests need the built-in tracer, with CONFIG_SYSPROF_GUEST");
	return set_setting(instance, name, value);
}

static int configure_buffer(struct instance *instance, const struct record_options *options)
{
	bool fast = options->period && options->period < FAST_PERIOD;

	/* Larger pages take fewer calls to read. If the kernel has none to spare, 4 KB will do. */
	tracefs_instance_file_append(instance->tracefs, "buffer_subbuf_size_kb", "16");
	/* Without overwriting, a full buffer loses samples, which are counted, and never names. */
	return set(instance, "tracing_on", "0") ?:
	       set(instance, "trace_options", "disable_on_free") ?:
	       set(instance, "trace_options", "nooverwrite") ?:
	       set(instance, "trace_options", "event-fork") ?:
	       /* It would add two probes to every context switch, for names that we have. */
	       set(instance, "trace_options", "norecord-cmd") ?:
	       set(instance, "trace_clock", "mono") ?:
	       set(instance, "buffer_percent", "25") ?:
	       set(instance, "buffer_size_kb", "%u",
		   options->buffer_kb ?: fast ? FAST_BUFFER_KB : BUFFER_KB) ?:
	       (options->cpus.nr ? choose_cpus(instance, &options->cpus) : 0);
}

static int configure_sampling(struct instance *instance, const struct record_options *options)
{
	bool has_eh_frame = instance_has_setting(instance, "eh_frame");

	if (instance_set_number(instance, "sample_period", options->period) ||
	    instance_set_number(instance, "max_depth", options->depth) ||
	    set_guest_setting(instance, "guest_depth", options->guest_depth) ||
	    set_guest_setting(instance, "guest_vm", options->guest_vm))
		return -1;
	if (options->mode && set_setting(instance, "mode", options->mode))
		return -1;
	if (options->frame_pointers && has_eh_frame && set_setting(instance, "eh_frame", "0"))
		return -1;
	if (options->cgroup && choose_cgroup(instance, options->cgroup))
		return -1;
	if (instance->uses_module)
		return 0;
	return set_setting(instance, "packed", "1") ?: set(instance, "current_tracer", "sysprof");
}

int instance_create(struct instance *instance, const struct record_options *options)
{
	const int flags = O_RDONLY | O_NONBLOCK | O_CLOEXEC;
	const char *dir;

	*instance = (struct instance){ .lists = -1, .guard = -1, .module_settings = xstrdup("") };
	tracefs_set_loglevel(TEP_LOG_NONE);
	if (find_tracer(instance, &dir) || make(instance, dir))
		return -1;
	instance->nr_cpus = MIN(get_nprocs_conf(), MAX_CPUS);
	instance->pipes = xcalloc(instance->nr_cpus, sizeof(*instance->pipes));
	memset(instance->pipes, -1, instance->nr_cpus * sizeof(*instance->pipes));
	if (configure_buffer(instance, options) || configure_sampling(instance, options))
		return -1;

	instance->lists = instance->uses_module ? module_open_parameter("sysprof_lists") :
			  tracefs_instance_file_open(instance->tracefs, "sysprof_lists",
						     O_RDWR | O_CLOEXEC);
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

int instance_start(struct instance *instance)
{
	if (set(instance, "tracing_on", "1"))
		return -1;
	if (!instance->uses_module)
		return 0;
	return module_set_private(instance->module_settings) ?: set(instance, MODULE_SWITCH, "1");
}

int instance_stop(struct instance *instance)
{
	/* The module writes its last entries as it is disabled, so the buffer must be open. */
	if (instance->uses_module && set(instance, MODULE_SWITCH, "0"))
		return -1;
	return set(instance, "tracing_on", "0");
}

void instance_remove(struct instance *instance)
{
	for (unsigned int cpu = 0; instance->pipes && cpu < instance->nr_cpus; cpu++) {
		if (instance->pipes[cpu] >= 0)
			close(instance->pipes[cpu]);
	}
	if (instance->lists >= 0)
		close(instance->lists);
	if (instance->guard >= 0)
		close(instance->guard);
	/* Another recorder may have cleared it by now. */
	if (instance->tracefs && tracefs_instance_destroy(instance->tracefs) && errno == EBUSY)
		warning("the trace instance %s is in use, and stays until the next recording",
			tracefs_instance_get_name(instance->tracefs));
	tracefs_instance_free(instance->tracefs);
	free(instance->module_settings);
	free(instance->pipes);
}
