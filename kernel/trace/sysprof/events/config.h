/* SPDX-License-Identifier: GPL-2.0 */
/* The module's configuration, whatever the kernel's says of the built-in tracer. */
#ifndef _SYSPROF_CONFIG_H
#define _SYSPROF_CONFIG_H

#if !defined(CONFIG_X86_64) && !defined(CONFIG_ARM64)
#error "sysprof.ko is for x86-64 and arm64"
#endif
#if !defined(CONFIG_EVENT_TRACING) || !defined(CONFIG_HIGH_RES_TIMERS) || \
	!defined(CONFIG_MMU_NOTIFIER) || !defined(CONFIG_GENERIC_ALLOCATOR)
#error "sysprof.ko needs EVENT_TRACING, HIGH_RES_TIMERS, MMU_NOTIFIER and GENERIC_ALLOCATOR"
#endif

#undef CONFIG_SYSPROF_TRACER
#undef CONFIG_SYSPROF_GUEST
#undef CONFIG_SYSPROF_EH_FRAME
#undef CONFIG_SYSPROF_LISTS
#undef CONFIG_SYSPROF_RULE_CACHE_SHIFT

#define CONFIG_SYSPROF_EH_FRAME		1
#define CONFIG_SYSPROF_LISTS		1
#define CONFIG_SYSPROF_RULE_CACHE_SHIFT	13

#endif /* _SYSPROF_CONFIG_H */
