/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/mm.h> as the guest walker needs to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_MM_H
#define _SYSPROF_HOST_LINUX_MM_H

#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/sysprof_unwind.h>

#define PAGE_SHIFT	12

#define _PAGE_PRESENT	BIT_ULL(0)
#define _PAGE_USER	BIT_ULL(2)
#define _PAGE_PSE	BIT_ULL(7)
#define _PAGE_NX	BIT_ULL(63)

#define offset_in_page(addr)	((unsigned long)(addr) & ~PAGE_MASK)

#ifndef READ_ONCE
#define READ_ONCE(x)		(x)
#endif
#ifndef clamp
#define clamp(x, low, high)	min(max(x, low), high)
#endif

struct page;

/* The test provides these. */
bool get_user_page_fast_only(unsigned long addr, unsigned int flags, struct page **page);
void put_page(struct page *page);
void *page_address(const struct page *page);

static inline bool __is_canonical_address(u64 addr, u8 bits)
{
	return (u64)((s64)(addr << (64 - bits)) >> (64 - bits)) == addr;
}

#endif /* _SYSPROF_HOST_LINUX_MM_H */
