// SPDX-License-Identifier: GPL-2.0
#include "decode.h"
#include "isa.h"

struct isa isa_of(unsigned int word)
{
	return word == 8 ? (struct isa){ 7, 16, { 6, 3 }, 1 } : (struct isa){ 4, 8, { 5, 3 }, 1 };
}

enum instruction isa_decode(struct sysprof_window *window, unsigned long pc, unsigned int *len)
{
	struct op op;

	if (!sysprof_decode(window, pc, &op))
		return IS_NOTHING;
	*len = op.len;
	if (op.code == OP_CALL || (op.code == OP_GROUP5 && op.select == GROUP5_CALL))
		return IS_CALL;
	return sysprof_is_padding(&op) ? IS_PADDING : IS_OTHER;
}
