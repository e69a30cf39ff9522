/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Frames, stacks and threads: what the resolver makes of addresses and IDs.
 *
 * All of them are interned and last as long as their resolver, so equal things
 * have equal pointers, strings included. Strings are raw bytes: whoever prints
 * them escapes them.
 */
#ifndef SYSPROF_TRACE_FRAME_H
#define SYSPROF_TRACE_FRAME_H

#include "util/util.h"

/* The most frames in a stack, inlined ones included. */
#define MAX_STACK_DEPTH		4096

enum context {
	CONTEXT_TASK,
	CONTEXT_SOFTIRQ,
	CONTEXT_GUEST,
	CONTEXT_OVERHEAD,	/* the tracer's own work, which has no stack */
};

enum frame_kind {
	FRAME_USER,
	FRAME_KERNEL,
	FRAME_GUEST_USER,
	FRAME_GUEST_KERNEL,
	NR_FRAME_KINDS
};

/* The offset of a frame that came with its name and nothing else. */
#define OFFSET_UNKNOWN		UINT64_MAX

struct object;

/**
 * struct frame - one place in the code; a function has many
 * @name: the demangled function, else "file+0xoffset", else "0xaddress"
 * @file: the mapped path, "[kernel]", "[MODULE]" or "[vdso]"; "" if none
 * @source: the source file, or NULL; only if lines were asked for
 * @offset: the place in @file, or the address if there is no file
 * @line: the line in @source
 * @id: counts from 0, for use as an index
 * @kind: an &enum frame_kind
 * @is_return: @offset is a return address, not where execution stopped
 * @has_symbol: @name is a function's
 * @inlined: the compiler merged this function into its caller
 * @unverified: @name comes from a file that no build ID vouches for
 * @is_runtime: it is an interpreter's own, in a stack that has the frames which it runs
 * @object: the resolver's record of @file
 * @inner: the next function inlined at this place; a stack lists it too
 */
struct frame {
	const char	*name;
	const char	*file;
	const char	*source;
	u64		offset;
	u32		line;
	u32		id;
	u8		kind;
	bool		is_return;
	bool		has_symbol;
	bool		inlined;
	bool		unverified;
	bool		is_runtime;
	struct object	*object;
	struct frame	*inner;
};

/**
 * struct stack - a frame and all its callers; stacks share their outer parts
 * @caller: the rest, or NULL. Kernel frames are called by user frames.
 * @frame: the innermost frame
 * @brief: the same without the frames that are an interpreter's own; NULL if that leaves none
 * @depth: the number of frames, 1 to %MAX_STACK_DEPTH
 * @id: counts from 0, for use as an index
 */
struct stack {
	const struct stack	*caller;
	const struct frame	*frame;
	const struct stack	*brief;
	u32			depth;
	u32			id;
};

/**
 * struct thread - who was running; a thread that is renamed becomes a new one
 * @comm: its name; "[softirq]" for softirq work
 * @cgroup: the path of its cgroup, or "" if the trace does not say
 * @vm_name: in a guest, the name that the VM was given, or ""
 * @pid: its process; 0 for softirq work
 * @tid: the thread; 0 for softirq work
 * @ns_pid: @pid as the process itself sees it
 * @vm: in a guest, the PID of the VM
 * @vcpu: in a guest, the virtual CPU
 * @context: an &enum context
 * @id: counts from 0, for use as an index
 */
struct thread {
	const char	*comm;
	const char	*cgroup;
	const char	*vm_name;
	int		pid;
	int		tid;
	int		ns_pid;
	int		vm;
	int		vcpu;
	u32		context;
	u32		id;
};

static inline bool frame_in_kernel(const struct frame *frame)
{
	return frame->kind == FRAME_KERNEL || frame->kind == FRAME_GUEST_KERNEL;
}

#endif /* SYSPROF_TRACE_FRAME_H */
