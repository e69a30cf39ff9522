/* SPDX-License-Identifier: GPL-2.0 */
/* The command that is recorded. All zero is none. */
#ifndef SYSPROF_TRACE_COMMAND_H
#define SYSPROF_TRACE_COMMAND_H

#include "util/util.h"

/* @status is as a shell gives it, once @ended. @is_only_child: we have no other. */
struct command {
	char	**argv;
	int	pid;
	int	status;
	bool	ended;
	bool	is_only_child;

	/* private: */
	int	link;
	bool	adopts_orphans;
};

/* Makes its process, which waits to be released. */
int command_prepare(struct command *command, char **argv);

/* Fails, with a status of 126 or 127, if the program cannot be run. */
int command_release(struct command *command);

/* For an only child. Its orphans become our children, so that all its work stays below us. */
int command_adopt_orphans(struct command *command);

/* Also reaps the adopted orphans that have ended. */
bool command_ended(struct command *command);

/* Sends @signal unless it is 0, and waits. Each signal that we get meanwhile is passed on. */
void command_finish(struct command *command, int signal);

#endif /* SYSPROF_TRACE_COMMAND_H */
