/* SPDX-License-Identifier: GPL-2.0 */
/* The buffer through which rule finders read code and tables. It also builds on a host. */
#ifndef _LINUX_SYSPROF_WINDOW_H
#define _LINUX_SYSPROF_WINDOW_H

#include <linux/sysprof_rule.h>

/* A window is aligned, so it reaches into a second page only for a read that does. */
#define SYSPROF_WINDOW_SIZE	64
/* The most that can be asked for at once; no instruction is longer. */
#define SYSPROF_WINDOW_READ	16

/**
 * struct sysprof_window - the bytes that were read last
 * @code: where they come from
 * @low: the lowest address that may be read
 * @high: the address after the highest
 * @start: the address of the first byte that is held
 * @filled: how many are held
 * @bytes: where they are: as a rule in @buf, which keeps them as aligned as their addresses
 * @failed: a read within the bounds has failed
 * @buf: the room
 */
struct sysprof_window {
	struct sysprof_code	*code;
	unsigned long		low;
	unsigned long		high;
	unsigned long		start;
	unsigned long		filled;
	const u8		*bytes;
	bool			failed;
	u8			buf[SYSPROF_WINDOW_SIZE + SYSPROF_WINDOW_READ] __aligned(8);
};

/* Has the window hold @len bytes, wherever they are kept. */
static inline void sysprof_window_set(struct sysprof_window *window, unsigned long addr,
				      const u8 *bytes, unsigned long len)
{
	window->start = addr;
	window->filled = len;
	window->bytes = bytes;
}

static inline void sysprof_window_init(struct sysprof_window *window, struct sysprof_code *code,
				       unsigned long low, unsigned long high)
{
	window->code = code;
	window->low = low;
	window->high = high;
	sysprof_window_set(window, 0, window->buf, 0);
	window->failed = false;
}

static __always_inline bool sysprof_window_holds(const struct sysprof_window *window,
						 unsigned long addr, unsigned int len)
{
	unsigned long at = addr - window->start;

	return at < window->filled && (len == 1 || window->filled - at >= len);
}

/* The bytes at an address that the window holds. */
static __always_inline const u8 *sysprof_window_at(const struct sysprof_window *window,
						   unsigned long addr)
{
	return window->bytes + (addr - window->start);
}

const u8 *sysprof_window_move(struct sysprof_window *window, unsigned long addr, unsigned int len);

/* The @len bytes at @addr, until the next call; NULL if out of bounds or unreadable. */
static __always_inline const u8 *sysprof_window_get(struct sysprof_window *window,
						    unsigned long addr, unsigned int len)
{
	if (likely(sysprof_window_holds(window, addr, len)))
		return sysprof_window_at(window, addr);
	return sysprof_window_move(window, addr, len);
}

#endif /* _LINUX_SYSPROF_WINDOW_H */
