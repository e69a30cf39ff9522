/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One trace of the sysprof tracer. Readers hand it the entries, whichever form
 * they came in, and it hands named samples to the source.
 */
#ifndef SYSPROF_TRACE_TRACE_H
#define SYSPROF_TRACE_TRACE_H

#include "model/sink.h"
#include "model/tally.h"
#include "model/tick.h"

/* The fields of the announcements. Strings are interned in the resolver. */
struct traced_thread {
	const char	*comm;
	u64		cgroup;
	int		tid;
	int		tgid;
	int		ns_tgid;
};

struct traced_space {
	const char	*cgroup_path;
	const char	*root;
	u64		cgroup;
	u32		space;
	u32		mnt_ns;
	u32		uid;
	bool		has_uid;
};

struct traced_mapping {
	const char	*path;
	const char	*build_id;
	u64		start;
	u64		end;
	u64		offset;
	u64		dev;
	u64		inode;
	u32		space;
};

struct traced_module {
	const char	*name;
	const char	*build_id;
	u64		start;
	u64		size;
	bool		init;
};

/* The classic sample that a CPU is in the middle of; see classic.c. */
struct classic {
	enum { BETWEEN, ANNOUNCED, OPEN, OVERFLOWED, TORN } state;
	struct tick	tick;
};

/**
 * struct trace_cpu - what is known of one CPU's buffer
 * @classic: see there
 * @tally: its counts and period
 * @anchored: no announcement has been lost since it last started over
 * @thread: the latest sample's, which the next one's often is
 * @recent: the latest sample's user stack, whose callers the next one often has
 */
struct trace_cpu {
	struct classic		classic;
	struct cpu_tally	tally;
	bool			anchored;
	struct known_thread	*thread;
	struct recent_stack	*recent;
};

/**
 * struct trace - see above
 * @sink: where its samples and totals go
 * @resolver: the sink's
 * @machine: the traced kernel, as far as it is known
 * @word: the size of a long where a reader knows it, or 0
 * @entries: how many of the tracer's it has had
 * @has_context: some classic sample came with a context entry
 */
struct trace {
	struct sink		*sink;
	struct resolver		*resolver;
	const struct machine	*machine;
	unsigned int		word;
	u64			entries;
	bool			has_context;

	/* private: */
	struct trace_cpu	*cpus[MAX_CPUS];
	struct trace_names	*names;
	struct held_tick	*held;
	struct held_tick	**held_end;
	size_t			held_bytes;
	struct trace_tally	tally;
};

struct trace *trace_new(struct sink *sink);
/* Delivers what is held back, as well as it can be named. */
void trace_flush(struct trace *trace);
/* The same, and counts unfinished samples as torn. */
void trace_end(struct trace *trace);

/* @cpu is below %MAX_CPUS. */
struct trace_cpu *trace_cpu(struct trace *trace, u32 cpu);

/* Comes before each entry is handed over, with the time in its prefix. */
void trace_time(struct trace *trace, u32 cpu, u64 time);
void trace_tick(struct trace *trace, const struct tick *tick);
/* A sysprof_overhead entry. One whose weight is out of range counts as torn. */
void trace_overhead(struct trace *trace, u32 cpu, u64 time, u64 weight);
void trace_kernel(struct trace *trace, u32 cpu, u32 version, struct machine machine);
void trace_counts(struct trace *trace, u32 cpu, const struct cpu_counts *counts, u32 period);
/* The ring buffer overwrote entries; 0 if it is not known how many. */
void trace_lost(struct trace *trace, u32 cpu, u64 entries);
/* The header of a text says that so many entries, of any CPUs, were overwritten. */
void trace_overwritten(struct trace *trace, u64 entries);

/* The classic stream. @where has the time, CPU, thread and comm of the entry. */
void classic_context(struct trace *trace, const struct tick *tick);
void classic_entry(struct trace *trace, const struct tick *where, s64 arg1, s64 arg2, s64 arg3);
/* Something of this CPU's is missing here. */
void classic_break(struct trace *trace, u32 cpu);

/* names.c */
struct trace_names *names_new(struct trace *trace);
void names_free(struct trace_names *names);
void names_thread(struct trace *trace, u32 cpu, const struct traced_thread *thread);
void names_space(struct trace *trace, const struct traced_space *space);
void names_mapping(struct trace *trace, const struct traced_mapping *mapping);
void names_module(struct trace *trace, const struct traced_module *module);
/* A kernel frame that the kernel named. @module is empty for the kernel itself. */
const struct frame *names_symbol(struct trace *trace, const char *name, size_t len,
				 const char *module, size_t module_len);
/* The thread as it is announced now, or NULL. */
struct known_thread *names_find_thread(struct trace *trace, const struct tick *tick);

/**
 * names_sample - name a tick
 * @trace: the trace
 * @tick: the tick
 * @thread: from names_find_thread(), when the tick was read
 * @last_chance: do without what has not been announced
 * @sample: the result
 *
 * Return: False if it should wait for further announcements.
 */
bool names_sample(struct trace *trace, const struct tick *tick, struct known_thread *thread,
		  bool last_chance, struct sample *sample);

#endif /* SYSPROF_TRACE_TRACE_H */
