// SPDX-License-Identifier: GPL-2.0
/*
 * A passive guest's sample has addresses and a page-table root, and no mappings.
 * So only programs that are linked at a fixed address can be named. One is taken
 * to be that of an address space if it alone has a call before each of the
 * return addresses that lie in it.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "resolve/file-index.h"
#include "resolve/guest.h"
#include "resolve/kernel.h"

#define X86_CALL		0xe8
#define X86_CALL_SIZE		5
#define X86_GROUP_5		0xff
#define X86_CALL_INDIRECT	2
#define X86_MAX_CALL_SIZE	7

struct program {
	struct image	*image;
	struct object	*object;
	GElf_Phdr	code;
	struct program	*next;
};

struct sysroot {
	struct program	*programs;
};

struct guest_names {
	struct resolver		*resolver;
	struct kernel_symbols	kernels[MAX_GUEST_FILES];
	struct map		sysroots;	/* by path */
	struct map		spaces;		/* the latest program, by object */
	struct map		vm_names;
	struct arena		arena;
};

struct guest_names *guest_names_new(struct resolver *resolver)
{
	const struct guest_files *files = &resolver->options->guest_kallsyms;
	struct guest_names *names = xcalloc(1, sizeof(*names));

	names->resolver = resolver;
	for (unsigned int i = 0; i < files->nr; i++) {
		if (kernel_symbols_read(&names->kernels[i], resolver->finder,
					files->files[i].path)) {
			guest_names_free(names);
			return NULL;
		}
	}
	return names;
}

void guest_names_free(struct guest_names *names)
{
	if (!names)
		return;
	for (unsigned int i = 0; i < MAX_GUEST_FILES; i++)
		symtab_free(&names->kernels[i].text);
	map_free(&names->sysroots);
	map_free(&names->spaces);
	map_free(&names->vm_names);
	arena_free(&names->arena);
	free(names);
}

const char *guest_kernel_symbol(struct guest_names *names, int vm, u64 addr)
{
	const char *path = guest_file(&names->resolver->options->guest_kallsyms, vm);
	struct kernel_symbols *kernel = names->kernels;
	const struct symbol *symbol;

	if (!path)
		return NULL;
	while (kernel->path != path)
		kernel++;
	symbol = kernel_symbols_find(kernel, addr);
	/* A table's last symbol has no end. */
	return symbol && symbol->end != UINT64_MAX ? symbol->name : NULL;
}

/* A look at the header spares opening every file of a distribution with libdwfl. */
static bool is_fixed_program(const char *path)
{
	int fd = open_regular(path);
	Elf32_Ehdr header;
	bool fixed;

	if (fd < 0)
		return false;
	fixed = read(fd, &header, sizeof(header)) == sizeof(header) &&
		!memcmp(header.e_ident, ELFMAG, SELFMAG) && le16toh(header.e_type) == ET_EXEC;
	close(fd);
	return fixed;
}

static void add_program(struct guest_names *names, struct sysroot *sysroot, const char *path,
			const char *inside)
{
	struct resolver *resolver = names->resolver;
	struct program new = { .next = sysroot->programs };

	new.image = is_fixed_program(path) ? finder_open_path(resolver->finder, path) : NULL;
	if (!new.image)
		return;
	for (const struct program *other = new.next; other; other = other->next) {
		if (other->image == new.image ||
		    same_build_id(other->image->build_id, new.image->build_id))
			return;
	}
	for (size_t i = 0; gelf_getphdr(new.image->elf, i, &new.code); i++) {
		if (new.code.p_type != PT_LOAD || !(new.code.p_flags & PF_X))
			continue;
		new.object = resolver_object(resolver, (struct object_key){
			.type		= OBJECT_FILE,
			.path		= intern(&resolver->strings, inside),
			.build_id	= intern(&resolver->strings, new.image->build_id),
			.inode		= resolver->objects.used,
		});
		new.object->opened = true;
		new.object->unverified = true;
		new.object->image = new.image;
		sysroot->programs = arena_copy(&names->arena, &new, sizeof(new));
		return;
	}
}

static const struct program *programs_in(struct guest_names *names, const char *path)
{
	struct sysroot *sysroot = map_get(&names->sysroots, (uintptr_t)path, 0);
	const struct found_file *file;
	struct file_index index = {};

	if (sysroot)
		return sysroot->programs;
	sysroot = arena_alloc(&names->arena, sizeof(*sysroot));
	map_set(&names->sysroots, (uintptr_t)path, 0, sysroot);
	file_index_add(&index, path);
	for (size_t at = 0; (file = map_next(&index.by_name, &at));) {
		for (; file; file = file->next) {
			char target;

			/* Go by the program's own name, not by that of a link to it. */
			if (readlink(file->path, &target, 1) < 0)
				add_program(names, sysroot, file->path, file->path + strlen(path));
		}
	}
	file_index_free(&index);
	return sysroot->programs;
}

static bool contains(const struct program *program, u64 addr)
{
	return addr - program->code.p_vaddr < program->code.p_filesz;
}

static bool follows_call(const struct program *program, u64 addr)
{
	const u8 *bytes = image_bytes(program->image, addr - X86_MAX_CALL_SIZE, X86_MAX_CALL_SIZE);

	if (!bytes)
		return false;
	bytes += X86_MAX_CALL_SIZE;
	for (int size = 2; size <= X86_MAX_CALL_SIZE; size++) {
		if (bytes[-size] == X86_GROUP_5 && (bytes[1 - size] >> 3 & 7) == X86_CALL_INDIRECT)
			return true;
	}
	return bytes[-X86_CALL_SIZE] == X86_CALL;
}

/* The return addresses that lie in the program; or -1 if one of them follows no call. */
static int count_calls(const struct program *program, const u64 *frames, unsigned int nr)
{
	int calls = 0;

	for (unsigned int i = 1; i < nr; i++) {
		if (!contains(program, frames[i]))
			continue;
		if (!follows_call(program, frames[i]))
			return -1;
		calls++;
	}
	return calls;
}

static const struct program *identify_program(const struct program *programs, const u64 *frames,
					      unsigned int nr)
{
	const struct program *found = NULL;

	for (const struct program *program = programs; program; program = program->next) {
		if (count_calls(program, frames, nr) <= 0)
			continue;
		if (found)
			return NULL;
		found = program;
	}
	return found;
}

struct object *guest_program(struct guest_names *names, struct object *space, const u64 *frames,
			     unsigned int nr, u64 addr, u64 *offset)
{
	const char *sysroot = guest_file(&names->resolver->options->guest_sysroots, space->key.pid);
	const struct program *program = map_get(&names->spaces, (uintptr_t)space, 0);

	*offset = addr;
	if (!sysroot)
		return space;
	/* A guest reuses a page-table root for its next process. */
	if (!program || (addr == frames[nr - 1] && count_calls(program, frames, nr) < 0))
		program = identify_program(programs_in(names, sysroot), frames, nr);
	if (program)
		map_set(&names->spaces, (uintptr_t)space, 0, (void *)program);
	if (!program || !contains(program, addr))
		return space;
	*offset = addr - program->code.p_vaddr + program->code.p_offset;
	return program->object;
}

/* -name takes "NAME" or "guest=NAME", and further options after a single comma. */
static const char *parse_name(struct strings *strings, char *arg)
{
	char *key = strstr(arg, ",guest="), *to = arg;
	const char *from = starts_with(arg, "guest=") ? arg + strlen("guest=") :
			   key ? key + strlen(",guest=") : arg;

	for (; *from && (*from != ',' || *++from == ','); from++)
		*to++ = *from;
	return intern_bytes(strings, arg, to - arg);
}

const char *guest_vm_name(struct guest_names *names, int vm)
{
	const char *name = map_get(&names->vm_names, vm, 0);
	struct strings *strings = &names->resolver->strings;
	char path[64], *arg = NULL;
	bool is_next = false;
	size_t size;
	FILE *file;

	if (name)
		return name;
	name = intern(strings, "");
	snprintf(path, sizeof(path), "/proc/%d/cmdline", vm);
	file = fopen(path, "re");
	while (file && getdelim(&arg, &size, '\0', file) > 0) {
		bool is_option = !strcmp(arg, "-name") || !strcmp(arg, "--name");

		if (is_next)
			name = parse_name(strings, arg);
		is_next = is_option;
	}
	if (file)
		fclose(file);
	free(arg);
	map_set(&names->vm_names, vm, 0, (void *)name);
	return name;
}
