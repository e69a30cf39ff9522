/* SPDX-License-Identifier: GPL-2.0 */
/* How a time differs between the sides of a diff, and whether chance could explain it. */
#ifndef SYSPROF_TRACE_CHANGE_H
#define SYSPROF_TRACE_CHANGE_H

#include "profile/profile.h"

/* In milliseconds, or in percent if shares are compared. */
struct change {
	double	before;
	double	after;
	bool	is_noise;
};

/* @usec has a time for each side. */
struct change profile_change(const struct profile *profile, const u64 *usec, bool shares);

#endif /* SYSPROF_TRACE_CHANGE_H */
