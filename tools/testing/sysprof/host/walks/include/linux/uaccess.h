/* SPDX-License-Identifier: GPL-2.0 */
/* User memory is the fuzzer's. */
#ifndef _SYSPROF_HOST_LINUX_UACCESS_H
#define _SYSPROF_HOST_LINUX_UACCESS_H

#include <linux/types.h>

int get_user_word(u64 *word, unsigned long addr);

#define get_user(word, ptr)	get_user_word(&(word), (unsigned long)(ptr))

#endif /* _SYSPROF_HOST_LINUX_UACCESS_H */
