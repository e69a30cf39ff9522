/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYSPROF_VM_INIT_H
#define SYSPROF_VM_INIT_H

#include <stdbool.h>

/**
 * struct job - what scripts/vm asks for
 * @root: the 9p tag of the folder that has the guest's programs, or NULL
 * @project: where the project is to be seen, read-only
 * @dir: where the writable folder is to be seen
 * @args: the command; like the next two, it ends in NULL
 * @drivers: the modules to load, in order, before the root is mounted
 * @modules: those to load after that
 * @merge: standard error goes where standard output does
 */
struct job {
	const char	*root;
	const char	*project;
	const char	*dir;
	char		**args;
	char		**drivers;
	char		**modules;
	bool		merge;
};

/* If @result is negative, says on the console that @what failed, and stops. */
int must(int result, const char *what);

/* Does what the machine needs before its devices are used. */
void set_up_board(void);

/* Builds the guest's file system and makes it the root. */
void switch_root(const struct job *job);

#endif /* SYSPROF_VM_INIT_H */
