// SPDX-License-Identifier: GPL-2.0
/* ELF files: their layout and symbols. libdwfl finds and checks their debug files. */
#include <stdlib.h>
#include <unistd.h>

#include "resolve/image.h"

#define MIN_PAGE	4096
#define MAX_PAGE	65536

void format_hex(char *to, const u8 *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++)
		to += sprintf(to, "%02x", bytes[i]);
	*to = '\0';
}

struct image *image_open(int fd, const char *path, char **debug_path)
{
	struct image *image = xcalloc(1, sizeof(*image));
	const u8 *id;
	GElf_Addr at;
	int len;

	image->callbacks = (Dwfl_Callbacks) {
		.find_debuginfo		= dwfl_standard_find_debuginfo,
		.section_address	= dwfl_offline_section_address,
		.debuginfo_path		= debug_path,
	};
	image->path = xstrdup(path);
	image->dwfl = dwfl_begin(&image->callbacks);
	image->module = dwfl_report_elf(image->dwfl, path, path, fd, 0, true);
	if (!image->module)
		close(fd);
	else if (!dwfl_report_end(image->dwfl, NULL, NULL))
		image->elf = dwfl_module_getelf(image->module, &image->bias);
	if (!image->elf || !gelf_getehdr(image->elf, &image->header)) {
		image_close(image);
		return NULL;
	}

	len = dwfl_module_build_id(image->module, &id, &at);
	if (len > 0)
		format_hex(image->build_id, id, MIN(len, MAX_BUILD_ID));
	return image;
}

void image_close(struct image *image)
{
	if (!image)
		return;
	dwfl_end(image->dwfl);
	symtab_free(&image->symbols);
	symtab_free(&image->bounds);
	free(image->path);
	free(image);
}

bool image_suits(const struct image *image, const struct machine *machine)
{
	const GElf_Ehdr *header = &image->header;

	if (!*machine->arch)
		return true;
	if ((header->e_ident[EI_DATA] == ELFDATA2MSB) != machine->big_endian ||
	    (header->e_ident[EI_CLASS] == ELFCLASS64 && machine->word == 4))
		return false;
	if (machine_is_mips(machine))
		return header->e_machine == EM_MIPS;
	return header->e_machine == EM_X86_64 || header->e_machine == EM_386;
}

static bool next_segment(const struct image *image, size_t *index, GElf_Phdr *segment)
{
	while (gelf_getphdr(image->elf, (*index)++, segment)) {
		if (segment->p_type == PT_LOAD)
			return true;
	}
	return false;
}

/* The segment that the mapping is the whole of, in whichever size of page. */
static bool mapped_segment(const struct image *image, const struct object_key *key,
			   GElf_Phdr *segment, u64 *page)
{
	for (size_t i = 0; next_segment(image, &i, segment);) {
		if (!(segment->p_flags & PF_X))
			continue;
		for (*page = MIN_PAGE; *page <= MAX_PAGE; *page *= 2) {
			u64 lead = segment->p_vaddr % *page;

			/* A debug file keeps a segment's address and size, but not its offset. */
			if (key->size == roundup(lead + segment->p_memsz, *page) &&
			    (*image->build_id || key->start == segment->p_offset - lead))
				return true;
		}
	}
	return false;
}

/*
 * Lays out a module's code as the kernel does, which is in the order of its
 * sections. Returns its size; or, if @offset lies in a section, sets @addr.
 */
static u64 lay_out_module(const struct image *image, bool init, u64 offset, u64 *addr)
{
	const GElf_Xword code = SHF_ALLOC | SHF_EXECINSTR;
	Elf_Scn *section = NULL;
	size_t names;
	GElf_Shdr shdr;
	u64 size = 0;

	if (elf_getshdrstrndx(image->elf, &names))
		return 0;
	while ((section = elf_nextscn(image->elf, section)) && gelf_getshdr(section, &shdr)) {
		const char *name = elf_strptr(image->elf, names, shdr.sh_name);

		if ((shdr.sh_flags & code) != code || !name || starts_with(name, ".init") != init)
			continue;
		size = roundup(size, shdr.sh_addralign ?: 1);
		if (offset - size < shdr.sh_size)
			*addr = shdr.sh_addr + offset - size;
		size += shdr.sh_size;
	}
	return size;
}

bool image_has_layout(const struct image *image, const struct object_key *key)
{
	GElf_Phdr segment;
	u64 page, addr, size;

	if (key->type == OBJECT_FILE)
		return mapped_segment(image, key, &segment, &page);
	size = lay_out_module(image, key->type == OBJECT_MODULE_INIT, UINT64_MAX, &addr);
	for (page = MIN_PAGE; page <= MAX_PAGE; page *= 2) {
		if (roundup(size, page) == key->size)
			return true;
	}
	return false;
}

bool image_address(const struct image *image, const struct object_key *key, u64 offset, u64 *addr)
{
	bool found = false;
	GElf_Phdr segment;
	u64 page;

	if (image->header.e_type == ET_REL) {
		*addr = UINT64_MAX;
		lay_out_module(image, key->type == OBJECT_MODULE_INIT, offset, addr);
		return *addr != UINT64_MAX;
	}
	if (key->type == OBJECT_FILE && mapped_segment(image, key, &segment, &page)) {
		*addr = segment.p_vaddr / page * page + offset - key->start;
		return true;
	}
	for (size_t i = 0; next_segment(image, &i, &segment);) {
		if (offset - segment.p_offset < segment.p_filesz &&
		    (!found || segment.p_flags & PF_X)) {
			*addr = segment.p_vaddr + offset - segment.p_offset;
			found = true;
		}
	}
	return found;
}

const void *image_bytes(const struct image *image, u64 addr, size_t size)
{
	size_t file_size;
	const char *file = elf_rawfile(image->elf, &file_size);
	GElf_Phdr segment;

	for (size_t i = 0; file && next_segment(image, &i, &segment);) {
		u64 skip = addr - segment.p_vaddr;

		if (skip < segment.p_filesz && size <= segment.p_filesz - skip &&
		    segment.p_offset <= file_size && segment.p_filesz <= file_size - segment.p_offset)
			return file + segment.p_offset + skip;
	}
	return NULL;
}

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

static void add_symbol(struct image *image, int index, struct symtab *labels)
{
	struct symbol symbol = {};
	GElf_Word section;
	Dwarf_Addr bias;
	const char *name;
	GElf_Sym sym;
	u64 end;
	Elf *elf;
	int type;

	name = dwfl_module_getsym_info(image->module, index, &sym, &symbol.start, &section, &elf,
				       &bias);
	if (!name || !*name || *name == '$' || starts_with(name, ".L") || section == SHN_UNDEF)
		return;
	symbol.start -= image->bias;
	if (!strcmp(name, "_stext"))
		image->stext = symbol.start;
	type = GELF_ST_TYPE(sym.st_info);
	if (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE)
		return;
	end = code_end(elf, section, &sym);
	/* Bit 0 marks MIPS16e and microMIPS. */
	if (image->header.e_machine == EM_MIPS)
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
	Elf *from = NULL;
	GElf_Addr addr;
	GElf_Sym sym;
	int nr;

	if (image->has_symbols)
		return &image->symbols;
	image->has_symbols = true;
	nr = dwfl_module_getsymtab(image->module);
	for (int i = 1; i < nr; i++)
		add_symbol(image, i, &labels);
	symtab_sort(&image->symbols);
	if (nr > 1 && dwfl_module_getsym_info(image->module, 1, &sym, &addr, NULL, &from, NULL) &&
	    has_symtab(from))
		add_labels(image, &labels);
	symtab_free(&labels);
	return &image->symbols;
}
