/* SPDX-License-Identifier: GPL-2.0 */
/* Decodes the ring buffer's entries and pages by their formats, for a &struct trace. */
#ifndef SYSPROF_TRACE_ENTRIES_H
#define SYSPROF_TRACE_ENTRIES_H

#include "decode/packed.h"
#include "model/trace.h"

struct entries;

/*
 * The event systems of the built-in tracer and of the module, and the events that are
 * decoded. Each list ends in NULL. A system need not have all the events.
 */
extern const char * const entry_systems[];
extern const char * const entry_names[];

/* @tep must outlive it. Returns NULL, and says nothing, if it has no system's formats. */
struct entries *entries_new(struct trace *trace, struct tep_handle *tep);
/* Call it before trace_end(). */
void entries_free(struct entries *entries);

void entries_take(struct entries *entries, u32 cpu, u64 time, const u8 *data, size_t size);
/* Learns the machine from a sysprof_kernel entry that will be taken later. For one system only. */
void entries_preview_kernel(struct entries *entries, const u8 *data, size_t size);
/* The ring buffer overwrote @nr entries here; 0 if it is not known how many. */
void entries_lost(struct entries *entries, u32 cpu, u64 nr);

/* A &kernel_symbol_fn for the symbols that a &struct tep_handle has. */
const char *entries_symbol(void *tep, u64 addr);

/* The bytes in a page, its header included. */
size_t entries_page_size(const struct entries *entries);

/* The buffer must have room for a page and 16 bytes more. Returns false if it is damaged. */
bool entries_take_page(struct entries *entries, u32 cpu, void *page, size_t size);

#endif /* SYSPROF_TRACE_ENTRIES_H */
