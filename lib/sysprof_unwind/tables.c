// SPDX-License-Identifier: GPL-2.0
/* The first look at a file, which finds its unwind tables. */
#include <linux/kernel.h>
#include <linux/sysprof_elf.h>
#include <linux/sysprof_tables.h>

#include "eh_frame.h"
#include "pclntab.h"

/**
 * sysprof_open_tables - look at a file for the first time
 * @tables: zeroed; to fill in
 * @code: the file as it is loaded, with its ELF header at @code->image
 *
 * Context: Process. May sleep.
 */
void sysprof_open_tables(struct sysprof_tables *tables, struct sysprof_code *code)
{
	struct sysprof_elf_segment segment;
	unsigned long bias = 0, hdr = 0;
	struct sysprof_elf elf;
	unsigned int i;

	if (!code->image || !sysprof_elf_open(&elf, code))
		return;

	for (i = 0; sysprof_elf_segment(&elf, i, &segment); i++) {
		if (segment.type == PT_GNU_EH_FRAME)
			hdr = segment.addr;
		if (segment.type != PT_LOAD)
			continue;
		if (!tables->end)
			bias = code->image - (segment.addr - segment.offset);
		tables->end = max_t(unsigned long, tables->end, bias + segment.addr + segment.size);
	}

	tables->origin = SYSPROF_DAMAGED;
	tables->ptr_size = elf.wide ? 8 : 4;
	if (tables->end <= code->image || !sysprof_eh_open(tables, &elf, bias, hdr))
		return;

	tables->origin = SYSPROF_ELF;
	sysprof_pclntab_open(tables, &elf, bias);
	if (sysprof_elf_entry(&elf))
		tables->entry = bias + sysprof_elf_entry(&elf);
}
