/* SPDX-License-Identifier: GPL-2.0 */
/* Shortens the names of C++ and Rust functions, for people to read. */
#ifndef SYSPROF_TRACE_SHORT_NAME_H
#define SYSPROF_TRACE_SHORT_NAME_H

/*
 * A copy of @name, for the caller to free. If it is long, "..." stands for its
 * template arguments; if it is still long, for its parameters too.
 */
char *short_name(const char *name);

/* The same, with no template arguments and no parameters, whatever its length. */
char *bare_name(const char *name);

#endif /* SYSPROF_TRACE_SHORT_NAME_H */
