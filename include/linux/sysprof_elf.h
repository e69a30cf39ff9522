/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads the headers of an ELF file of either class, in the CPU's byte order.
 *
 * The file is read through @code->read_file. Without that it is taken to lie at
 * @code->image as it would on a disk, which is true of the vDSO. Nothing in it is
 * trusted, and every function here does a bounded amount of work. All may sleep.
 */
#ifndef _LINUX_SYSPROF_ELF_H
#define _LINUX_SYSPROF_ELF_H

#include <linux/elf.h>
#include <linux/sysprof_rule.h>

/**
 * struct sysprof_elf - an open file
 * @code: how to read it
 * @wide: it is of the 64-bit class
 * @header: its ELF header
 * @window: the offset of the bytes in @buf
 * @filled: how many there are
 * @buf: saves a read for each program or section header
 */
struct sysprof_elf {
	struct sysprof_code	*code;
	bool			wide;
	union {
		Elf32_Ehdr	h32;
		Elf64_Ehdr	h64;
	} header;
	u64			window;
	unsigned int		filled;
	u8			buf[7 * sizeof(Elf64_Phdr)];
};

/**
 * struct sysprof_elf_segment - a program header
 * @type: PT_*
 * @flags: PF_*
 * @offset: its place in the file
 * @addr: the address that it was linked for
 * @size: its size in the file
 */
struct sysprof_elf_segment {
	u32	type;
	u32	flags;
	u64	offset;
	u64	addr;
	u64	size;
};

bool sysprof_elf_open(struct sysprof_elf *elf, struct sysprof_code *code);
bool sysprof_elf_segment(struct sysprof_elf *elf, unsigned int index,
			 struct sysprof_elf_segment *segment);
bool sysprof_elf_section(struct sysprof_elf *elf, const char *name, u64 *addr, u64 *size);
u32 sysprof_elf_note(struct sysprof_elf *elf, const char *owner, u32 type, u64 *offset);
u8 sysprof_elf_build_id(struct sysprof_code *code, u8 *id, size_t size);

/* The address that the entry point was linked for, or 0. */
static inline u64 sysprof_elf_entry(const struct sysprof_elf *elf)
{
	return elf->wide ? elf->header.h64.e_entry : elf->header.h32.e_entry;
}

#endif /* _LINUX_SYSPROF_ELF_H */
