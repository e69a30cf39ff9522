/* SPDX-License-Identifier: GPL-2.0 */
/* What the stress tests do to the tracer. Each call is one round, chosen by random(). */
#ifndef SYSPROF_TROUBLES_H
#define SYSPROF_TROUBLES_H

#include "selftest.h"

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))

/* root.c: what takes privilege. The current directory is an instance's. */
/* Starts or ends the session of an instance. Returns 0 or an errno. */
int try_switch(const char *instance, bool on);
/* Whether @err is what a file of the module gives while that comes or goes. */
bool is_unloaded(int err);
/* Unloads the module and loads it again. Returns false if the kernel refused. */
bool try_reload_sysprof(void);
void turn_knob(void);
void churn_instances(void);
void plug_cpu(void);
void read_and_die(void);
void run_perf(void);
void load_module(void);

/* users.c: what anyone can do. */
void become_nobody(void);
/* Runs @work in a process of its own, and kills that within @ms. */
void kill_within(int ms, void (*work)(void));
void run_hostile_program(void);
void run_process_storm(void);
void run_long_calls(void);
void press_memory(void);

/* leaks.c */
/* A line of /proc/meminfo. */
long long memory_kb(const char *name);
/* What the kernel cannot give back, once all that waits to be freed has been. */
long long kernel_memory_kb(void);
/* Returns false if the kernel has no kmemleak, and fails the test if that finds anything. */
bool ask_kmemleak(void);

#endif /* SYSPROF_TROUBLES_H */
