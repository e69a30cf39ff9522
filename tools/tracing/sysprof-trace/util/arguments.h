/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands share to parse their arguments. */
#ifndef SYSPROF_TRACE_UTIL_ARGUMENTS_H
#define SYSPROF_TRACE_UTIL_ARGUMENTS_H

#include "util/types.h"

#define EXIT_USAGE	2

/* Parse an option's whole argument, or fail with a message that names @option. */
int parse_number(const char *option, const char *arg, u64 min, u64 max, u64 *value);
int parse_seconds(const char *option, const char *arg, u64 *nsec);

struct option;

/* Makes one table for getopt_long() of up to three. It lasts until the next call. */
const struct option *join_options(const struct option *own, const struct option *more,
				  const struct option *yet_more);

#endif /* SYSPROF_TRACE_UTIL_ARGUMENTS_H */
