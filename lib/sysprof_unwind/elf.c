// SPDX-License-Identifier: GPL-2.0
/*
 * Locating a mapped file's unwind tables. The program headers lead to
 * .eh_frame_hdr. A static program has none, and only its section headers,
 * which are not mapped, say where .eh_frame is.
 */
#include <linux/elf.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "../../arch/x86/kernel/sysprof/finder.h"

/* Well above what linkers make, and low enough to keep the work small. */
#define MAX_SEGMENTS	128
#define MAX_SECTIONS	256

#define EH_FRAME_NAME	".eh_frame"

struct elf {
	struct sysprof_code	*code;
	unsigned long		bias;	/* what loading added to the file's addresses */
	bool			wide;
	union {
		Elf32_Ehdr	h32;
		Elf64_Ehdr	h64;
	} ehdr;
};

union phdr {
	Elf32_Phdr h32;
	Elf64_Phdr h64;
};

union shdr {
	Elf32_Shdr h32;
	Elf64_Shdr h64;
};

#define FIELD(elf, hdr, name)	((elf)->wide ? (hdr).h64.name : (hdr).h32.name)
#define SIZE(elf, hdr)		((elf)->wide ? sizeof((hdr).h64) : sizeof((hdr).h32))
#define EHDR(elf, name)		FIELD(elf, (elf)->ehdr, name)

/* Sets the bias and the file's end, and @hdr if there is an .eh_frame_hdr. */
static bool read_segments(struct elf *elf, struct sysprof_tables *tables, unsigned long *hdr)
{
	struct sysprof_code *code = elf->code;
	unsigned long addr = code->image + EHDR(elf, e_phoff), start;
	unsigned int i, nr = EHDR(elf, e_phnum);
	union phdr ph;

	if (nr > MAX_SEGMENTS || EHDR(elf, e_phentsize) != SIZE(elf, ph))
		return false;

	for (i = 0; i < nr; i++, addr += SIZE(elf, ph)) {
		if (code->read(code, addr, &ph, SIZE(elf, ph)))
			return false;
		start = FIELD(elf, ph, p_vaddr);
		if (FIELD(elf, ph, p_type) == PT_GNU_EH_FRAME) {
			*hdr = start;
		} else if (FIELD(elf, ph, p_type) == PT_LOAD) {
			if (!tables->end)
				elf->bias = code->image - (start - FIELD(elf, ph, p_offset));
			tables->end = max_t(unsigned long, tables->end,
					    elf->bias + start + FIELD(elf, ph, p_filesz));
		}
	}
	return tables->end > code->image;
}

static bool read_file(struct elf *elf, u64 offset, void *buf, size_t len)
{
	return !elf->code->read_file(elf->code, offset, buf, len);
}

static bool read_section(struct elf *elf, unsigned int index, union shdr *sh)
{
	return read_file(elf, EHDR(elf, e_shoff) + index * SIZE(elf, *sh), sh, SIZE(elf, *sh));
}

static bool find_eh_frame(struct elf *elf, union shdr *sh)
{
	unsigned int i, nr = min_t(unsigned int, EHDR(elf, e_shnum), MAX_SECTIONS);
	char name[sizeof(EH_FRAME_NAME)];
	u64 names;

	if (!nr || EHDR(elf, e_shentsize) != SIZE(elf, *sh) ||
	    !read_section(elf, EHDR(elf, e_shstrndx), sh))
		return false;
	names = FIELD(elf, *sh, sh_offset);

	for (i = 1; i < nr && read_section(elf, i, sh); i++) {
		if ((FIELD(elf, *sh, sh_flags) & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC &&
		    read_file(elf, names + FIELD(elf, *sh, sh_name), name, sizeof(name)) &&
		    !memcmp(name, EH_FRAME_NAME, sizeof(name)))
			return true;
	}
	return false;
}

void sysprof_open_tables(struct sysprof_tables *tables, struct sysprof_code *code)
{
	struct elf elf = { .code = code };
	const unsigned char *ident = elf.ehdr.h32.e_ident;
	unsigned long hdr = 0;
	struct eh_cursor c;
	union shdr sh;
	bool readable;

	if (!code->image)
		return;
	readable = !code->read(code, code->image, &elf.ehdr, sizeof(elf.ehdr));
	if (readable && memcmp(ident, ELFMAG, SELFMAG))
		return;

	tables->kind = SYSPROF_X86_DAMAGED;
	elf.wide = ident[EI_CLASS] == ELFCLASS64;
	if (!readable || !read_segments(&elf, tables, &hdr))
		return;

	tables->kind = SYSPROF_X86_BARE;
	tables->ptr_size = elf.wide ? 8 : 4;
	if (EHDR(&elf, e_entry))
		tables->entry = elf.bias + EHDR(&elf, e_entry);

	eh_cursor_init(&c, code, tables->ptr_size);
	if (hdr)
		eh_open_hdr(&c, tables, elf.bias + hdr);
	else if (code->read_file && find_eh_frame(&elf, &sh))
		eh_open_section(&c, tables, elf.bias + FIELD(&elf, sh, sh_addr),
				FIELD(&elf, sh, sh_size));
	if (c.stop)
		tables->kind = SYSPROF_X86_DAMAGED;
}
