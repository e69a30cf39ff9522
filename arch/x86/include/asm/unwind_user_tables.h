/* SPDX-License-Identifier: GPL-2.0 */
/* What the x86 rule finder knows of a mapping. This header also builds on a host. */
#ifndef _ASM_X86_UNWIND_USER_TABLES_H
#define _ASM_X86_UNWIND_USER_TABLES_H

#include <linux/types.h>

/* The frame registers of a walk. */
enum { UNWIND_X86_BP, UNWIND_X86_BX };

/**
 * struct unwind_user_tables - where a mapping's unwind tables are
 * @hdr: the address of .eh_frame_hdr, or 0
 */
struct unwind_user_tables {
	unsigned long	hdr;
};

#endif /* _ASM_X86_UNWIND_USER_TABLES_H */
