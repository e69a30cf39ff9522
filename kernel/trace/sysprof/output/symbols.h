/* SPDX-License-Identifier: GPL-2.0 */
/* The names of kernel frames, for the text. */
#ifndef _SYSPROF_SYMBOLS_H
#define _SYSPROF_SYMBOLS_H

#include <linux/kallsyms.h>

bool sysprof_name_frame(char name[KSYM_SYMBOL_LEN], unsigned long frame, bool is_return);

#endif /* _SYSPROF_SYMBOLS_H */
