// SPDX-License-Identifier: GPL-2.0
/* An ELF file's segments, sections and notes. */
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/sysprof_elf.h>

/* Well above what linkers make, and low enough to keep the work small. */
#define MAX_SEGMENTS	128
#define MAX_SECTIONS	256
#define MAX_NOTES	16

#define MAX_NAME_SIZE	16
#define NOTE_ALIGN	4
#define NOTE_BUILD_ID	3

union program_header {
	Elf32_Phdr h32;
	Elf64_Phdr h64;
};

union section_header {
	Elf32_Shdr h32;
	Elf64_Shdr h64;
};

#define FIELD(elf, hdr, name)	((elf)->wide ? (hdr).h64.name : (hdr).h32.name)
#define SIZE(elf, hdr)		((elf)->wide ? sizeof((hdr).h64) : sizeof((hdr).h32))
#define HEADER(elf, name)	FIELD(elf, (elf)->header, name)

static bool read_at(struct sysprof_elf *elf, u64 offset, void *buf, size_t len)
{
	struct sysprof_code *code = elf->code;

	if (code->read_file)
		return !code->read_file(code, offset, buf, len);
	return code->image && !code->read(code, code->image + offset, buf, len);
}

/* Reads entry @index of the @count that lie at @table, and some of the next ones with it. */
static bool read_entry(struct sysprof_elf *elf, u64 table, unsigned int index, unsigned int count,
		       void *entry, size_t size)
{
	u64 offset = table + index * size;

	if (index >= count)
		return false;
	if (elf->filled < size || offset - elf->window > elf->filled - size) {
		elf->window = offset;
		elf->filled = min_t(size_t, sizeof(elf->buf), (count - index) * size);
		if (!read_at(elf, offset, elf->buf, elf->filled)) {
			elf->filled = 0;
			return false;
		}
	}
	memcpy(entry, elf->buf + (offset - elf->window), size);
	return true;
}

/**
 * sysprof_elf_open - read a file's ELF header
 * @elf: to set up; it holds nothing that must be released
 * @code: the file
 *
 * Return: False if this is no ELF file, or cannot be read.
 */
bool sysprof_elf_open(struct sysprof_elf *elf, struct sysprof_code *code)
{
	const unsigned char *ident = elf->header.h32.e_ident;

	elf->code = code;
	elf->window = 0;
	elf->filled = 0;
	if (!read_at(elf, 0, &elf->header, sizeof(elf->header)) || memcmp(ident, ELFMAG, SELFMAG))
		return false;
	elf->wide = ident[EI_CLASS] == ELFCLASS64;
	return true;
}

/**
 * sysprof_elf_segment - read a program header
 * @elf: the file
 * @index: which, from 0 on
 * @segment: the result
 *
 * Return: False after the last one, and if it cannot be read.
 */
bool sysprof_elf_segment(struct sysprof_elf *elf, unsigned int index,
			 struct sysprof_elf_segment *segment)
{
	union program_header ph;

	if (HEADER(elf, e_phnum) > MAX_SEGMENTS || HEADER(elf, e_phentsize) != SIZE(elf, ph) ||
	    !read_entry(elf, HEADER(elf, e_phoff), index, HEADER(elf, e_phnum), &ph, SIZE(elf, ph)))
		return false;

	*segment = (struct sysprof_elf_segment) {
		.type	= FIELD(elf, ph, p_type),
		.flags	= FIELD(elf, ph, p_flags),
		.offset	= FIELD(elf, ph, p_offset),
		.addr	= FIELD(elf, ph, p_vaddr),
		.size	= FIELD(elf, ph, p_filesz),
	};
	return true;
}

static bool read_section(struct sysprof_elf *elf, unsigned int index, union section_header *sh)
{
	return read_entry(elf, HEADER(elf, e_shoff), index, HEADER(elf, e_shnum), sh,
			  SIZE(elf, *sh));
}

/**
 * sysprof_elf_section - find a section that is loaded, and holds no code
 * @elf: the file
 * @name: the section's name
 * @addr: set to the address that it was linked for
 * @size: set to its size
 *
 * Return: False if there is none. Section headers are not loaded, so this takes
 * the file itself.
 */
bool sysprof_elf_section(struct sysprof_elf *elf, const char *name, u64 *addr, u64 *size)
{
	size_t len = strlen(name) + 1;
	char found[MAX_NAME_SIZE];
	union section_header sh;
	unsigned int i;
	u64 names;

	if (!elf->code->read_file || len > sizeof(found) ||
	    HEADER(elf, e_shentsize) != SIZE(elf, sh) ||
	    !read_section(elf, HEADER(elf, e_shstrndx), &sh))
		return false;
	names = FIELD(elf, sh, sh_offset);

	for (i = 1; i < MAX_SECTIONS && read_section(elf, i, &sh); i++) {
		if ((FIELD(elf, sh, sh_flags) & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC &&
		    read_at(elf, names + FIELD(elf, sh, sh_name), found, len) &&
		    !memcmp(found, name, len)) {
			*addr = FIELD(elf, sh, sh_addr);
			*size = FIELD(elf, sh, sh_size);
			return true;
		}
	}
	return false;
}

static u32 search_notes(struct sysprof_elf *elf, const struct sysprof_elf_segment *segment,
			const char *owner, u32 type, u64 *offset)
{
	u64 at = segment->offset, end = at + segment->size;
	struct {
		Elf32_Nhdr	head;
		char		owner[NOTE_ALIGN];
	} note;
	unsigned int i;

	for (i = 0; i < MAX_NOTES && at < end && read_at(elf, at, &note, sizeof(note)); i++) {
		*offset = at + sizeof(note.head) + ALIGN((u64)note.head.n_namesz, NOTE_ALIGN);
		if (note.head.n_type == type && *offset == at + sizeof(note) &&
		    !strncmp(note.owner, owner, sizeof(note.owner)))
			return note.head.n_descsz;
		at = *offset + ALIGN((u64)note.head.n_descsz, NOTE_ALIGN);
	}
	return 0;
}

/**
 * sysprof_elf_note - find a note
 * @elf: the file
 * @owner: who defines it; at most three characters
 * @type: its type
 * @offset: set to where the file has its contents
 *
 * Return: Their size, or 0 if there is no such note.
 */
u32 sysprof_elf_note(struct sysprof_elf *elf, const char *owner, u32 type, u64 *offset)
{
	struct sysprof_elf_segment segment;
	unsigned int i;
	u32 size = 0;

	for (i = 0; !size && sysprof_elf_segment(elf, i, &segment); i++) {
		if (segment.type == PT_NOTE)
			size = search_notes(elf, &segment, owner, type, offset);
	}
	return size;
}

/**
 * sysprof_elf_build_id - read a file's build ID
 * @code: the file
 * @id: the result
 * @size: the room in @id
 *
 * lib/buildid.c either waits for the file system without limit or takes a page
 * that is not cached for a missing note, and a walk can do neither.
 *
 * Return: Its length; 0 if there is none, or if it is too long.
 */
u8 sysprof_elf_build_id(struct sysprof_code *code, u8 *id, size_t size)
{
	struct sysprof_elf elf;
	u64 offset;
	u32 len;

	if (!sysprof_elf_open(&elf, code))
		return 0;
	len = sysprof_elf_note(&elf, "GNU", NOTE_BUILD_ID, &offset);
	return len && len <= size && len <= U8_MAX && read_at(&elf, offset, id, len) ? len : 0;
}
