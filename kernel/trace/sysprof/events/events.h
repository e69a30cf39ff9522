/* SPDX-License-Identifier: GPL-2.0 */
/* The module's trace events. */
#ifndef _SYSPROF_EVENTS_H
#define _SYSPROF_EVENTS_H

int __init sysprof_events_open(void);

#endif /* _SYSPROF_EVENTS_H */
