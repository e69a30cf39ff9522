/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For tests in C. The library has main(), which runs the tests named on the
 * command line, or all. Each runs in a process group of its own, in the folder
 * of a new trace instance, which is removed afterwards.
 */
#ifndef SYSPROF_SELFTEST_H
#define SYSPROF_SELFTEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifndef __printf
#define __printf(a, b)	__attribute((__format__(printf, a, b)))
#endif
#define __constructor	__attribute__((__constructor__))
/* A function that keeps its name and its place on the stack. */
#define __frame		__attribute__((__noipa__))

/* After a call, keeps it from becoming a jump. */
#define keep_frame()	({ asm volatile("" : : : "memory"); })

#define TRACING		"/sys/kernel/tracing"

void add_test(const char *name, void (*run)(void), bool both_streams);

#define DEFINE_TEST(name, both_streams)			\
	static void name(void);				\
	static __constructor void add_##name(void)	\
	{						\
		add_test(#name, name, both_streams);	\
	}						\
	static void name(void)

/* A test of the packed stream, or of something that the stream does not affect. */
#define TEST(name)	DEFINE_TEST(name, false)
/* Two tests: one of the classic stream and one of the packed. */
#define TEST_BOTH(name)	DEFINE_TEST(name, true)

/* The folder that the program was started in. */
extern const char *start_dir;

_Noreturn __printf(3, 4) void fail_at(const char *file, int line, const char *format, ...);
__printf(1, 2) void note(const char *format, ...);

#define fail(...)	fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define check(ok, ...)	((ok) ? (void)0 : fail(__VA_ARGS__))
/* For a call that sets errno and returns a negative number if it fails. */
#define must(call)	check((call) >= 0, "%s: %m", #call)

void check_range_at(const char *file, int line, const char *what, long long got,
		    long long least, long long most);

#define check_range(got, least, most) \
	check_range_at(__FILE__, __LINE__, #got, got, least, most)
#define check_eq(got, wanted)		check_range(got, wanted, wanted)
#define check_min(got, least)		check_range(got, least, INT64_MAX)

/* Files. The tracing files are in the current folder. Nothing read is ever freed. */

/* Returns 0 or an errno. */
int try_write(const char *path, const void *data, size_t len);
__printf(2, 3) void set(const char *path, const char *format, ...);
/* Reads to the end, or until a pipe is empty, and adds a null. @len may be NULL. */
char *read_file(const char *path, size_t *len);
/* The number on the line of @stats that @name begins. */
long long stat_in(const char *stats, const char *name);
/* The same from sysprof_stats as it is now. */
long long stat_now(const char *name);
/* Waits until that number has grown by @more. */
void await_stat(const char *name, long long more);
/* Checks that each tick is counted once and each sample has a reason. */
void check_accounts(void);

/* Work to be sampled. */

#define SPIN_ROUNDS	200000

void spin(unsigned long rounds);
/* outer() calls inner(), which calls spin(), for ever. */
void inner(void);
void outer(void);
/* Calls @work under that many frames of its own. */
void descend(int levels, void (*work)(void));
/* Makes descend() writable, so that each of its frames is worked out anew in each sample. */
void defeat_rule_cache(void);
/* The start of the page that @addr is in. */
void *page_of(const void *addr);
/* The nanoseconds that spin() takes under more frames than a sample holds. */
uint64_t time_deep_spin(unsigned long rounds);

/* In a pattern, all that lies outside a function given to spawn(). */
#define SPAWNED		" spawn ... main ... _start|__start"

/* Forks a process that will call @work once it is released, and then exit. */
pid_t spawn(void (*work)(void));
/*
 * The same for a program in start_dir, or with a full path. It must stop itself
 * with raise(SIGSTOP) once it is ready. @arg may be NULL.
 */
pid_t spawn_program(const char *name, const char *arg);
void release(pid_t pid);
/* Kills the process, and checks that it had not failed. */
void finish(pid_t pid);
/* Selects the tracer for that process alone, and releases it. */
void sample_only(pid_t pid);
/* The same for a new process. */
pid_t start_sampling(void (*work)(void));
void pin_to_cpu(pid_t pid, int cpu);
uint64_t now_ns(void);
void sleep_ms(int ms);
/* How many of the tracer's timers are running, on that CPU or on all if it is -1. */
int count_timers(int cpu);
/* Fails unless that number soon comes to @wanted. */
void await_timers(int cpu, int wanted);

#endif /* SYSPROF_SELFTEST_H */
