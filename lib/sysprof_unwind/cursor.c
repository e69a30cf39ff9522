// SPDX-License-Identifier: GPL-2.0
/* Bounded reads of the numbers that unwind tables are made of. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "../../arch/x86/kernel/sysprof/finder.h"

#define LEB_BITS	7
#define LEB_MORE	0x80

void eh_cursor_init(struct eh_cursor *c, struct sysprof_code *code, u8 ptr_size)
{
	c->code = code;
	c->pos = 0;
	c->end = 0;
	c->window = 0;
	c->filled = 0;
	c->stop = SYSPROF_OK;
	c->ptr_size = ptr_size;
}

void eh_fail(struct eh_cursor *c, enum sysprof_stop stop)
{
	if (!c->stop)
		c->stop = stop;
	c->pos = c->end;
}

/* Goes on reading at @pos, which like all that follows must lie in the file. */
void eh_seek(struct eh_cursor *c, unsigned long pos, unsigned long end)
{
	c->pos = pos;
	c->end = end;
	if (c->stop || pos < c->code->image || pos > end)
		eh_fail(c, SYSPROF_NO_RULE);
}

void eh_skip(struct eh_cursor *c, u64 len)
{
	if (len > c->end - c->pos)
		eh_fail(c, SYSPROF_NO_RULE);
	else
		c->pos += len;
}

/* The slow path of eh_u8(). All work on tables is paid for here, by the byte. */
u8 eh_refill(struct eh_cursor *c)
{
	unsigned int len = min_t(unsigned long, sizeof(c->buf), sysprof_page_rest(c->pos));

	c->filled = 0;
	if (c->pos >= c->end)
		eh_fail(c, SYSPROF_NO_RULE);
	else if (!sysprof_spend(c->code, sizeof(c->buf) / 4))
		eh_fail(c, SYSPROF_BUDGET);
	else if (c->code->read(c->code, c->pos, c->buf, len))
		eh_fail(c, SYSPROF_UNREADABLE);
	if (c->stop)
		return 0;

	c->window = c->pos++;
	c->filled = len;
	return c->buf[0];
}

u16 eh_u16(struct eh_cursor *c)
{
	u16 low = eh_u8(c);

	return low | eh_u8(c) << 8;
}

u32 eh_u32(struct eh_cursor *c)
{
	unsigned long at = c->pos - c->window;
	u32 val;

	if (likely(at < c->filled && c->filled - at >= sizeof(val) &&
		   c->end - c->pos >= sizeof(val))) {
		memcpy(&val, c->buf + at, sizeof(val));
		c->pos += sizeof(val);
		return val;
	}
	val = eh_u16(c);
	return val | (u32)eh_u16(c) << 16;
}

static u64 eh_u64(struct eh_cursor *c)
{
	u64 low = eh_u32(c);

	return low | (u64)eh_u32(c) << 32;
}

static __always_inline u64 eh_leb(struct eh_cursor *c, bool is_signed)
{
	unsigned int shift = 0;
	u64 val = 0;
	u8 byte;

	do {
		if (shift >= 64) {
			eh_fail(c, SYSPROF_NO_RULE);
			return 0;
		}
		byte = eh_u8(c);
		val |= (u64)(byte & ~LEB_MORE) << shift;
		shift += LEB_BITS;
	} while (byte & LEB_MORE);

	if (is_signed && shift < 64 && byte & BIT(LEB_BITS - 1))
		val |= ~0ULL << shift;
	return val;
}

u64 eh_uleb(struct eh_cursor *c)
{
	return eh_leb(c, false);
}

s64 eh_sleb(struct eh_cursor *c)
{
	return eh_leb(c, true);
}

/* Toolchains for x86 give code addresses as absolute or relative to the field. */
unsigned long eh_address(struct eh_cursor *c, u8 encoding)
{
	unsigned long base = encoding & DW_EH_PE_pcrel ? c->pos : 0;

	switch (encoding & ~DW_EH_PE_pcrel) {
	case DW_EH_PE_sdata4:
		return base + (s32)eh_u32(c);
	case DW_EH_PE_udata4:
		return base + eh_u32(c);
	case DW_EH_PE_absptr:
		return base + (c->ptr_size == 4 ? eh_u32(c) : eh_u64(c));
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return base + eh_u64(c);
	case DW_EH_PE_udata2:
		return base + eh_u16(c);
	case DW_EH_PE_sdata2:
		return base + (s16)eh_u16(c);
	case DW_EH_PE_uleb128:
		return base + eh_uleb(c);
	case DW_EH_PE_sleb128:
		return base + eh_sleb(c);
	}
	eh_fail(c, SYSPROF_NO_RULE);
	return 0;
}
