/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one way in which tables are read. They are the program's own memory, so
 * they may hold anything and may change between two reads.
 *
 * The first failure sticks and leaves the cursor at its end, where every read
 * gives zero. A parser can therefore read a whole structure and check once.
 */
#ifndef _X86_SYSPROF_CURSOR_H
#define _X86_SYSPROF_CURSOR_H

#include <linux/sysprof_rule.h>

/* How an address is encoded: a format in the low bits, and what it counts from. */
enum {
	DW_EH_PE_absptr		= 0x00,
	DW_EH_PE_uleb128	= 0x01,
	DW_EH_PE_udata2		= 0x02,
	DW_EH_PE_udata4		= 0x03,
	DW_EH_PE_udata8		= 0x04,
	DW_EH_PE_sleb128	= 0x09,
	DW_EH_PE_sdata2		= 0x0a,
	DW_EH_PE_sdata4		= 0x0b,
	DW_EH_PE_sdata8		= 0x0c,
	DW_EH_PE_FORMAT		= 0x0f,
	DW_EH_PE_pcrel		= 0x10,
	DW_EH_PE_datarel	= 0x30,
};

/**
 * struct eh_cursor - a place in a program's tables
 * @code: the program
 * @pos: the address of the next byte
 * @end: where reading must stop
 * @window: the address of the bytes in @buf
 * @filled: how many there are
 * @stop: the first failure, or %SYSPROF_OK
 * @ptr_size: the size of an absolute address
 * @buf: saves a call to @code->read for each field
 */
struct eh_cursor {
	struct sysprof_code	*code;
	unsigned long		pos;
	unsigned long		end;
	unsigned long		window;
	unsigned int		filled;
	enum sysprof_stop	stop;
	u8			ptr_size;
	u8			buf[64];
};

void eh_cursor_init(struct eh_cursor *c, struct sysprof_code *code, u8 ptr_size);
void eh_fail(struct eh_cursor *c, enum sysprof_stop stop);
void eh_seek(struct eh_cursor *c, unsigned long pos, unsigned long end);
void eh_skip(struct eh_cursor *c, u64 len);
u8 eh_refill(struct eh_cursor *c);
u32 eh_u32(struct eh_cursor *c);
u16 eh_u16(struct eh_cursor *c);
u64 eh_uleb(struct eh_cursor *c);
s64 eh_sleb(struct eh_cursor *c);
unsigned long eh_address(struct eh_cursor *c, u8 encoding);

static inline u8 eh_u8(struct eh_cursor *c)
{
	if (likely(c->pos < c->end && c->pos - c->window < c->filled))
		return c->buf[c->pos++ - c->window];
	return eh_refill(c);
}

/* Takes @cost off the sample's budget; false if that was not there. */
static inline bool sysprof_spend(struct sysprof_code *code, int cost)
{
	if (code->budget < cost)
		return false;
	code->budget -= cost;
	return true;
}

#endif /* _X86_SYSPROF_CURSOR_H */
