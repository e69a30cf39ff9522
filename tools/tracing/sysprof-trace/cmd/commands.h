/* SPDX-License-Identifier: GPL-2.0 */
/* The commands. Each gets its own name as argv[0], and returns the exit status. */
#ifndef SYSPROF_TRACE_COMMANDS_H
#define SYSPROF_TRACE_COMMANDS_H

#define EXIT_USAGE	2

int cmd_record(int argc, char **argv);
int cmd_report(int argc, char **argv);
int cmd_top(int argc, char **argv);

#endif /* SYSPROF_TRACE_COMMANDS_H */
