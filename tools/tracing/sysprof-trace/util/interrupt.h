/* SPDX-License-Identifier: GPL-2.0 */
/* Signals that ask the program to finish. */
#ifndef SYSPROF_TRACE_UTIL_INTERRUPT_H
#define SYSPROF_TRACE_UTIL_INTERRUPT_H

#include <signal.h>
#include <stdatomic.h>

/* The signal that asked the program to finish, or 0. */
extern atomic_int interrupted;
/* It came from the terminal, and so went to the whole process group. */
extern atomic_int interrupted_by_kernel;
/* If set, the signal's handler calls it. */
extern void (*on_interrupt)(void);

/* From here on, SIGINT, SIGTERM, SIGHUP and SIGQUIT only set @interrupted and call that. */
void catch_interrupts(void);

#endif /* SYSPROF_TRACE_UTIL_INTERRUPT_H */
