/* SPDX-License-Identifier: GPL-2.0 */
/* The report command. */
#ifndef SYSPROF_TRACE_CMD_REPORT_H
#define SYSPROF_TRACE_CMD_REPORT_H

/* argv[0] is the command's name. Returns the exit status. */
int cmd_report(int argc, char **argv);

#endif /* SYSPROF_TRACE_CMD_REPORT_H */
