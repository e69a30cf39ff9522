// SPDX-License-Identifier: GPL-2.0
/* Starts and stops sampling, with the built-in tracer or with the module. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "selftest.h"

bool using_module(void)
{
	static enum { UNKNOWN, BUILT_IN, MODULE } form;

	if (form == UNKNOWN) {
		bool asked = !strcmp(getenv("SYSPROF_FORM") ?: "", "module");

		form = asked || access(TRACING "/sysprof_stats", F_OK) ? MODULE : BUILT_IN;
	}
	return form == MODULE;
}

const char *control_path(const char *name)
{
	static char path[256];

	if (strncmp(name, "sysprof_", strlen("sysprof_")) || !using_module())
		return name;
	snprintf(path, sizeof(path), PARAMETERS "/%s", name);
	return path;
}

void sampling_on(void)
{
	if (!using_module())
		set("current_tracer", "sysprof");
	set("tracing_on", "1");
	if (using_module())
		set(ENABLE_EVENTS, "1");
}

void sampling_off(void)
{
	set(using_module() ? ENABLE_EVENTS : "tracing_on", "0");
}

void end_session(void)
{
	if (using_module()) {
		set(ENABLE_EVENTS, "0");
		set("trace", "\n");
	} else {
		set("current_tracer", "nop");
	}
}

static glob_t parameters;
static char **saved_values;

void save_parameters(void)
{
	check_eq(glob(PARAMETERS "/sysprof_*", 0, NULL, &parameters), 0);
	saved_values = calloc(parameters.gl_pathc, sizeof(*saved_values));
	for (size_t i = 0; i < parameters.gl_pathc; i++) {
		const char *path = parameters.gl_pathv[i];

		if (!strstr(path, "sysprof_stats") && !strstr(path, "sysprof_private") &&
		    !strstr(path, "sysprof_lists"))
			saved_values[i] = read_file(path, NULL);
	}
}

void restore_parameters(void)
{
	for (size_t i = 0; i < parameters.gl_pathc; i++)
		if (saved_values[i])
			set(parameters.gl_pathv[i], "%s", saved_values[i]);
}

int try_load_module(const char *name)
{
	struct utsname kernel;
	char pattern[256];
	glob_t found;
	int fd, err;

	must(uname(&kernel));
	snprintf(pattern, sizeof(pattern), "/lib/modules/%s/{.,kernel/lib,updates}/%s.ko",
		 kernel.release, name);
	check(!glob(pattern, GLOB_BRACE, NULL, &found), "there is no %s", pattern);
	fd = open(found.gl_pathv[0], O_RDONLY);
	globfree(&found);
	err = syscall(SYS_finit_module, fd, "", 0) ? errno : 0;
	close(fd);
	return err;
}

int try_unload_module(const char *name)
{
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? errno : 0;
}
