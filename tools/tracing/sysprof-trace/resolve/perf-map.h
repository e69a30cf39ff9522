/* SPDX-License-Identifier: GPL-2.0 */
/* The names of generated code, from the file /tmp/perf-PID.map that a JIT writes. */
#ifndef SYSPROF_TRACE_PERF_MAP_H
#define SYSPROF_TRACE_PERF_MAP_H

#include "resolve/namespace.h"
#include "resolve/resolver.h"

/* Adds what is new in the file to the symbols of @object, which is anonymous memory. */
void perf_map_read(struct resolver *resolver, struct namespaces *namespaces,
		   struct object *object);

#endif /* SYSPROF_TRACE_PERF_MAP_H */
