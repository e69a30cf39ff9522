/* SPDX-License-Identifier: GPL-2.0 */
/* sysprof.ko, for kernels that do not have the tracer built in. */
#ifndef SYSPROF_TRACE_MODULE_H
#define SYSPROF_TRACE_MODULE_H

#include <stdbool.h>

/* Loads it, unless it is loaded. If that fails, says what the user can do about it. */
int module_load(void);

bool module_has_parameter(const char *name);
/* For reading and writing; or -1. */
int module_open_parameter(const char *name);

/* Gives "NAME=VALUE ..." to the next instance that this process enables, and to no other. */
int module_set_private(const char *settings);

#endif /* SYSPROF_TRACE_MODULE_H */
