// SPDX-License-Identifier: GPL-2.0
/*
 * In a stripped file, a function's cold part looks like a function of its own. It is told
 * by the jumps into its middle, which no call or tail call makes.
 */
#include "resolve/bounds.h"
#include "resolve/parts.h"

/* x86's code is searched by the byte, so a few apparent jumps mean nothing. */
#define MIN_JUMPS	8

u64 image_export(const struct image *image, const char *name)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	GElf_Sym sym;

	while ((section = elf_nextscn(image->elf, section)) && gelf_getshdr(section, &header)) {
		Elf_Data *data = header.sh_type == SHT_DYNSYM ? elf_getdata(section, NULL) : NULL;

		for (int i = 1; data && gelf_getsym(data, i, &sym); i++) {
			const char *found = elf_strptr(image->elf, header.sh_link, sym.st_name);

			if (sym.st_shndx != SHN_UNDEF && found && !strcmp(found, name))
				return sym.st_value;
		}
	}
	return 0;
}

/* Where a long jump at @code leads, counted from there; or 0. Five more bytes follow. */
static s64 jump_distance(const struct image *image, const u8 *code)
{
	u32 word = image_word(image, code, 0);

	if (image->header.e_machine == EM_AARCH64)
		return word >> 26 == 5 ? (int32_t)(word << 6) >> 4 : 0;
	if (code[0] == 0xe9)
		return 5 + (s64)(int32_t)image_word(image, code + 1, 0);
	if (code[0] == 0x0f && code[1] >> 4 == 8)
		return 6 + (s64)(int32_t)image_word(image, code + 2, 0);
	return 0;
}

size_t image_function_parts(struct image *image, u64 addr, struct symbol *parts, size_t room)
{
	struct symbol function, other;
	size_t size = image_function(image, addr, &function) ? function.end - function.start : 0;
	const u8 *code = size ? image_bytes(image, function.start, size) : NULL;
	size_t step = image->header.e_machine == EM_AARCH64 ? 4 : 1, nr = 0;
	struct map jumps = {};

	if (code)
		parts[nr++] = function;
	for (size_t at = 0; code && at + 6 <= size && nr < room; at += step) {
		u64 target = at + jump_distance(image, code + at);
		uintptr_t count;

		if (target < size || !image_function(image, function.start + target, &other) ||
		    other.start == function.start + target)
			continue;
		count = (uintptr_t)map_get(&jumps, other.start, 0) + 1;
		map_set(&jumps, other.start, 0, (void *)count);
		if (count == MIN_JUMPS)
			parts[nr++] = other;
	}
	map_free(&jumps);
	return nr;
}
