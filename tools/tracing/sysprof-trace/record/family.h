/* SPDX-License-Identifier: GPL-2.0 */
/* Confines sampling to running processes and all their descendants. */
#ifndef SYSPROF_TRACE_FAMILY_H
#define SYSPROF_TRACE_FAMILY_H

#include "record/command.h"
#include "record/instance.h"

/* The recorder and its own children are left out, unless they are named. */
int choose_families(struct instance *instance, const int *pids, unsigned int nr);

/* The same, more cheaply, for a command that has not been released yet. */
int choose_command(struct instance *instance, struct command *command);

#endif /* SYSPROF_TRACE_FAMILY_H */
