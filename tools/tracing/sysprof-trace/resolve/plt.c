// SPDX-License-Identifier: GPL-2.0
/*
 * A stub jumps through a slot of the global offset table, and the slot's relocation
 * names the function. Linkers order their stubs differently, so each one is decoded.
 */
#include <stdlib.h>

#include "resolve/plt.h"
#include "resolve/symbols.h"

#define X86_ENDBR64	"\xf3\x0f\x1e\xfa"
#define X86_BND		0xf2
#define X86_JMP_RIP	"\xff\x25"
#define X86_JMP_SIZE	6
#define X86_STUB_SIZE	16

#define A64_BTI_C	0xd503245f
#define A64_ADRP_X16	0x90000010
#define A64_LDR_X17_X16	0xf9400211
#define A64_BR_X17	0xd61f0220
#define A64_MAX_STUB	24

#define MIPS_LUI_T7	0x3c0f
#define MIPS_LW_T9_T7	0x8df9
#define MIPS_LD_T9_T7	0xddf9
#define MIPS_STUB_SIZE	16

/* Sections can overlap, and stubs can share a name, so a small file could take any time. */
#define MAX_RELOCATION_SECTIONS	8
#define MAX_NAME		8192
#define MAX_ALL_NAMES		(32 << 20)

static const char * const stub_sections[] = {
	".plt", ".plt.sec", ".plt.got", ".iplt", ".MIPS.stubs",
};

static void add_stub(struct image *image, u64 start, u64 size, const char *function)
{
	char *name;

	if (!function || !*function || image->stub_name_bytes > MAX_ALL_NAMES)
		return;
	name = xasprintf("%.*s" PLT_SUFFIX, MAX_NAME, function);
	image->stub_name_bytes += strlen(name);
	symtab_add(&image->stubs, (struct symbol){ start, start + size, name, NULL, 0 });
	free(name);
}

/* Sets @sym to an entry of the symbol table in a section, and returns its name or NULL. */
static const char *read_symbol(Elf *elf, Elf_Scn *table, size_t index, GElf_Sym *sym)
{
	GElf_Shdr header;

	if (!gelf_getshdr(table, &header) || !gelf_getsym(elf_getdata(table, NULL), index, sym))
		return NULL;
	return elf_strptr(elf, header.sh_link, sym->st_name);
}

static bool read_relocation(const struct image *image, Elf_Data *data, int index, GElf_Rela *rela)
{
	GElf_Rel rel;

	if (data->d_type == ELF_T_RELA)
		return gelf_getrela(data, index, rela);
	if (!gelf_getrel(data, index, &rel))
		return false;
	*rela = (GElf_Rela){ rel.r_offset, rel.r_info, 0 };
	/* Little-endian MIPS64 has the symbol in the other half. */
	if (image->header.e_machine == EM_MIPS && image->header.e_ident[EI_CLASS] == ELFCLASS64 &&
	    image->header.e_ident[EI_DATA] == ELFDATA2LSB)
		rela->r_info <<= 32;
	return true;
}

static bool is_ifunc_relocation(const struct image *image, u32 type)
{
	return (image->header.e_machine == EM_X86_64 && type == R_X86_64_IRELATIVE) ||
	       (image->header.e_machine == EM_AARCH64 && type == R_AARCH64_IRELATIVE);
}

static const char *relocation_target(struct image *image, const GElf_Shdr *section,
				     const GElf_Rela *rela)
{
	const struct symbol *chooser;
	GElf_Sym sym;

	if (GELF_R_SYM(rela->r_info))
		return read_symbol(image->elf, elf_getscn(image->elf, section->sh_link),
				   GELF_R_SYM(rela->r_info), &sym);
	if (!is_ifunc_relocation(image, GELF_R_TYPE(rela->r_info)))
		return NULL;
	/* An ifunc's symbol is on the function that chooses among its versions. */
	chooser = symtab_find(image_symbols(image), rela->r_addend);
	return chooser && chooser->start == (u64)rela->r_addend ? chooser->name : NULL;
}

/* Fills @slots with the names of what the dynamic linker puts at each address. */
static void read_slots(struct image *image, struct map *slots)
{
	Elf_Scn *section = NULL;
	unsigned int tries = 0;
	GElf_Shdr header;
	GElf_Rela rela;

	while ((section = elf_nextscn(image->elf, section)) && gelf_getshdr(section, &header)) {
		Elf_Data *data;

		if ((header.sh_type != SHT_RELA && header.sh_type != SHT_REL) ||
		    !(header.sh_flags & SHF_ALLOC) || tries++ >= MAX_RELOCATION_SECTIONS)
			continue;
		data = elf_getdata(section, NULL);
		for (int i = 0; data && read_relocation(image, data, i, &rela); i++) {
			const char *name = relocation_target(image, &header, &rela);

			if (name)
				map_set(slots, rela.r_offset, 0, (void *)name);
		}
	}
}

static void add_x86_stubs(struct image *image, const struct map *slots, const char *section)
{
	GElf_Shdr header;
	const u8 *code = image_section(image, section, &header);
	u64 size;

	if (!code)
		return;
	/* Stubs that are never bound lazily are half the size, unless they have an endbr64. */
	size = header.sh_entsize == X86_STUB_SIZE / 2 ? X86_STUB_SIZE / 2 : X86_STUB_SIZE;
	for (u64 start = 0; start + size <= header.sh_size; start += size) {
		u64 jump = start, slot;

		if (!memcmp(code + jump, X86_ENDBR64, strlen(X86_ENDBR64)))
			jump += strlen(X86_ENDBR64);
		jump += code[jump] == X86_BND;
		if (jump + X86_JMP_SIZE > start + size ||
		    memcmp(code + jump, X86_JMP_RIP, strlen(X86_JMP_RIP)))
			continue;
		slot = header.sh_addr + jump + X86_JMP_SIZE +
		       (int32_t)image_word(image, code + jump + strlen(X86_JMP_RIP), 0);
		add_stub(image, header.sh_addr + start, size, map_get(slots, slot, 0));
	}
}

/* A stub loads x17 from its slot, and ends by jumping there. Branch protection adds to it. */
static void add_arm64_stubs(struct image *image, const struct map *slots, const char *section)
{
	GElf_Shdr header;
	const u8 *code = image_section(image, section, &header);

	for (u64 at = 0; code && at + 8 <= header.sh_size; at += 4) {
		u32 adrp = image_word(image, code + at, 0), ldr = image_word(image, code + at, 1);
		int64_t pages = ((int32_t)(adrp << 8) >> 13) * 4 + (int)(adrp >> 29 & 3);
		u64 slot = ((header.sh_addr + at) & ~UINT64_C(0xfff)) + pages * 4096 +
			   (ldr >> 10 & 0xfff) * 8;
		u64 start = at, end = at + 8;

		if ((adrp & 0x9f00001f) != A64_ADRP_X16 || (ldr & 0xffc003ff) != A64_LDR_X17_X16)
			continue;
		if (at && image_word(image, code + at - 4, 0) == A64_BTI_C)
			start -= 4;
		while (end + 4 <= MIN(start + A64_MAX_STUB, header.sh_size) &&
		       image_word(image, code + end - 4, 0) != A64_BR_X17)
			end += 4;
		add_stub(image, header.sh_addr + start, end - start, map_get(slots, slot, 0));
	}
}

/* Only a program that is not position-independent has these. */
static void add_mips_plt(struct image *image, const struct map *slots)
{
	GElf_Shdr header;
	const void *code = image_section(image, ".plt", &header);

	for (u64 start = 0; code && start + MIPS_STUB_SIZE <= header.sh_size; start += 4) {
		u32 high = image_word(image, code + start, 0);
		u32 low = image_word(image, code + start, 1);
		u32 slot = (high << 16) + (int16_t)low;

		if (high >> 16 == MIPS_LUI_T7 &&
		    (low >> 16 == MIPS_LW_T9_T7 || low >> 16 == MIPS_LD_T9_T7))
			add_stub(image, header.sh_addr + start, MIPS_STUB_SIZE,
				 map_get(slots, slot, 0));
	}
}

/* Other code calls a stub only until the function is bound. Its undefined symbol points to it. */
static void add_mips_lazy_stubs(struct image *image)
{
	GElf_Shdr stubs, header;
	Elf_Scn *section = NULL;
	const char *name;
	GElf_Sym sym;

	if (!image_section(image, ".MIPS.stubs", &stubs))
		return;
	while ((section = elf_nextscn(image->elf, section)) && gelf_getshdr(section, &header)) {
		if (header.sh_type != SHT_DYNSYM)
			continue;
		for (size_t i = 1; (name = read_symbol(image->elf, section, i, &sym)); i++) {
			if (sym.st_shndx == SHN_UNDEF &&
			    sym.st_value - stubs.sh_addr < stubs.sh_size)
				add_stub(image, sym.st_value & ~UINT64_C(1), MIPS_STUB_SIZE, name);
		}
		return;
	}
}

static void read_stubs(struct image *image)
{
	struct map slots = {};

	read_slots(image, &slots);
	if (image->header.e_machine == EM_X86_64) {
		for (size_t i = 0; i < ARRAY_SIZE(stub_sections); i++)
			add_x86_stubs(image, &slots, stub_sections[i]);
	} else if (image->header.e_machine == EM_AARCH64) {
		for (size_t i = 0; i < ARRAY_SIZE(stub_sections); i++)
			add_arm64_stubs(image, &slots, stub_sections[i]);
	} else if (image->header.e_machine == EM_MIPS) {
		add_mips_plt(image, &slots);
		add_mips_lazy_stubs(image);
	}
	map_free(&slots);
	symtab_sort(&image->stubs);
}

static void find_stub_sections(struct image *image)
{
	GElf_Shdr header;

	for (size_t i = 0; i < ARRAY_SIZE(stub_sections); i++) {
		if (image_section(image, stub_sections[i], &header) && header.sh_size)
			symtab_add(&image->stub_sections, (struct symbol){
				.start = header.sh_addr, .end = header.sh_addr + header.sh_size,
			});
	}
	symtab_sort(&image->stub_sections);
}

const struct symbol *image_stub(struct image *image, u64 addr)
{
	/* A large library has many relocations, so they are read only if a stub is sampled. */
	if (!image->has_stub_sections)
		find_stub_sections(image);
	image->has_stub_sections = true;
	if (!symtab_find(&image->stub_sections, addr))
		return NULL;
	if (!image->has_stubs)
		read_stubs(image);
	image->has_stubs = true;
	return symtab_find(&image->stubs, addr);
}
