/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A reader of the tracer's text, in both streams. It follows
 * Documentation/trace/sysprof-format.rst and shares nothing with sysprof-trace.
 * Whatever breaks the format fails the test. Nothing is ever freed.
 *
 *	struct trace *trace = profile(spawn(work), 200);
 *
 *	check_min(check_user(trace, "spin ...", "root: spin inner outer ... _start"), 100);
 */
#ifndef SYSPROF_TRACE_H
#define SYSPROF_TRACE_H

#include "selftest.h"

/**
 * struct entry - a line of the trace
 * @line: all of it
 * @body: what follows the prefix
 * @pid: from the prefix
 * @cpu: likewise
 * @time: likewise, in microseconds
 */
struct entry {
	const char	*line;
	const char	*body;
	pid_t		pid;
	int		cpu;
	uint64_t	time;
};

/* An announced mapping; @entry has its other fields. */
struct mapping {
	const struct entry	*entry;
	uint32_t		space;
	uint64_t		start;
	uint64_t		end;
	uint64_t		offset;
	const char		*path;
};

/**
 * struct frame - one address of a stack
 * @addr: the address; 0 if the kernel printed a name in its place
 * @place: in the classic stream, where a user caller's frame is
 * @mapping: the announced mapping of a user address, or NULL
 * @module: the module that the kernel printed, or NULL
 * @name: see frame_name()
 * @symbols: where to look up an address that has no mapping
 * @caller: it is a return address
 */
struct frame {
	uint64_t		addr;
	uint64_t		place;
	const struct mapping	*mapping;
	const char		*module;
	const char		*name;
	const char		**symbols;
	bool			caller;
};

/* @stop is the name of the reason. The innermost frame is first. */
struct stack {
	const char	*stop;
	int		nr;
	struct frame	*frames;
};

/**
 * struct sample - a sample of either stream
 * @entry: its sysprof_sample or sysprof_context, which has a guest's vm and vcpu
 * @thread: the latest sysprof_thread for it on its CPU, or NULL
 * @pid: the thread
 * @cpu: the CPU
 * @time: of the tick, in microseconds
 * @space: the key of its mappings
 * @weight: the periods that it stands for
 * @deferred: it was finished later
 * @softirq: its context
 * @guest: likewise
 * @blocked: likewise
 * @runnable: likewise
 * @kernel: the kernel frames
 * @user: the user frames
 */
struct sample {
	const struct entry	*entry;
	const struct entry	*thread;
	pid_t			pid;
	int			cpu;
	uint64_t		time;
	uint32_t		space;
	int			weight;
	bool			deferred;
	bool			softirq;
	bool			guest;
	bool			blocked;
	bool			runnable;
	struct stack		kernel;
	struct stack		user;
};

/* @nr_torn counts classic samples that have no end. */
struct trace {
	struct entry	*entries;
	struct sample	*samples;
	struct mapping	*mappings;
	int		nr_entries;
	int		nr_samples;
	int		nr_mappings;
	int		nr_torn;
};

#define for_each_sample(s, trace) \
	for (struct sample *s = (trace)->samples; s < (trace)->samples + (trace)->nr_samples; s++)

/* Over the entries whose body begins with @kind, such as "sysprof_mapping:". */
#define for_each_entry(e, trace, kind) \
	for (const struct entry *e = NULL; (e = next_entry(trace, e, kind));)

/* Reading. The prefix must be ftrace's default one. */

/* Takes over @text. */
struct trace *parse_trace(char *text);
/* @path is "trace", "trace_pipe" or a saved copy. */
struct trace *read_trace(const char *path);
/* Stops sampling, checks the accounts, and reads "trace". */
struct trace *stop_and_read(void);
/* Samples a process from spawn() alone, @nr times or more, kills it, and does the same. */
struct trace *profile(pid_t pid, int nr);
/* Likewise, but only samples in user mode count towards @nr. */
struct trace *profile_user(pid_t pid, int nr);
/* Waits until the line @stat of sysprof_stats counts the work itself, not its start. */
void await_warm_up(const char *stat);

/* The first entry of that kind after @after, which may be NULL; or NULL. */
const struct entry *next_entry(const struct trace *trace, const struct entry *after,
			       const char *kind);
/* The value of name=value, unquoted. A missing one fails the test. */
char *field_text(const struct entry *entry, const char *name);
uint64_t field_dec(const struct entry *entry, const char *name);
uint64_t field_hex(const struct entry *entry, const char *name);

/*
 * Names. A user frame is looked up in the symbol tables of the file that the
 * trace announces. With no symbol it is "@libc.so.6", "@[vdso]", or "@" in
 * anonymous memory. Other addresses are looked up in the files below, each an
 * ELF file, text as in System.map, or NULL. What is still unknown is "?".
 */
extern const char *kernel_symbols;	/* /proc/kallsyms, unless a test sets it */
extern const char *guest_kernel_symbols;
extern const char *guest_user_symbols;

const char *frame_name(struct frame *frame);
/* Where a user frame is in its mapping's file. */
uint64_t frame_offset(const struct frame *frame);
/* The function at an address as @path was linked, or at a place in it; or NULL. */
const char *symbol_at(const char *path, uint64_t addr);
const char *symbol_at_offset(const char *path, uint64_t offset);

/*
 * Chains. A pattern lists a stack's frames, innermost first, and must match all
 * of them. Each word is a shell glob, or several with "|" between them; "..."
 * stands for any number of frames. A first word that ends in a colon is matched
 * against the reason:
 *
 *	"root: spin inner outer ... _start"	"... vfs_read ..."	"none:"
 */
bool stack_is(const struct stack *stack, const char *pattern);
/* The stack in the form of a pattern. */
char *stack_text(const struct stack *stack);
/* The samples whose stacks match both patterns; NULL matches any. */
int count_samples(const struct trace *trace, const char *kernel, const char *user);
/* The sum of their weights. */
int weigh_samples(const struct trace *trace, const char *kernel, const char *user);
/*
 * Each stack that matches @which must match @wanted, or the test fails. Returns
 * how many there were, which the caller should check.
 */
int check_user(const struct trace *trace, const char *which, const char *wanted);
int check_kernel(const struct trace *trace, const char *which, const char *wanted);
/* Checks that each thread and each user frame has been announced. */
void check_explained(const struct trace *trace);
/* Checks that @count of @total is @percent, within sampling error. */
void check_share(const char *what, int count, int total, int percent);
/* Prints the most common chains. A test that fails does so for its last trace. */
void show_chains(const struct trace *trace);

#endif /* SYSPROF_TRACE_H */
