/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel knows from the task and the CPU, a host must take from the file. */
#ifndef SYSPROF_TEST_MIPS_ABI_H
#define SYSPROF_TEST_MIPS_ABI_H

#include "memory.h"

#define EF_MIPS_MICROMIPS	0x02000000
#define EF_MIPS_FIRST_R6	0x90000000
#define EF_MIPS_CPU		0x00ff0000
#define EF_MIPS_OCTEON		0x008b0000

static inline u8 mips_abi(const GElf_Ehdr *header)
{
	return (header->e_ident[EI_CLASS] == ELFCLASS64 ? SYSPROF_ABI_N64 :
		header->e_flags & EF_MIPS_ABI2 ? SYSPROF_ABI_N32 : SYSPROF_ABI_O32) |
	       (header->e_ident[EI_DATA] == ELFDATA2MSB ? SYSPROF_ABI_BIG_ENDIAN : 0) |
	       ((header->e_flags & EF_MIPS_ARCH) >= EF_MIPS_FIRST_R6 ? SYSPROF_ABI_R6 : 0) |
	       ((header->e_flags & EF_MIPS_CPU) == EF_MIPS_OCTEON ? SYSPROF_ABI_OCTEON : 0) |
	       (header->e_flags & EF_MIPS_MICROMIPS ? SYSPROF_ABI_MICROMIPS : 0);
}

#endif /* SYSPROF_TEST_MIPS_ABI_H */
