/* SPDX-License-Identifier: GPL-2.0 */
/* An ELF file and its debug file. An address here is one as the file was linked. */
#ifndef SYSPROF_TRACE_IMAGE_H
#define SYSPROF_TRACE_IMAGE_H

#include <elfutils/libdwfl.h>
#include <endian.h>

#include "resolve/object.h"

/* The kernel keeps no more bytes of a build ID. */
#define MAX_BUILD_ID	20

struct image {
	Dwfl_Callbacks	callbacks;
	Dwfl		*dwfl;
	Dwfl_Module	*module;
	Elf		*elf;
	GElf_Ehdr	header;
	GElf_Addr	bias;
	char		*path;
	char		build_id[2 * MAX_BUILD_ID + 1];
	u64		stext;
	bool		has_symbols;	/* the tables are filled when first needed */
	bool		has_bounds;
	bool		has_stub_sections;
	bool		has_stubs;
	struct symtab	symbols;
	struct symtab	bounds;		/* from the code */
	struct {
		const void	*table;	/* of .eh_frame_hdr */
		u64		base;
		size_t		nr;
	} frames;
	struct symtab	stub_sections;
	struct symtab	stubs;
	size_t		stub_name_bytes;
};

/* Takes over @fd. @debug_path is libdwfl's, and must last. NULL if it is no ELF file. */
struct image *image_open(int fd, const char *path, char **debug_path);
void image_close(struct image *image);

/* Could this kernel run the file? */
bool image_suits(const struct image *image, const struct machine *machine);

/* Would loading the file make this mapping, or a module's code of this size? */
bool image_has_layout(const struct image *image, const struct object_key *key);

/* Would loading the file make this mapping, of something other than code? */
bool image_has_data(const struct image *image, const struct object_key *key);

/* Turns an offset in a file or module into an address. Returns false if it is not in the code. */
bool image_address(const struct image *image, const struct object_key *key, u64 offset, u64 *addr);

/* The @size bytes that are loaded at @addr, or NULL. */
const void *image_bytes(const struct image *image, u64 addr, size_t size);

/* The named section's contents, or NULL if the file has none. Sets @header. */
const void *image_section(const struct image *image, const char *name, GElf_Shdr *header);

/* The 32-bit word with this index, in the file's byte order. */
static inline u32 image_word(const struct image *image, const void *bytes, size_t index)
{
	u32 word;

	memcpy(&word, bytes + index * sizeof(word), sizeof(word));
	return image->header.e_ident[EI_DATA] == ELFDATA2MSB ? be32toh(word) : le32toh(word);
}

/* Compares build IDs in hexadecimal. The kernel pads its own and its modules' with zeros. */
static inline bool same_build_id(const char *traced, const char *file)
{
	size_t len = strlen(file);

	return len && starts_with(traced, file) && !traced[len + strspn(traced + len, "0")];
}

/* Writes @len bytes as lower-case hexadecimal, and a null. */
void format_hex(char *to, const u8 *bytes, size_t len);

#endif /* SYSPROF_TRACE_IMAGE_H */
