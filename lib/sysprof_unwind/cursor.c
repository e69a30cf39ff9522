// SPDX-License-Identifier: GPL-2.0
/* Bounded reads of the numbers that unwind tables are made of. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "cursor.h"

/* Parsing four bytes of a table is about as much work as decoding an instruction. */
#define WINDOW_COST	(SYSPROF_WINDOW_SIZE / 4)

void sysprof_cursor_init(struct sysprof_cursor *c, struct sysprof_code *code, u8 ptr_size)
{
	sysprof_window_init(&c->window, code, 0, ULONG_MAX);
	c->pos = 0;
	c->end = 0;
	c->stop = SYSPROF_OK;
	c->ptr_size = ptr_size;
}

void sysprof_fail(struct sysprof_cursor *c, enum sysprof_stop stop)
{
	if (!c->stop)
		c->stop = stop;
	c->pos = c->end;
}

/* Goes on reading at @pos, which like all that follows must lie in the file. */
void sysprof_seek(struct sysprof_cursor *c, unsigned long pos, unsigned long end)
{
	c->pos = pos;
	c->end = end;
	if (c->stop || pos < c->window.code->image || pos > end)
		sysprof_fail(c, SYSPROF_NO_RULE);
}

void sysprof_skip(struct sysprof_cursor *c, u64 len)
{
	if (len > c->end - c->pos)
		sysprof_fail(c, SYSPROF_NO_RULE);
	else
		c->pos += len;
}

/* The slow path of sysprof_get_u8(). All work on tables is paid for here, by the byte. */
u8 sysprof_refill(struct sysprof_cursor *c)
{
	if (c->pos >= c->end)
		sysprof_fail(c, SYSPROF_NO_RULE);
	else if (!sysprof_spend(c->window.code, WINDOW_COST))
		sysprof_fail(c, SYSPROF_BUDGET);
	else if (!sysprof_window_move(&c->window, c->pos, 1))
		sysprof_fail(c, SYSPROF_UNREADABLE);
	return c->stop ? 0 : *sysprof_window_at(&c->window, c->pos++);
}

/* Tables are in the CPU's byte order. */
static __always_inline void get_bytes(struct sysprof_cursor *c, void *val, unsigned int size)
{
	u8 *byte = val;

	if (likely(sysprof_window_holds(&c->window, c->pos, size) && c->end - c->pos >= size)) {
		memcpy(val, sysprof_window_at(&c->window, c->pos), size);
		c->pos += size;
		return;
	}
	while (size--)
		*byte++ = sysprof_get_u8(c);
}

u16 sysprof_get_u16(struct sysprof_cursor *c)
{
	u16 val;

	get_bytes(c, &val, sizeof(val));
	return val;
}

u32 sysprof_get_u32(struct sysprof_cursor *c)
{
	u32 val;

	get_bytes(c, &val, sizeof(val));
	return val;
}

u64 sysprof_get_u64(struct sysprof_cursor *c)
{
	u64 val;

	get_bytes(c, &val, sizeof(val));
	return val;
}

static __always_inline u64 get_leb(struct sysprof_cursor *c, bool is_signed)
{
	unsigned int shift = 0;
	u64 val = 0;
	u8 byte;

	do {
		if (shift >= 64) {
			sysprof_fail(c, SYSPROF_NO_RULE);
			return 0;
		}
		byte = sysprof_get_u8(c);
		val |= (u64)(byte & ~LEB_MORE) << shift;
		shift += LEB_BITS;
	} while (byte & LEB_MORE);

	if (is_signed && shift < 64 && byte & BIT(LEB_BITS - 1))
		val |= ~0ULL << shift;
	return val;
}

u64 sysprof_get_long_uleb(struct sysprof_cursor *c)
{
	return get_leb(c, false);
}

s64 sysprof_get_sleb(struct sysprof_cursor *c)
{
	return get_leb(c, true);
}
