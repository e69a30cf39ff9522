/* SPDX-License-Identifier: GPL-2.0 */
/* The things that code lies in, as a trace describes them. */
#ifndef SYSPROF_TRACE_OBJECT_H
#define SYSPROF_TRACE_OBJECT_H

#include "resolve/symtab.h"

/* The values appear in captures. */
enum object_type {
	OBJECT_NONE,		/* nothing is known; offsets are addresses */
	OBJECT_FILE,
	OBJECT_VDSO,
	OBJECT_ANONYMOUS,	/* offsets are addresses */
	OBJECT_KERNEL,		/* offsets count from _stext */
	OBJECT_MODULE,		/* offsets count from the start of its code */
	OBJECT_MODULE_INIT,
	OBJECT_GUEST_KERNEL,	/* offsets are addresses */
	OBJECT_GUEST_USER,	/* likewise */
	OBJECT_SCRIPT,		/* an interpreter's source file; offsets are lines */
	NR_OBJECT_TYPES
};

/* A traced kernel. The strings are interned, and "" if unknown; an unknown address is 0. */
struct machine {
	const char	*arch;
	const char	*release;
	const char	*build_id;
	u64		stext;
	u64		etext;
	u32		word;
	u32		big_endian;
};

/**
 * struct object_key - what tells objects apart; compared as bytes
 * @machine: where it was
 * @path: a file's path or a module's name; interned, like the other strings
 * @root: the part of @path that a chrooted process does not see
 * @build_id: in hexadecimal, or ""
 * @start: a module's address, a mapping's offset, or a guest's page-table root
 * @size: of the module's code or the mapping
 * @dev: the file's device
 * @inode: its inode number
 * @type: an &enum object_type
 * @pid: the VM; or the process that has anonymous memory, as it sees itself
 * @mnt_ns: the mount namespace that @path is in
 * @narrow: a vDSO lies at a 32-bit address
 */
struct object_key {
	const struct machine	*machine;
	const char		*path;
	const char		*root;
	const char		*build_id;
	u64			start;
	u64			size;
	u64			dev;
	u64			inode;
	u32			type;
	int			pid;
	u32			mnt_ns;
	u32			narrow;
};

/**
 * struct object - an object, and what has been found out about it
 * @key: what it is
 * @resolver: its owner
 * @label: see &frame.file
 * @id: counts from 0
 * @pid: the latest process known to have it mapped, or 0
 * @address: where that mapped it
 * @first_sampled: the time of the first sample in it, or 0
 * @uid: the user of that process, if @has_uid
 * @has_uid: the trace or the running process has told it
 * @foreign: it is from a capture of Sysprof's, which lists data as it does code
 * @opened: its file has been looked for
 * @unverified: no build ID vouches for that file
 * @image: its ELF file, or NULL
 */
struct object {
	struct object_key	key;
	struct resolver		*resolver;
	const char		*label;
	u32			id;
	int			pid;
	u64			address;
	u64			first_sampled;
	u32			uid;
	bool			has_uid;
	bool			foreign;
	bool			opened;
	bool			unverified;
	struct image		*image;
};

static inline bool machine_is_mips(const struct machine *machine)
{
	return starts_with(machine->arch, "mips");
}

static inline bool machine_is_arm64(const struct machine *machine)
{
	return starts_with(machine->arch, "aarch64");
}

static inline bool object_is_module(const struct object *object)
{
	return object->key.type == OBJECT_MODULE || object->key.type == OBJECT_MODULE_INIT;
}

#endif /* SYSPROF_TRACE_OBJECT_H */
