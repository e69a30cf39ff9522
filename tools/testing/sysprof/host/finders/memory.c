// SPDX-License-Identifier: GPL-2.0
/* Loads ELF files for the rule finders. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "memory.h"

static int read_memory(struct sysprof_code *code, unsigned long addr, void *buf, size_t len)
{
	struct memory *memory = container_of(code, struct memory, code);

	if (addr - memory->base > memory->size || len > memory->size - (addr - memory->base))
		return -EFAULT;
	memcpy(buf, memory->bytes + (addr - memory->base), len);
	return 0;
}

static int read_file(struct sysprof_code *code, u64 offset, void *buf, size_t len)
{
	struct memory *memory = container_of(code, struct memory, code);

	return pread(memory->fd, buf, len, offset) == (ssize_t)len ? 0 : -EIO;
}

static void *alloc(struct sysprof_code *code, size_t size, bool spare)
{
	struct memory *memory = container_of(code, struct memory, code);

	/* Half of all tables are searched as if memory were short. */
	if (spare && size / sizeof(struct sysprof_fde_ref) % 2)
		return NULL;
	if (memory->index)
		errx(1, "a second allocation");
	memory->index = malloc(size);
	return memory->index;
}

void memory_wrap(struct memory *memory, void *bytes, size_t size, unsigned long where)
{
	memory->base = where;
	memory->size = size;
	memory->bytes = bytes;
	memory->code = (struct sysprof_code){
		.read = read_memory, .start = where, .end = where + size, .may_sleep = true,
		.alloc = alloc, .budget = TASK_BUDGET,
	};
}

void memory_load(struct memory *memory, const char *path, unsigned long where)
{
	unsigned long low = ULONG_MAX, high = 0;
	int fd = open(path, O_RDONLY);
	GElf_Phdr segment;

	elf_version(EV_CURRENT);
	*memory = (struct memory){
		.elf = elf_begin(fd, ELF_C_READ_MMAP, NULL),
		.fd = fd,
	};
	if (!gelf_getehdr(memory->elf, &memory->header))
		errx(1, "%s is no ELF file", path);
	for (int i = 0; gelf_getphdr(memory->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		low = min(low, segment.p_vaddr & PAGE_MASK);
		high = max(high, ALIGN(segment.p_vaddr + segment.p_filesz, PAGE_SIZE));
	}
	memory->bias = memory->header.e_type == ET_DYN ? where - low : 0;
	memory_wrap(memory, calloc(1, high - low), high - low, low + memory->bias);
	memory->code.read_file = read_file;
	memory->code.image = memory->base;
	memory->code.word = memory->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;

	for (int i = 0; gelf_getphdr(memory->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		if (pread(fd, memory->bytes + segment.p_vaddr - low, segment.p_filesz,
			  segment.p_offset) < 0)
			err(1, "%s", path);
		if (segment.p_flags & PF_X && memory->code.end == memory->base + memory->size) {
			memory->code.start = (segment.p_vaddr & PAGE_MASK) + memory->bias;
			memory->code.end = ALIGN(segment.p_vaddr + segment.p_filesz, PAGE_SIZE) +
					   memory->bias;
		}
	}
}

enum sysprof_stop memory_rule(struct memory *memory, unsigned long pc, bool interrupted,
			      struct sysprof_rule *rule, struct sysprof_span *span)
{
	*span = (struct sysprof_span){ pc, pc };
	memory->code.budget = TASK_BUDGET;
	return sysprof_find_rule(&memory->code, &memory->tables, pc, interrupted, rule, span);
}
