/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one way in which tables are read. They are the program's own, so
 * they may hold anything and may change between two reads.
 *
 * The first failure sticks and leaves the cursor at its end, where every read
 * gives zero. A parser can therefore read a whole structure and check once.
 */
#ifndef _SYSPROF_CURSOR_H
#define _SYSPROF_CURSOR_H

#include <linux/sysprof_window.h>

#define LEB_BITS	7
#define LEB_MORE	0x80

/**
 * struct sysprof_cursor - a place in a program's tables
 * @pos: the address of the next byte
 * @end: where reading must stop
 * @stop: the first failure, or %SYSPROF_OK
 * @ptr_size: the size of an absolute address
 * @window: the program
 */
struct sysprof_cursor {
	unsigned long		pos;
	unsigned long		end;
	enum sysprof_stop	stop;
	u8			ptr_size;
	struct sysprof_window	window;
};

void sysprof_cursor_init(struct sysprof_cursor *c, struct sysprof_code *code, u8 ptr_size);
void sysprof_fail(struct sysprof_cursor *c, enum sysprof_stop stop);
void sysprof_seek(struct sysprof_cursor *c, unsigned long pos, unsigned long end);
void sysprof_skip(struct sysprof_cursor *c, u64 len);
u8 sysprof_refill(struct sysprof_cursor *c);
u32 sysprof_get_u32(struct sysprof_cursor *c);
u16 sysprof_get_u16(struct sysprof_cursor *c);
u64 sysprof_get_long_uleb(struct sysprof_cursor *c);
s64 sysprof_get_sleb(struct sysprof_cursor *c);
u64 sysprof_get_u64(struct sysprof_cursor *c);

static __always_inline bool sysprof_has_byte(const struct sysprof_cursor *c)
{
	return c->pos < c->end && sysprof_window_holds(&c->window, c->pos, 1);
}

/* How many bytes can be read from here on without moving the window. */
static __always_inline unsigned long sysprof_at_hand(const struct sysprof_cursor *c)
{
	if (!sysprof_has_byte(c))
		return 0;
	return min(c->end - c->pos, c->window.filled - (c->pos - c->window.start));
}

static inline u8 sysprof_get_u8(struct sysprof_cursor *c)
{
	if (likely(sysprof_has_byte(c)))
		return *sysprof_window_at(&c->window, c->pos++);
	return sysprof_refill(c);
}

static inline u64 sysprof_get_uleb(struct sysprof_cursor *c)
{
	if (likely(sysprof_has_byte(c) && !(*sysprof_window_at(&c->window, c->pos) & LEB_MORE)))
		return *sysprof_window_at(&c->window, c->pos++);
	return sysprof_get_long_uleb(c);
}

/* An address, or another number of that size. */
static inline unsigned long sysprof_get_word(struct sysprof_cursor *c)
{
	return c->ptr_size == 4 ? sysprof_get_u32(c) : sysprof_get_u64(c);
}

#endif /* _SYSPROF_CURSOR_H */
