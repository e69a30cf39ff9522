/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SYSPROF_A64_GO_H
#define _SYSPROF_A64_GO_H

#include <linux/sysprof_go.h>

/* Its reader is a &struct a64_text. */
extern const struct sysprof_go_abi sysprof_go_abi;

#endif /* _SYSPROF_A64_GO_H */
