/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For tests in C. The library has main(), which runs the tests named on the
 * command line, or all. Each runs in a process group of its own, in the directory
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
#ifdef __clang__
#define __frame		__attribute((__noinline__, __used__))
#else
#define __frame		__attribute__((__noipa__))
#endif

/* After a call, keeps it from becoming a jump. */
#define keep_frame()	({ asm volatile("" : : : "memory"); })

#define TRACING		"/sys/kernel/tracing"
#define PARAMETERS	"/sys/module/sysprof/parameters"
#define ENABLE_EVENTS	"events/sysprof/enable"

enum test_kind { FOR_EITHER_FORM, FOR_BOTH_STREAMS, FOR_BUILT_IN, FOR_MODULE };

void add_test(const char *name, void (*run)(void), enum test_kind kind);

#define DEFINE_TEST(name, kind)				\
	static void name(void);				\
	static __constructor void add_##name(void)	\
	{						\
		add_test(#name, name, kind);		\
	}						\
	static void name(void)

/* A test of the packed stream, or of something that the stream does not affect. */
#define TEST(name)		DEFINE_TEST(name, FOR_EITHER_FORM)
/* The same, and for the built-in tracer a second test, of the classic stream. */
#define TEST_BOTH(name)		DEFINE_TEST(name, FOR_BOTH_STREAMS)
/* Tests of what only one of the two forms has. */
#define TEST_BUILT_IN(name)	DEFINE_TEST(name, FOR_BUILT_IN)
#define TEST_MODULE(name)	DEFINE_TEST(name, FOR_MODULE)

/* The directory that the program was started in. */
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

/* The sampler, in either form. The current directory is that of the instance. */

/* True if the kernel has no tracer built in, or if SYSPROF_FORM is "module". */
bool using_module(void);
/* Where the file @name is. One that begins with "sysprof_" may be a module parameter. */
const char *control_path(const char *name);
/* Starts sampling, or goes on with it. The module's counts start over after sampling_off(). */
void sampling_on(void);
/* Stops it, once the pending samples are written. */
void sampling_off(void);
/* Stops it so that the next sampling_on() begins with no counts and an empty buffer. */
void end_session(void);
/* The module's parameters outlive an instance, so they are put back after each test. */
void save_parameters(void);
void restore_parameters(void);
/* These return 0 or an errno. */
int try_load_module(const char *name);
int try_unload_module(const char *name);

/* Files. Each path goes through control_path(). Nothing read is ever freed. */

/* Returns 0 or an errno. */
int try_write(const char *path, const void *data, size_t len);
__printf(2, 3) void set(const char *path, const char *format, ...);
/* Reads to the end, or until a pipe is empty, and adds a null. @len may be NULL. */
char *read_file(const char *path, size_t *len);
/* The same, but returns NULL in place of failing the test. */
char *try_read(const char *path, size_t *len);
/* The number on the line of @stats that @name begins. */
long long stat_in(const char *stats, const char *name);
/* The same from sysprof_stats as it is now. */
long long stat_now(const char *name);
/* Waits until that number has grown by @more. */
void await_stat(const char *name, long long more);
/* Checks that each tick is counted once and each sample has a reason. */
void check_accounts(void);
void check_accounts_in(const char *stats);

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
/* Waits for it, or with -1 for any child, to end with status 0. */
void await_success(pid_t pid);
/* Starts sampling that process alone, and releases it. */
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
