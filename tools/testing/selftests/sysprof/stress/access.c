// SPDX-License-Identifier: GPL-2.0
/* What a user with no privilege can and cannot do to the tracer. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "troubles.h"

static void check_refused(const char *path, int flags)
{
	check(open(control_path(path), flags) < 0 && errno == EACCES, "%s, to %s: %m", path,
	      flags == O_RDONLY ? "read" : "write");
}

/* An administrator may have let everyone into the folder, so the files must hold alone. */
static void come_in_as_nobody(void)
{
	sampling_on();
	must(chmod(".", 0755));
	must(chmod("per_cpu", 0755));
	must(chmod("per_cpu/cpu0", 0755));
	become_nobody();
	check(!strcmp(read_file("sysprof_sample_period", NULL), "1000\n"), "the period is public");
}

TEST(nobody_reads_no_trace)
{
	static const char * const files[] = {
		"trace", "trace_pipe", "sysprof_stats", "per_cpu/cpu0/trace",
		"per_cpu/cpu0/trace_pipe", "per_cpu/cpu0/trace_pipe_raw",
	};

	come_in_as_nobody();
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		check_refused(files[i], O_RDONLY);
}

TEST(nobody_changes_no_knob)
{
	static const char * const files[] = {
		"current_tracer", "tracing_on", "tracing_cpumask", "set_event_pid",
	};
	glob_t found;

	come_in_as_nobody();
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		check_refused(files[i], O_WRONLY);
	if (using_module())
		check_refused(ENABLE_EVENTS, O_WRONLY);
	check_eq(glob(control_path("sysprof_*"), 0, NULL, &found), 0);
	check_min(found.gl_pathc, 5);
	for (size_t i = 0; i < found.gl_pathc; i++)
		check_refused(found.gl_pathv[i], O_WRONLY);
}
