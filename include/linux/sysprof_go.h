/* SPDX-License-Identifier: GPL-2.0 */
/* Rules for Go's code, from the table of frame sizes in each program. This builds on a host. */
#ifndef _LINUX_SYSPROF_GO_H
#define _LINUX_SYSPROF_GO_H

#include <linux/sysprof_tables.h>

/**
 * enum sysprof_go_op - what an instruction of the runtime's assembly does
 * @SYSPROF_GO_OTHER: nothing of interest
 * @SYSPROF_GO_CALL: calls a function
 * @SYSPROF_GO_RETURN: returns
 * @SYSPROF_GO_SYSCALL: enters the kernel
 * @SYSPROF_GO_SET_SP: sets the stack pointer, other than by adding a constant
 * @SYSPROF_GO_LOAD: reads a pointer from memory into a register
 * @SYSPROF_GO_STORE: the reverse
 */
enum sysprof_go_op {
	SYSPROF_GO_OTHER,
	SYSPROF_GO_CALL,
	SYSPROF_GO_RETURN,
	SYSPROF_GO_SYSCALL,
	SYSPROF_GO_SET_SP,
	SYSPROF_GO_LOAD,
	SYSPROF_GO_STORE,
};

/**
 * struct sysprof_go_insn - such an instruction; registers have the architecture's own numbers
 * @off: for a load or a store, the offset from @base
 * @op: an &enum sysprof_go_op
 * @len: in bytes
 * @reg: the register that is loaded or stored
 * @base: the register that addresses memory
 */
struct sysprof_go_insn {
	s32	off;
	u8	op;
	u8	len;
	u8	reg;
	u8	base;
};

/**
 * struct sysprof_go_abi - how Go uses an architecture
 * @decode: decodes the instruction at @addr, with the reader given to sysprof_go_rule()
 * @sp: the stack pointer's number
 * @g: the number of the register that points to the running goroutine
 * @g_base: the same register as the base of a rule, or %SYSPROF_BASE_UNKNOWN
 * @frame_pointer: each frame has the caller's first frame register at its top, or,
 *	with a link register, just below its bottom
 * @link: the number of the link register, or 0 if a call pushes its return address
 * @link_copy: where a function keeps the link register while it calls morestack()
 * @link_words: the room that a signal handler makes for it, to have a function look called
 * @m: the second frame register's number, if it points to the thread during a vDSO call
 */
struct sysprof_go_abi {
	bool	(*decode)(void *reader, unsigned long addr, struct sysprof_go_insn *insn);
	u8	sp;
	u8	g;
	u8	g_base;
	bool	frame_pointer;
	u8	link;
	u8	link_copy;
	u8	link_words;
	u8	m;
};

bool sysprof_go_rule(struct sysprof_code *code, const struct sysprof_tables *tables,
		     const struct sysprof_go_abi *abi, void *reader, unsigned long pc,
		     bool interrupted, struct sysprof_rule *rule, struct sysprof_span *span,
		     enum sysprof_stop *stop);

#endif /* _LINUX_SYSPROF_GO_H */
