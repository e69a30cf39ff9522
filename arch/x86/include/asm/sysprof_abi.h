/* SPDX-License-Identifier: GPL-2.0 */
/* What the x86 rule finder and its callers agree on. This header also builds on a host. */
#ifndef _ASM_X86_SYSPROF_ABI_H
#define _ASM_X86_SYSPROF_ABI_H

/* The frame registers of a walk. */
enum { SYSPROF_X86_BP, SYSPROF_X86_BX };

#endif /* _ASM_X86_SYSPROF_ABI_H */
