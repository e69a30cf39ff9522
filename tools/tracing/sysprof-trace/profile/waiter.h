/* SPDX-License-Identifier: GPL-2.0 */
/* Which function a table charges a wait to. */
#ifndef SYSPROF_TRACE_PROFILE_WAITER_H
#define SYSPROF_TRACE_PROFILE_WAITER_H

#include "profile/tree.h"

/* Takes a call of [blocked] or [runnable]. Returns one of its callers, or else itself. */
const struct call *waiter_of(const struct call *wait);

#endif /* SYSPROF_TRACE_PROFILE_WAITER_H */
