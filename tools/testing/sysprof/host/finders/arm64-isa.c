// SPDX-License-Identifier: GPL-2.0
#include <linux/unaligned.h>

#include "isa.h"

#define NOP	0xd503201f

struct isa isa_of(unsigned int word)
{
	return (struct isa){ 31, 32, { 29, 28 }, 4 };
}

enum instruction isa_decode(struct sysprof_window *window, unsigned long pc, unsigned int *len)
{
	const u8 *bytes = sysprof_window_get(window, pc, 4);
	u32 word = bytes ? get_unaligned_le32(bytes) : 0;

	*len = 4;
	if (!word || word == NOP)
		return IS_PADDING;
	/* BL and BLR */
	return word >> 26 == 0x25 || (word & 0xfffffc1f) == 0xd63f0000 ? IS_CALL : IS_OTHER;
}
