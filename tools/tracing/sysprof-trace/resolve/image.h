/* SPDX-License-Identifier: GPL-2.0 */
/* An ELF file and its debug file. An address here is one as the file was linked. */
#ifndef SYSPROF_TRACE_IMAGE_H
#define SYSPROF_TRACE_IMAGE_H

#include <elfutils/libdwfl.h>

#include "resolve/object.h"

/* The kernel keeps no more bytes of a build ID. */
#define MAX_BUILD_ID	20
#define MAX_INLINED	32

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
	bool		has_symbols;	/* these two are filled when first needed */
	bool		has_bounds;
	struct symtab	symbols;
	struct symtab	bounds;
};

/* One function of those that share an address, and the line that it has reached. */
struct place {
	const char	*name;
	const char	*source;
	u32		line;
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

const struct symtab *image_symbols(struct image *image);

/* Where the function around @addr begins, for code with no symbol. See bounds.c. */
bool image_function_start(struct image *image, u64 addr, u64 *start);

/**
 * image_places - look an address up in the debug information; see lines.c
 * @image: the file
 * @addr: the address
 * @places: room for %MAX_INLINED; the innermost is first. The last is the
 *	function that has a symbol, and is not given a name.
 *
 * Return: How many there are, at least 1.
 */
unsigned int image_places(struct image *image, u64 addr, struct place *places);

/* Compares build IDs in hexadecimal. The kernel pads its own and its modules' with zeros. */
static inline bool same_build_id(const char *traced, const char *file)
{
	size_t len = strlen(file);

	return len && starts_with(traced, file) && !traced[len + strspn(traced + len, "0")];
}

/* Writes @len bytes as lower-case hexadecimal, and a null. */
void format_hex(char *to, const u8 *bytes, size_t len);

#endif /* SYSPROF_TRACE_IMAGE_H */
