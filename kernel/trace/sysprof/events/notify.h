/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SYSPROF_NOTIFY_H
#define _SYSPROF_NOTIFY_H

int sysprof_notify_init(void);
void sysprof_notify_exit(void);

#endif /* _SYSPROF_NOTIFY_H */
