/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The file __symbols__, inside a capture. Sysprof 45 and later use the jitmap
 * only for user frames. They find the names of kernel and guest frames in this
 * file, which has a range of addresses for each name in each process.
 */
#ifndef SYSPROF_TRACE_SYSCAP_SYMBOLS_H
#define SYSPROF_TRACE_SYSCAP_SYMBOLS_H

#include "model/capture-format.h"
#include "util/table.h"

/* All zero has no names. */
struct syscap_symbols {
	/* private: */
	struct strings		strings;
	struct jitmap_name	*names;		/* of all addresses, in their order */
	size_t			nr_names;
	size_t			names_room;
	u32			*used;		/* indexes in @names, of those in the file */
	size_t			nr_used;
	size_t			used_room;
	struct map		processes;	/* by PID */
};

/* Returns a new jitmap address, which stands for @name. */
u64 syscap_symbols_add(struct syscap_symbols *symbols, const char *name);

/* Takes note of the addresses that a sample of the process @pid has outside user context. */
void syscap_symbols_use(struct syscap_symbols *symbols, int pid, const u64 *addresses,
			unsigned int nr);

/* Returns false, with errno set, if it cannot be written. */
bool syscap_symbols_write(struct syscap_symbols *symbols, SysprofCaptureWriter *writer, u64 time);

void syscap_symbols_free(struct syscap_symbols *symbols);

#endif /* SYSPROF_TRACE_SYSCAP_SYMBOLS_H */
