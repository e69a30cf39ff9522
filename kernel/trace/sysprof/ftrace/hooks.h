/* SPDX-License-Identifier: GPL-2.0 */
/* What the ftrace core tells the sysprof tracer, beyond its struct tracer. */
#ifndef _SYSPROF_HOOKS_H
#define _SYSPROF_HOOKS_H

struct cpumask;
struct dentry;
struct trace_array;
struct trace_iterator;

#ifdef CONFIG_SYSPROF_TRACER

void sysprof_create_files(struct trace_array *tr, struct dentry *dir);
void sysprof_instance_free(struct trace_array *tr);
void sysprof_set_cpus(struct trace_array *tr, const struct cpumask *cpus);
void sysprof_sync_soon(void);
int sysprof_wait_for_pages(struct trace_iterator *iter);

#else

static inline void sysprof_create_files(struct trace_array *tr, struct dentry *dir) { }
static inline void sysprof_instance_free(struct trace_array *tr) { }
static inline void sysprof_set_cpus(struct trace_array *tr, const struct cpumask *cpus) { }
static inline void sysprof_sync_soon(void) { }
static inline int sysprof_wait_for_pages(struct trace_iterator *iter) { return 0; }

#endif /* CONFIG_SYSPROF_TRACER */

#endif /* _SYSPROF_HOOKS_H */
