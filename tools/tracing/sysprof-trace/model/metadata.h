/* SPDX-License-Identifier: GPL-2.0 */
/* What a trace's other entries say of the kernel, threads, address spaces and modules. */
#ifndef SYSPROF_TRACE_MODEL_METADATA_H
#define SYSPROF_TRACE_MODEL_METADATA_H

#include "model/sink.h"
#include "model/tick.h"

/* The fields of the entries. Strings are interned in the resolver. */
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

/* The same, with what they were resolved to when a sample first needed them. */
struct known_thread {
	struct traced_thread	traced;
	const struct thread	*named;
};

struct known_space {
	struct traced_space	traced;
	bool			described;	/* @traced is set */
	struct known_mapping	*mappings;
	unsigned int		nr_mappings;
};

struct known_mapping {
	struct traced_mapping	traced;
	struct object		*object;
	struct known_mapping	*next;
};

struct known_module {
	struct traced_module	traced;
	struct object		*object;
	struct known_module	*next;
};

/**
 * struct metadata - all that has been read so far
 * @sink: is stopped if the trace goes over a limit
 * @machine: the traced kernel, as far as it is known
 * @given: what a reader knows of it, for where a sysprof_kernel entry does not say
 * @word: the size of a long where a reader knows it, or 0
 */
struct metadata {
	struct sink		*sink;
	const struct machine	*machine;
	struct machine		given;
	unsigned int		word;

	/* private: */
	struct arena		arena;
	struct map		threads;	/* the latest, by thread and CPU */
	struct map		first_threads;	/* by thread */
	struct map		spaces;
	struct map		cgroups;	/* paths, by ID */
	struct known_module	*modules;	/* the latest first */
	unsigned int		nr_modules;
	const struct symtab	*kallsyms;
	bool			lacks_modules;
	struct known_thread	softirq;
	struct known_thread	overhead;
	/* That of each CPU's latest sample, which its next one often has too. */
	struct known_thread	*latest[MAX_CPUS];
};

/* @metadata is all zero. */
void metadata_init(struct metadata *metadata, struct sink *sink);
void metadata_free(struct metadata *metadata);

/*
 * The module cannot tell where the kernel and the other modules are. For its traces,
 * that comes from @kallsyms, which must outlive @metadata, and which has @stext.
 */
void metadata_use_kallsyms(struct metadata *metadata, const struct symtab *kallsyms, u64 stext);

void metadata_add_kernel(struct metadata *metadata, struct machine machine);
void metadata_add_thread(struct metadata *metadata, u32 cpu, const struct traced_thread *thread);
void metadata_add_space(struct metadata *metadata, const struct traced_space *space);
/* For a cgroup whose path no sysprof_space entry gives. */
void metadata_add_cgroup(struct metadata *metadata, u64 cgroup, const char *path);
void metadata_add_mapping(struct metadata *metadata, const struct traced_mapping *mapping);
void metadata_add_module(struct metadata *metadata, const struct traced_module *module);

/* Each of these returns NULL if nothing is known. The tick's thread, as it is described now. */
struct known_thread *metadata_thread(struct metadata *metadata, const struct tick *tick);
/* The earliest description of a thread, on any CPU. */
struct known_thread *metadata_first_thread(const struct metadata *metadata, int tid);
struct known_space *metadata_space(const struct metadata *metadata, u32 space);
const char *metadata_cgroup(const struct metadata *metadata, u64 cgroup);
/* The module whose code has this address. */
struct known_module *metadata_module(struct metadata *metadata, u64 addr);

#endif /* SYSPROF_TRACE_MODEL_METADATA_H */
