// SPDX-License-Identifier: GPL-2.0
/* The command-line options that say where names come from. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "resolve/options.h"

const struct option name_long_options[] = {
	{ "sysroot",		required_argument, NULL, OPT_SYSROOT },
	{ "kallsyms",		required_argument, NULL, OPT_KALLSYMS },
	{ "vmlinux",		required_argument, NULL, OPT_VMLINUX },
	{ "guest-kallsyms",	required_argument, NULL, OPT_GUEST_KALLSYMS },
	{ "guest-sysroot",	required_argument, NULL, OPT_GUEST_SYSROOT },
	{ "inline",		no_argument, NULL, OPT_INLINE },
	{ "lines",		no_argument, NULL, OPT_LINES },
	{ "no-demangle",	no_argument, NULL, OPT_NO_DEMANGLE },
	{ "native",		no_argument, NULL, OPT_NATIVE },
	{}
};

const char name_options_help[] =
	"      --sysroot DIR    look here for the target's programs, modules and debug\n"
	"                       files; repeatable\n"
	"      --kallsyms FILE  kernel symbols, from /proc/kallsyms or System.map\n"
	"      --vmlinux FILE   kernel symbols and lines, from vmlinux\n"
	"      --guest-kallsyms [PID=]FILE\n"
	"                       a VM's /proc/kallsyms; repeatable\n"
	"      --guest-sysroot [PID=]DIR\n"
	"                       a VM's programs; repeatable\n"
	"      --inline         show inlined functions as frames\n"
	"      --lines          show source lines\n"
	"      --native         show an interpreter's own frames beside its functions\n"
	"      --no-demangle    leave C++ and Rust names as they are\n";

static int check_path(const char *option, const char *path, bool is_directory)
{
	struct stat st;

	if (stat(path, &st) || access(path, R_OK))
		return fail("%s %s: %s", option, path, strerror(errno));
	if (S_ISDIR(st.st_mode) != is_directory)
		return fail("%s takes a %s, and %s is not one", option,
			    is_directory ? "directory" : "file", path);
	return 1;
}

static int add_guest_file(struct guest_files *files, const char *option, const char *arg,
			  bool is_directory)
{
	size_t digits = strspn(arg, "0123456789");
	struct guest_file file = { .path = arg };

	if (digits && digits < 10 && arg[digits] == '=')
		file = (struct guest_file){ atoi(arg), arg + digits + 1 };
	if (files->nr == MAX_GUEST_FILES)
		return fail("%s can be given %d times at most", option, MAX_GUEST_FILES);
	files->files[files->nr++] = file;
	return check_path(option, file.path, is_directory);
}

int name_option(struct name_options *options, int opt, const char *arg)
{
	switch (opt) {
	case OPT_SYSROOT:
		if (options->nr_sysroots == MAX_SYSROOTS)
			return fail("--sysroot can be given %d times at most", MAX_SYSROOTS);
		options->sysroots[options->nr_sysroots++] = arg;
		return check_path("--sysroot", arg, true);
	case OPT_KALLSYMS:
		options->kallsyms = arg;
		return check_path("--kallsyms", arg, false);
	case OPT_VMLINUX:
		options->vmlinux = arg;
		return check_path("--vmlinux", arg, false);
	case OPT_GUEST_KALLSYMS:
		return add_guest_file(&options->guest_kallsyms, "--guest-kallsyms", arg, false);
	case OPT_GUEST_SYSROOT:
		return add_guest_file(&options->guest_sysroots, "--guest-sysroot", arg, true);
	case OPT_INLINE:
		options->inlines = true;
		return 1;
	case OPT_LINES:
		options->lines = true;
		return 1;
	case OPT_NATIVE:
		options->runtime = true;
		return 1;
	case OPT_NO_DEMANGLE:
		options->mangled = true;
		return 1;
	}
	return 0;
}

const char *guest_file(const struct guest_files *files, int vm)
{
	const char *any = NULL;

	for (const struct guest_file *file = files->files; file < files->files + files->nr;
	     file++) {
		if (file->vm == vm)
			return file->path;
		if (!file->vm)
			any = file->path;
	}
	return any;
}
