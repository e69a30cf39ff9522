// SPDX-License-Identifier: GPL-2.0
/* The symbols of an ELF file that name code. */
#include "resolve/go.h"
#include "resolve/symbols.h"

/* Of aliases, prefer a function with a size, then the name that programs call it by. */
static u64 rank_of(const GElf_Sym *sym, const char *name)
{
	return (u64)!sym->st_size << 40 | (u64)(GELF_ST_TYPE(sym->st_info) == STT_NOTYPE) << 39 |
	       (u64)(GELF_ST_BIND(sym->st_info) == STB_LOCAL) << 38 |
	       (u64)MIN(strspn(name, "_"), 3) << 32 |
	       (u64)(GELF_ST_BIND(sym->st_info) == STB_WEAK) << 31 | strlen(name);
}

/* The end of the section that a symbol is in, or 0 if that is known to hold no code. */
static u64 code_end(Elf *elf, GElf_Word index, const GElf_Sym *sym)
{
	GElf_Shdr shdr;

	if (!gelf_getshdr(elf_getscn(elf, index), &shdr))
		return sym->st_size && GELF_ST_TYPE(sym->st_info) != STT_NOTYPE ? UINT64_MAX : 0;
	return shdr.sh_flags & SHF_EXECINSTR ? shdr.sh_addr + shdr.sh_size : 0;
}

/* As libdwfl gives it. */
struct elf_symbol {
	const char	*name;
	Elf		*elf;
	GElf_Sym	sym;
	GElf_Addr	addr;
	GElf_Word	section;
};

static u64 dynamic_strings_size(Elf *elf)
{
	Elf_Data *data = NULL;
	GElf_Phdr segment;
	GElf_Dyn entry;
	u64 size = 0;

	for (size_t i = 0; !data && gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_DYNAMIC)
			data = elf_getdata_rawchunk(elf, segment.p_offset, segment.p_filesz,
						    ELF_T_DYN);
	}
	for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
		size = entry.d_tag == DT_STRSZ ? entry.d_un.d_val : size;
	return size;
}

/* libdwfl checks that a name begins in its table, but not that it ends there. */
static bool table_ends(const struct elf_symbol *found)
{
	const char *table = found->name - found->sym.st_name;
	Elf_Scn *section = NULL;
	GElf_Shdr shdr;
	u64 size;

	while ((section = elf_nextscn(found->elf, section))) {
		Elf_Data *data = NULL;

		if (gelf_getshdr(section, &shdr) && shdr.sh_type == SHT_STRTAB)
			data = elf_getdata(section, NULL);
		if (data && data->d_buf == table && data->d_size)
			return !table[data->d_size - 1];
	}
	size = dynamic_strings_size(found->elf);
	return size && !table[size - 1];
}

static void add_symbol(struct image *image, const struct elf_symbol *found, struct symtab *labels)
{
	struct symbol symbol = { .start = found->addr };
	const char *name = found->name;
	GElf_Sym sym = found->sym;
	u64 end;
	int type;

	if (!*name || *name == '$' || starts_with(name, ".L") || found->section == SHN_UNDEF)
		return;
	symbol.start -= image->bias;
	if (!strcmp(name, "_stext"))
		image->stext = symbol.start;
	if (!strcmp(name, "_etext"))
		image->symbols.etext = symbol.start;
	type = GELF_ST_TYPE(sym.st_info);
	if (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE)
		return;
	end = code_end(found->elf, found->section, &sym);
	/* Bit 0 marks MIPS16e, microMIPS and Thumb. */
	if (image->header.e_machine == EM_MIPS || image->header.e_machine == EM_ARM)
		symbol.start &= ~UINT64_C(1);
	if (symbol.start >= end)
		return;

	/* Without its version. */
	symbol.name = strndupa(name, MIN(strcspn(name + 1, "@") + 1, PATH_MAX * 4));
	symbol.rank = rank_of(&sym, symbol.name);
	if (sym.st_size) {
		symbol.end = symbol.start + sym.st_size;
		symtab_add(&image->symbols, symbol);
	} else if (type != STT_NOTYPE || !strstr(name, "_text_")) {
		/* Assembly has labels, but the kernel's marks of its sections are not code. */
		symbol.end = end;
		symtab_add(labels, symbol);
	}
}

static bool has_symtab(Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr shdr;

	while (elf && (section = elf_nextscn(elf, section))) {
		if (gelf_getshdr(section, &shdr) && shdr.sh_type == SHT_SYMTAB)
			return true;
	}
	return false;
}

/* A symbol with no size runs to the next, but only in a table that has them all. */
static void add_labels(struct image *image, struct symtab *labels)
{
	struct symtab *symbols = &image->symbols;
	size_t sized = symbols->nr, next = 0;

	symtab_sort(labels);
	for (size_t i = 0; i < labels->nr; i++) {
		struct symbol label = labels->symbols[i];

		while (next < sized && symbols->symbols[next].start <= label.start)
			next++;
		if (next && label.start < symbols->symbols[next - 1].end)
			continue;
		if (next < sized)
			label.end = MIN(label.end, symbols->symbols[next].start);
		if (i + 1 < labels->nr)
			label.end = MIN(label.end, labels->symbols[i + 1].start);
		symtab_add(symbols, label);
	}
	symtab_sort(symbols);
}

const struct symtab *image_symbols(struct image *image)
{
	struct symtab labels = {};
	Elf *first = NULL, *checked = NULL;
	int nr;

	if (image->has_symbols)
		return &image->symbols;
	image->has_symbols = true;
	nr = dwfl_module_getsymtab(image->module);
	for (int i = 1; i < nr; i++) {
		struct elf_symbol found;

		found.name = dwfl_module_getsym_info(image->module, i, &found.sym, &found.addr,
						     &found.section, &found.elf, NULL);
		if (!found.name)
			continue;
		if (found.elf != checked && !table_ends(&found)) {
			warning("%s has a damaged table of names", image->path);
			break;
		}
		checked = found.elf;
		first = first ?: found.elf;
		add_symbol(image, &found, &labels);
	}
	if (!has_symtab(first))
		go_add_symbols(image);
	symtab_sort(&image->symbols);
	if (has_symtab(first))
		add_labels(image, &labels);
	symtab_free(&labels);
	return &image->symbols;
}
