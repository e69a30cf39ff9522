/* SPDX-License-Identifier: GPL-2.0 */
/* The top command. */
#ifndef SYSPROF_TRACE_CMD_TOP_H
#define SYSPROF_TRACE_CMD_TOP_H

/* argv[0] is the command's name. Returns the exit status. */
int cmd_top(int argc, char **argv);

#endif /* SYSPROF_TRACE_CMD_TOP_H */
