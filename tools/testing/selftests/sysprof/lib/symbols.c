// SPDX-License-Identifier: GPL-2.0
/* Names addresses, from ELF symbol tables and from lists like System.map. */
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace.h"

/* A member of an ELF structure of the file's class, in our own byte order. */
#define ELF(file, type, at, member)							\
	((file)->wide ? (uint64_t)((const Elf64_##type *)((file)->data + (at)))->member :	\
			(uint64_t)((const Elf32_##type *)((file)->data + (at)))->member)
#define HEADER(file, member)	ELF(file, Ehdr, 0, member)

#ifdef __mips__
#define ISA_MODE_BIT	1
#else
#define ISA_MODE_BIT	0
#endif

/* A size of 0 reaches to the next symbol. */
struct symbol {
	uint64_t	addr;
	uint64_t	size;
	const char	*name;
};

struct file {
	struct file	*next;
	const char	*path;
	const char	*data;
	bool		wide;
	struct symbol	*symbols;
	size_t		nr;
};

const char *kernel_symbols = "/proc/kallsyms";
const char *guest_kernel_symbols;
const char *guest_user_symbols;

static void add_symbol(struct file *file, uint64_t addr, uint64_t size, const char *name)
{
	if (!(file->nr & (file->nr + 1)))
		file->symbols = reallocarray(file->symbols, 2 * file->nr + 1,
					     sizeof(struct symbol));
	check(file->symbols, "no memory for %s", file->path);
	file->symbols[file->nr++] = (struct symbol){ addr & ~(uint64_t)ISA_MODE_BIT, size, name };
}

static uint64_t section(const struct file *file, uint64_t index)
{
	return HEADER(file, e_shoff) + index * HEADER(file, e_shentsize);
}

static void read_table(struct file *file, uint64_t table)
{
	uint64_t names = ELF(file, Shdr, section(file, ELF(file, Shdr, table, sh_link)), sh_offset);
	uint64_t at = ELF(file, Shdr, table, sh_offset), end = at + ELF(file, Shdr, table, sh_size);

	for (; at < end; at += ELF(file, Shdr, table, sh_entsize))
		if (ELF32_ST_TYPE(ELF(file, Sym, at, st_info)) == STT_FUNC &&
		    ELF(file, Sym, at, st_shndx) != SHN_UNDEF)
			add_symbol(file, ELF(file, Sym, at, st_value), ELF(file, Sym, at, st_size),
				   file->data + names + ELF(file, Sym, at, st_name));
}

static void read_elf(struct file *file, int fd)
{
	struct stat st;

	must(fstat(fd, &st));
	file->data = mmap(NULL, st.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	check(file->data != MAP_FAILED, "%s: %m", file->path);
	file->wide = file->data[EI_CLASS] == ELFCLASS64;
	for (uint64_t i = 0; i < HEADER(file, e_shnum); i++) {
		uint64_t type = ELF(file, Shdr, section(file, i), sh_type);

		if (type == SHT_SYMTAB || type == SHT_DYNSYM)
			read_table(file, section(file, i));
	}
}

static void read_list(struct file *file)
{
	for (char *rest = read_file(file->path, NULL); rest;) {
		char *line = strsep(&rest, "\n");
		uint64_t addr = strtoull(line, &line, 16);

		if (strlen(line) <= 3 || line[0] != ' ' || !strchr("tTwW", line[1]))
			continue;
		*strchrnul(line, '\t') = 0;
		/* A 32-bit MIPS kernel's System.map is sign-extended. */
		if (sizeof(long) == 4 && ISA_MODE_BIT)
			addr = (uint32_t)addr;
		add_symbol(file, addr, 0, line + 3);
	}
}

/* Of the names for one address, the plainest comes last. */
static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->addr != b->addr)
		return a->addr < b->addr ? -1 : 1;
	return (int)strspn(b->name, "_") - (int)strspn(a->name, "_") ?:
	       (int)strlen(b->name) - (int)strlen(a->name) ?: strcmp(b->name, a->name);
}

/* A file that is missing has no symbols. */
static const struct file *open_file(const char *path)
{
	static struct file *files;
	char magic[SELFMAG];
	struct file *file;
	int fd;

	for (file = files; file; file = file->next)
		if (!strcmp(file->path, path))
			return file;
	file = calloc(1, sizeof(*file));
	file->path = strdup(path);
	file->next = files;
	files = file;

	fd = open(path, O_RDONLY);
	if (fd < 0)
		return file;
	if (read(fd, magic, SELFMAG) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG))
		read_elf(file, fd);
	else
		read_list(file);
	close(fd);
	if (file->nr)
		qsort(file->symbols, file->nr, sizeof(struct symbol), compare_symbols);
	return file;
}

const char *symbol_at(const char *path, uint64_t addr)
{
	const struct file *file = open_file(path);
	size_t low = 0, high = file->nr;
	const struct symbol *symbol;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (file->symbols[middle].addr <= addr)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return NULL;
	symbol = &file->symbols[low - 1];
	return !symbol->size || addr - symbol->addr < symbol->size ? symbol->name : NULL;
}

const char *symbol_at_offset(const char *path, uint64_t offset)
{
	const struct file *file = open_file(path);

	for (uint64_t i = 0; file->data && i < HEADER(file, e_phnum); i++) {
		uint64_t at = HEADER(file, e_phoff) + i * HEADER(file, e_phentsize);
		uint64_t inside = offset - ELF(file, Phdr, at, p_offset);

		if (ELF(file, Phdr, at, p_type) == PT_LOAD &&
		    inside < ELF(file, Phdr, at, p_filesz))
			return symbol_at(path, ELF(file, Phdr, at, p_vaddr) + inside);
	}
	return NULL;
}

uint64_t frame_offset(const struct frame *frame)
{
	return frame->addr - frame->mapping->start + frame->mapping->offset;
}

const char *frame_name(struct frame *frame)
{
	/* A call may be the last instruction of its function. */
	uint64_t back = (frame->addr & ISA_MODE_BIT) + frame->caller;
	char *name;

	if (frame->name)
		return frame->name;
	if (frame->mapping) {
		frame->name = symbol_at_offset(frame->mapping->path, frame_offset(frame) - back);
		if (!frame->name && asprintf(&name, "@%s", basename(frame->mapping->path)) > 0)
			frame->name = name;
	} else if (frame->symbols && *frame->symbols) {
		frame->name = symbol_at(*frame->symbols, frame->addr - back);
	}
	if (!frame->name)
		frame->name = "?";
	return frame->name;
}
