// SPDX-License-Identifier: GPL-2.0
/* ELF files and their layout. libdwfl finds and checks their debug files. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "resolve/image.h"

#define MIN_PAGE	4096
#define MAX_PAGE	65536

void format_hex(char *to, const u8 *bytes, size_t len)
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < len; i++) {
		*to++ = digits[bytes[i] >> 4];
		*to++ = digits[bytes[i] & 15];
	}
	*to = '\0';
}

static bool is_copy(int fd, const char *path)
{
	struct stat opened, named;

	return !fstat(fd, &opened) && !stat(path, &named) &&
	       (opened.st_dev != named.st_dev || opened.st_ino != named.st_ino);
}

/* With no link to follow, libdw would take the original at @path for the copy's debug file. */
static int find_debuginfo_of_copy(Dwfl_Module *module, void **data, const char *name,
				  Dwarf_Addr base, const char *path, const char *link,
				  GElf_Word crc, char **found)
{
	return dwfl_standard_find_debuginfo(module, data, name, base, link ? path : NULL, link, crc,
					    found);
}

struct image *image_open(int fd, const char *path, char **debug_path)
{
	struct image *image = xcalloc(1, sizeof(*image));
	const u8 *id;
	GElf_Addr at;
	int len;

	image->callbacks = (Dwfl_Callbacks) {
		.find_debuginfo		= is_copy(fd, path) ? find_debuginfo_of_copy :
							      dwfl_standard_find_debuginfo,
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
	symtab_free(&image->stub_sections);
	symtab_free(&image->stubs);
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
	if (machine_is_arm64(machine))
		return header->e_machine == EM_AARCH64 || header->e_machine == EM_ARM;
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
		/* A debug file keeps a segment's address and size, but not its offset. */
		bool is_emptied = *image->build_id && segment->p_filesz < segment->p_memsz;

		if (!(segment->p_flags & PF_X))
			continue;
		for (*page = MIN_PAGE; *page <= MAX_PAGE; *page *= 2) {
			u64 lead = segment->p_vaddr % *page;

			if (key->size == roundup(lead + segment->p_memsz, *page) &&
			    (is_emptied || key->start == segment->p_offset - lead))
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

bool image_has_data(const struct image *image, const struct object_key *key)
{
	const u64 start = key->start, end = start + key->size;
	GElf_Phdr segment;

	for (size_t i = 0; next_segment(image, &i, &segment);) {
		if (segment.p_flags & PF_X)
			continue;
		for (u64 page = MIN_PAGE; page <= MAX_PAGE && !((start | end) % page); page *= 2) {
			u64 first = segment.p_offset / page * page;
			u64 last = roundup(segment.p_offset + segment.p_filesz, page);

			/* RELRO cuts a segment in two. */
			if ((start == first && end <= last) || (start > first && end == last))
				return true;
		}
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
		    segment.p_offset <= file_size &&
		    segment.p_filesz <= file_size - segment.p_offset)
			return file + segment.p_offset + skip;
	}
	return NULL;
}

const void *image_section(const struct image *image, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(image->elf, &names))
		return NULL;
	while ((section = elf_nextscn(image->elf, section)) && gelf_getshdr(section, header)) {
		const char *found = elf_strptr(image->elf, names, header->sh_name);

		if (found && !strcmp(found, name) && header->sh_type != SHT_NOBITS)
			return image_bytes(image, header->sh_addr, header->sh_size);
	}
	return NULL;
}
