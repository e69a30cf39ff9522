// SPDX-License-Identifier: GPL-2.0
/*
 * Go's runtime needs its table of functions, the pclntab, so stripping leaves it in place.
 * Its section does not always keep its name, or a header, so it is found by its own header.
 */
#include "resolve/go.h"

#define MAGIC_GO_1_18	0xfffffff0
#define MAGIC_GO_1_20	0xfffffff1
#define BUILD_INFO	"\xff Go buildinf:"
#define MAX_NAME	8192
/* Headers and pointers to try, so that a file full of false ones takes bounded time. */
#define MAX_TRIES	16
/* Likewise, since segments and sections can overlap. */
#define MAX_SEGMENTS	32
#define MAX_RELOCATION_SECTIONS	8

/* The header has the magic, two zeros, the sizes of an instruction and a word, and then words. */
#define HEADER_WORD_SIZE	7
#define HEADER_WORDS		8
enum {
	NR_FUNCTIONS, NR_FILES, TEXT_START, NAMES_OFFSET, UNITS_OFFSET, FILES_OFFSET,
	PC_TABLES_OFFSET, FUNCTIONS_OFFSET, NR_HEADER_WORDS
};

/* Words of the runtime's moduledata. */
enum { MODULE_HEADER, MODULE_NAMES, MODULE_TEXT = 22, NR_MODULE_WORDS };

/* The table at @addr, with the @size bytes that follow it in its segment. */
struct pclntab {
	struct image	*image;
	const u8	*bytes;
	u64		addr;
	u64		size;
	u64		header[NR_HEADER_WORDS];
};

static size_t word_size(const struct image *image)
{
	return image->header.e_ident[EI_CLASS] == ELFCLASS64 ? sizeof(u64) : sizeof(u32);
}

static u64 read_word(const struct image *image, const void *bytes, size_t index)
{
	bool big_endian = image->header.e_ident[EI_DATA] == ELFDATA2MSB;

	if (word_size(image) == sizeof(u32))
		return image_word(image, bytes, index);
	return (u64)image_word(image, bytes, 2 * index + !big_endian) << 32 |
	       image_word(image, bytes, 2 * index + big_endian);
}

/* The contents of the next segment that is loaded, or NULL after the last. */
static const u8 *next_contents(const struct image *image, size_t *index, GElf_Phdr *segment)
{
	const u8 *bytes = NULL;

	while (!bytes && *index < MAX_SEGMENTS && gelf_getphdr(image->elf, (*index)++, segment)) {
		if (segment->p_type == PT_LOAD)
			bytes = image_bytes(image, segment->p_vaddr, segment->p_filesz);
	}
	return bytes;
}

static bool is_go_program(const struct image *image)
{
	GElf_Phdr segment;
	GElf_Shdr section;
	const u8 *bytes;

	if (elf_nextscn(image->elf, NULL))
		return image_section(image, ".go.buildinfo", &section);
	for (size_t i = 0; (bytes = next_contents(image, &i, &segment));) {
		if (segment.p_flags & PF_W &&
		    memmem(bytes, segment.p_filesz, BUILD_INFO, strlen(BUILD_INFO)))
			return true;
	}
	return false;
}

static bool read_header(struct pclntab *table)
{
	const struct image *image = table->image;
	const u64 *header = table->header;
	u32 magic;

	if (table->size < HEADER_WORDS + NR_HEADER_WORDS * word_size(image))
		return false;
	magic = image_word(image, table->bytes, 0);
	if ((magic != MAGIC_GO_1_18 && magic != MAGIC_GO_1_20) || table->bytes[4] ||
	    table->bytes[5] || table->bytes[HEADER_WORD_SIZE] != word_size(image))
		return false;
	for (size_t i = 0; i < NR_HEADER_WORDS; i++)
		table->header[i] = read_word(image, table->bytes + HEADER_WORDS, i);
	/* Each function has two 32-bit words, and one more says where the last one ends. */
	return header[NAMES_OFFSET] < header[UNITS_OFFSET] &&
	       header[UNITS_OFFSET] < header[FUNCTIONS_OFFSET] &&
	       header[FUNCTIONS_OFFSET] < table->size && header[NR_FUNCTIONS] &&
	       header[NR_FUNCTIONS] < (table->size - header[FUNCTIONS_OFFSET]) / (2 * sizeof(u32));
}

/* Looks for a relocation by its place, or if that is 0 by its value. */
static bool find_relocation(const struct image *image, u64 place, u64 value, GElf_Rela *rela)
{
	Elf_Scn *section = NULL;
	unsigned int tries = 0;
	GElf_Shdr header;

	while ((section = elf_nextscn(image->elf, section)) && gelf_getshdr(section, &header)) {
		Elf_Data *data;

		if (header.sh_type != SHT_RELA || tries++ >= MAX_RELOCATION_SECTIONS)
			continue;
		data = elf_getdata(section, NULL);
		for (int i = 0; data && gelf_getrela(data, i, rela); i++) {
			if (place ? rela->r_offset == place : (u64)rela->r_addend == value)
				return true;
		}
	}
	return false;
}

/* Some linkers leave a pointer zero in the file, for the dynamic linker to fill in. */
static u64 read_pointer(const struct image *image, u64 addr)
{
	const void *bytes = image_bytes(image, addr, word_size(image));
	u64 value = bytes ? read_word(image, bytes, 0) : 0;
	GElf_Rela rela;

	return !value && find_relocation(image, addr, 0, &rela) ? (u64)rela.r_addend : value;
}

/* The start of Go's code, if the runtime's moduledata is at @addr; or 0. */
static u64 text_in_module(const struct pclntab *table, u64 addr)
{
	const struct image *image = table->image;

	if (read_pointer(image, addr + MODULE_NAMES * word_size(image)) !=
	    table->addr + table->header[NAMES_OFFSET])
		return 0;
	return read_pointer(image, addr + MODULE_TEXT * word_size(image));
}

/* Since Go 1.26 only the moduledata says where the code starts. It points to the table. */
static u64 find_text(const struct pclntab *table)
{
	const struct image *image = table->image;
	const size_t word = word_size(image);
	u64 text = read_pointer(image, table->addr + HEADER_WORDS + TEXT_START * word);
	unsigned int tries = 0;
	GElf_Phdr segment;
	const u8 *bytes;
	GElf_Rela rela;

	if (!text && find_relocation(image, 0, table->addr, &rela))
		text = text_in_module(table, rela.r_offset);
	for (size_t i = 0; !text && (bytes = next_contents(image, &i, &segment));) {
		if (!(segment.p_flags & PF_W))
			continue;
		for (u64 at = -segment.p_vaddr % word; !text && at + word <= segment.p_filesz;
		     at += word) {
			if (read_word(image, bytes + at, 0) == table->addr && tries++ < MAX_TRIES)
				text = text_in_module(table, segment.p_vaddr + at);
		}
	}
	return text;
}

/* The name of the function whose record is at this offset, or NULL. */
static const char *function_name(const struct pclntab *table, u64 record)
{
	const u64 *header = table->header;
	const char *name;
	u64 offset;

	record += header[FUNCTIONS_OFFSET];
	if (record + 2 * sizeof(u32) > table->size)
		return NULL;
	offset = header[NAMES_OFFSET] + image_word(table->image, table->bytes + record, 1);
	if (offset >= header[UNITS_OFFSET])
		return NULL;
	name = (const char *)table->bytes + offset;
	if (!*name || !memchr(name, '\0', MIN(header[UNITS_OFFSET] - offset, MAX_NAME)))
		return NULL;
	return name;
}

static bool add_functions(const struct pclntab *table)
{
	const u8 *index = table->bytes + table->header[FUNCTIONS_OFFSET];
	/* Each name is there once, so a true table stays within this. */
	u64 name_bytes = table->size, text = find_text(table);
	struct image *image = table->image;

	for (u64 i = 0; text && i < table->header[NR_FUNCTIONS]; i++) {
		struct symbol symbol = {
			.start	= text + image_word(image, index, 2 * i),
			.name	= function_name(table, image_word(image, index, 2 * i + 1)),
			.end	= text + image_word(image, index, 2 * i + 2),
		};

		if (!symbol.name || symbol.start > symbol.end || strlen(symbol.name) > name_bytes)
			return i;
		name_bytes -= strlen(symbol.name);
		if (symbol.start < symbol.end)
			symtab_add(&image->symbols, symbol);
	}
	return text;
}

void go_add_symbols(struct image *image)
{
	unsigned int tries = 0;
	GElf_Phdr segment;
	const u8 *bytes;

	if (!is_go_program(image))
		return;
	for (size_t i = 0; (bytes = next_contents(image, &i, &segment));) {
		for (u64 at = -segment.p_vaddr % sizeof(u32); at < segment.p_filesz;
		     at += sizeof(u32)) {
			struct pclntab table = {
				.image = image, .bytes = bytes + at, .addr = segment.p_vaddr + at,
				.size = segment.p_filesz - at,
			};

			if (read_header(&table) && (++tries > MAX_TRIES || add_functions(&table)))
				return;
		}
	}
}
