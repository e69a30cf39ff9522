/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/compiler.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_COMPILER_H
#define _SYSPROF_HOST_LINUX_COMPILER_H

/* For __always_inline. */
#include <sys/cdefs.h>

#define __user
#define __force
#define __uninitialized
#define __packed	__attribute__((__packed__))
#define __maybe_unused	__attribute__((__unused__))
#define __aligned(n)	__attribute__((__aligned__(n)))
#define noinline	__attribute__((__noinline__))
#define __must_check	__attribute__((__warn_unused_result__))
#define fallthrough	__attribute__((__fallthrough__))

#define likely(x)	__builtin_expect(!!(x), 1)
#define unlikely(x)	__builtin_expect(!!(x), 0)

#endif /* _SYSPROF_HOST_LINUX_COMPILER_H */
