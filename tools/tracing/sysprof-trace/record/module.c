// SPDX-License-Identifier: GPL-2.0
/* Loads sysprof.ko with modprobe, and explains why that failed. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "record/module.h"
#include "util/util.h"

#define PARAMETERS		"/sys/module/sysprof/parameters/"
#define PRIVATE_SETTINGS	PARAMETERS "sysprof_private"
#define MODPROBE		"PATH=$PATH:/usr/sbin:/sbin LC_ALL=C modprobe"
#define ENROL_KEY		"run 'mokutil --import /var/lib/dkms/mok.pub', reboot, " \
				"and enrol the key when the firmware asks"

/* Returns whether @command succeeded. @output gets the beginning of what it printed. */
static bool run_command(const char *command, char *output, size_t size)
{
	FILE *pipe = popen(command, "re");

	*output = '\0';
	if (!pipe)
		return false;
	output[fread(output, 1, size - 1, pipe)] = '\0';
	return !pclose(pipe);
}

static bool kernel_is_locked_down(void)
{
	FILE *file = fopen("/sys/kernel/security/lockdown", "re");
	char modes[64];
	bool locked;

	if (!file)
		return false;
	locked = fgets(modes, sizeof(modes), file) && !strstr(modes, "[none]");
	fclose(file);
	return locked;
}

static bool dkms_has_source(void)
{
	glob_t found;

	if (glob("/usr/src/sysprof-*/dkms.conf", 0, NULL, &found))
		return false;
	globfree(&found);
	return true;
}

static int explain_missing_module(void)
{
	struct utsname kernel;
	char headers[sizeof(kernel.release) + 32];

	uname(&kernel);
	if (!dkms_has_source())
		return fail("this kernel has no sysprof tracer; install sysprof-dkms and %s%s, %s",
			    "linux-headers-", kernel.release,
			    "or boot a kernel built with CONFIG_SYSPROF_TRACER");
	snprintf(headers, sizeof(headers), "/lib/modules/%s/build/Makefile", kernel.release);
	if (access(headers, F_OK))
		return fail("sysprof.ko cannot be built without this kernel's headers; %s%s",
			    "run: apt install linux-headers-", kernel.release);
	return fail("sysprof.ko has not been built for this kernel; run: dkms autoinstall -k %s",
		    kernel.release);
}

/* modprobe gives the kernel's error only as text. */
static int explain_refusal(char *said)
{
	if (strstr(said, strerror(EKEYREJECTED)) || strstr(said, strerror(ENOKEY)))
		return fail("the kernel rejects the signature of sysprof.ko; under Secure Boot, %s",
			    ENROL_KEY);
	if (strstr(said, strerror(EPERM)) && kernel_is_locked_down())
		return fail("the kernel is locked down, and loads only modules that it trusts; %s",
			    ENROL_KEY);
	said[strcspn(said, "\n")] = '\0';
	return fail("cannot load sysprof.ko, and dmesg may say why: %s", said);
}

int module_load(void)
{
	char said[1024], unused[1024];

	if (!access(PRIVATE_SETTINGS, F_OK))
		return 0;
	if (geteuid())
		return fail("sysprof.ko is not loaded; run as root, for example with sudo");
	/* Another recorder may have loaded it meanwhile. */
	run_command(MODPROBE " sysprof 2>&1", said, sizeof(said));
	if (!access(PRIVATE_SETTINGS, F_OK))
		return 0;
	if (!run_command(MODPROBE " -n sysprof 2>&1", unused, sizeof(unused)))
		return explain_missing_module();
	return explain_refusal(said);
}

int module_open_parameter(const char *name)
{
	char path[128];

	snprintf(path, sizeof(path), PARAMETERS "%s", name);
	return open(path, O_RDWR | O_CLOEXEC);
}

bool module_has_parameter(const char *name)
{
	char *path = xasprintf(PARAMETERS "%s", name);
	bool exists = !access(path, F_OK);

	free(path);
	return exists;
}

int module_set_private(const char *settings)
{
	int fd = open(PRIVATE_SETTINGS, O_WRONLY | O_CLOEXEC), err = 0;
	char *line = xasprintf("%s\n", settings);

	if (fd < 0 || write_all(fd, line, strlen(line)))
		err = fail("cannot write '%s' to " PRIVATE_SETTINGS ": %s", settings,
			   strerror(errno));
	if (fd >= 0)
		close(fd);
	free(line);
	return err;
}
