/* SPDX-License-Identifier: GPL-2.0 */
/* The command-line options that say where names come from. */
#ifndef SYSPROF_TRACE_RESOLVE_OPTIONS_H
#define SYSPROF_TRACE_RESOLVE_OPTIONS_H

#include <getopt.h>

#include "util/util.h"

#define MAX_SYSROOTS	32

#define MAX_GUEST_FILES	64

/* Files for the VM with a PID, or for every other VM if that is 0. */
struct guest_files {
	struct guest_file {
		int		vm;
		const char	*path;
	}		files[MAX_GUEST_FILES];
	unsigned int	nr;
};

/* All zero is the default. */
struct name_options {
	const char	*sysroots[MAX_SYSROOTS];
	unsigned int	nr_sysroots;
	const char	*kallsyms;
	const char	*vmlinux;
	struct guest_files guest_kallsyms;
	struct guest_files guest_sysroots;
	bool		inlines;
	bool		lines;
	bool		mangled;
	bool		runtime;
};

/* A command's own long options take values below these. */
enum {
	OPT_SYSROOT = 0x1000,
	OPT_KALLSYMS,
	OPT_VMLINUX,
	OPT_GUEST_KALLSYMS,
	OPT_GUEST_SYSROOT,
	OPT_INLINE,
	OPT_LINES,
	OPT_NO_DEMANGLE,
	OPT_NATIVE,
};

/* For a command's table of long options. */
extern const struct option name_long_options[];

/* Their lines of --help. */
extern const char name_options_help[];

/* Takes a result of getopt_long(): 1 if it was one of these, 0 if not, -1 if it is bad. */
int name_option(struct name_options *options, int opt, const char *arg);

/* The path that was given for a VM, or NULL. */
const char *guest_file(const struct guest_files *files, int vm);

#endif /* SYSPROF_TRACE_RESOLVE_OPTIONS_H */
