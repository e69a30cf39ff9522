/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYSPROF_TRACE_DEMANGLE_H
#define SYSPROF_TRACE_DEMANGLE_H

/* The C++ or Rust name that a symbol stands for, for the caller to free; or NULL. */
char *demangled(const char *symbol);

#endif /* SYSPROF_TRACE_DEMANGLE_H */
