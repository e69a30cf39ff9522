// SPDX-License-Identifier: GPL-2.0
/*
 * Every wait ends in the scheduler, and most in one of a few helpers of the C
 * library. As self time, those would tell nothing. So a wait is charged to:
 *
 *	the function of the C library that the program called, if it is blocked there;
 *	or else the innermost user function;
 *	or else the kernel function that called the scheduler.
 */
#include "profile/waiter.h"

static bool is_kind(const struct call *call, enum frame_kind kind)
{
	return call->function && call->function->kind == kind;
}

static bool in_c_library(const struct call *call)
{
	static const char * const names[] = { "libc.so", "libc-2.", "libpthread", "ld-musl-" };

	for (size_t i = 0; is_kind(call, FRAME_USER) && i < ARRAY_SIZE(names); i++) {
		if (starts_with(basename(call->function->file), names[i]))
			return true;
	}
	return false;
}

/* A stack that is all in the library, or is cut there, shows no call into it. */
static const struct call *library_entry(const struct call *innermost)
{
	const struct call *call = innermost;

	while (in_c_library(call) && in_c_library(call->caller))
		call = call->caller;
	return is_kind(call->caller, FRAME_USER) ? call : innermost;
}

const struct call *waiter_of(const struct call *wait)
{
	const struct call *call = wait->caller;

	while (call->function && !is_kind(call, FRAME_USER))
		call = call->caller;
	if (call->function)
		return wait->function->state == STATE_BLOCKED ? library_entry(call) : call;

	for (call = wait->caller; is_kind(call, FRAME_KERNEL); call = call->caller) {
		if (!strstr(call->function->symbol, "schedule"))
			return call;
	}
	return wait;
}
