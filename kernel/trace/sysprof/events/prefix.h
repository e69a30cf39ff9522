/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SYSPROF_PREFIX_H
#define _SYSPROF_PREFIX_H

#include "../output/writer.h"

void sysprof_mend_prefix(struct trace_iterator *iter, enum sysprof_entry_kind kind);

#endif /* _SYSPROF_PREFIX_H */
