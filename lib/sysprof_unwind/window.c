// SPDX-License-Identifier: GPL-2.0
/* Refills a rule finder's read buffer. */
#include <linux/kernel.h>
#include <linux/sysprof_window.h>

/**
 * sysprof_window_move - the slow path of sysprof_window_get()
 * @window: the window
 * @addr: the address of the bytes that are wanted
 * @len: how many; at most %SYSPROF_WINDOW_READ
 *
 * Context: Any. Sleeps only if the window's code may.
 * Return: The bytes, or NULL.
 */
const u8 *sysprof_window_move(struct sysprof_window *window, unsigned long addr, unsigned int len)
{
	unsigned long base = ALIGN_DOWN(addr, SYSPROF_WINDOW_SIZE);
	unsigned long start = max(base, window->low), size = SYSPROF_WINDOW_SIZE;
	u8 *bytes;

	if (addr < window->low || addr >= window->high || window->high - addr < len ||
	    len > SYSPROF_WINDOW_READ)
		return NULL;
	if (addr - base + len > size)
		size += SYSPROF_WINDOW_READ;

	bytes = window->buf + (start - base);
	window->bytes = bytes;
	window->start = start;
	window->filled = min(size, window->high - base) - (start - base);
	if (!window->code->read(window->code, start, bytes, window->filled))
		return sysprof_window_at(window, addr);
	window->filled = 0;
	window->failed = true;
	return NULL;
}
