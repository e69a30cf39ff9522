/* SPDX-License-Identifier: GPL-2.0 */
/* The call tree, as text. */
#ifndef SYSPROF_TRACE_CALL_TREE_H
#define SYSPROF_TRACE_CALL_TREE_H

#include "write/write.h"

/*
 * The profile's tree must have its totals. If there is @chosen, which is by ID,
 * the tree begins at those functions, with all the time that passes through them.
 */
void write_call_tree(FILE *out, struct profile *profile, const bool *chosen,
		     const struct write_options *options);

#endif /* SYSPROF_TRACE_CALL_TREE_H */
