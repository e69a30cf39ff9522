// SPDX-License-Identifier: GPL-2.0
/*
 * Finds a mapped file's build ID. lib/buildid.c either waits for the file system
 * or takes a page that is not cached for a missing note, and a walk can do neither.
 */
#include <linux/elf.h>

#include "space.h"

/* Well above what linkers make, and low enough to keep the work small. */
#define MAX_SEGMENTS	128
#define MAX_NOTES	16

#define NOTE_OWNER	"GNU"
#define NOTE_BUILD_ID	3

union elf_header {
	Elf32_Ehdr h32;
	Elf64_Ehdr h64;
};

union elf_segment {
	Elf32_Phdr h32;
	Elf64_Phdr h64;
};

#define FIELD(wide, header, name)	((wide) ? (header).h64.name : (header).h32.name)

static u8 search_notes(struct sysprof_access *access, struct file *file, u64 offset, u64 size,
		       u8 *id)
{
	u64 end = offset + size;
	struct {
		Elf32_Nhdr	head;
		char		owner[sizeof(NOTE_OWNER)];
	} note;
	unsigned int i;

	for (i = 0; i < MAX_NOTES && offset < end; i++) {
		if (sysprof_read_file(access, file, offset, &note, sizeof(note)))
			return 0;
		if (note.head.n_type == NOTE_BUILD_ID && note.head.n_namesz == sizeof(note.owner) &&
		    !memcmp(note.owner, NOTE_OWNER, sizeof(note.owner)) &&
		    note.head.n_descsz <= BUILD_ID_SIZE_MAX)
			return sysprof_read_file(access, file, offset + sizeof(note), id,
						 note.head.n_descsz) ? 0 : note.head.n_descsz;
		offset += sizeof(note.head) + ALIGN((u64)note.head.n_namesz, 4) +
			  ALIGN((u64)note.head.n_descsz, 4);
	}
	return 0;
}

/**
 * sysprof_read_build_id - read an ELF file's build ID
 * @access: the walk's
 * @file: the file
 * @id: room for %BUILD_ID_SIZE_MAX bytes
 *
 * Context: Process. May sleep.
 * Return: Its length, or 0 if there is none.
 */
u8 sysprof_read_build_id(struct sysprof_access *access, struct file *file, u8 *id)
{
	union elf_segment segment;
	union elf_header header;
	unsigned int i, nr;
	size_t size;
	u8 len = 0;
	bool wide;

	if (sysprof_read_file(access, file, 0, &header, sizeof(header)) ||
	    memcmp(header.h32.e_ident, ELFMAG, SELFMAG))
		return 0;
	wide = header.h32.e_ident[EI_CLASS] == ELFCLASS64;
	size = wide ? sizeof(segment.h64) : sizeof(segment.h32);
	nr = min_t(unsigned int, FIELD(wide, header, e_phnum), MAX_SEGMENTS);

	for (i = 0; i < nr && !len; i++) {
		if (sysprof_read_file(access, file, FIELD(wide, header, e_phoff) + i * size,
				      &segment, size))
			return 0;
		if (FIELD(wide, segment, p_type) == PT_NOTE)
			len = search_notes(access, file, FIELD(wide, segment, p_offset),
					   FIELD(wide, segment, p_filesz), id);
	}
	return len;
}
