/* SPDX-License-Identifier: GPL-2.0 */
/* The record command. */
#ifndef SYSPROF_TRACE_CMD_RECORD_H
#define SYSPROF_TRACE_CMD_RECORD_H

/* argv[0] is the command's name. Returns the exit status. */
int cmd_record(int argc, char **argv);

#endif /* SYSPROF_TRACE_CMD_RECORD_H */
