/* SPDX-License-Identifier: GPL-2.0 */
/* Which programs keep a list of frames, and of what shape. */
#ifndef _SYSPROF_LISTS_H
#define _SYSPROF_LISTS_H

#include "../mm/space.h"
#include "list.h"

/* The longest line that describes one. */
#define SYSPROF_LIST_TEXT_SIZE	1024

extern unsigned int sysprof_nr_lists;

/* Until root describes a list, this is all that a sample pays. */
static __always_inline bool sysprof_has_lists(void)
{
	return IS_ENABLED(CONFIG_SYSPROF_LISTS) && unlikely(READ_ONCE(sysprof_nr_lists));
}

void sysprof_lists_open(void);
void sysprof_lists_close(void);
int sysprof_lists_add(const char *text);
int sysprof_lists_format(char *text, size_t size);
const struct sysprof_list_shape *sysprof_lists_find(const struct sysprof_layout *layout,
						    unsigned long *base);

#endif /* _SYSPROF_LISTS_H */
