// SPDX-License-Identifier: GPL-2.0
/* The names of the reasons that a walk ends. */
#include "sample.h"

const char *stop_name(enum stop stop)
{
	static const char * const names[NR_STOPS] = {
		[STOP_NONE]		= "none",
		[STOP_ROOT]		= "root",
		[STOP_DEPTH]		= "depth",
		[STOP_UNREADABLE]	= "unreadable",
		[STOP_NO_RULE]		= "no_rule",
		[STOP_NO_PROGRESS]	= "no_progress",
		[STOP_BUDGET]		= "budget",
		[STOP_BAD_ADDRESS]	= "bad_address",
		[STOP_UNFINISHED]	= "unfinished",
		[STOP_PROTECTED]	= "protected",
		[STOP_UNKNOWN]		= "unknown",
	};

	return names[MIN(stop, STOP_UNKNOWN)];
}
