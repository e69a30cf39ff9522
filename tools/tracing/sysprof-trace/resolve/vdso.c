// SPDX-License-Identifier: GPL-2.0
/* The vDSO, which is in no file. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "resolve/vdso.h"

#define MAX_VDSO_SIZE	65536
#define VDSO_ALIGN	4096

static bool is_vdso(const void *bytes, const struct object *object)
{
	const u8 *ident = bytes;

	return !memcmp(ident, ELFMAG, SELFMAG) &&
	       ident[EI_CLASS] == (object->key.narrow ? ELFCLASS32 : ELFCLASS64);
}

static int copy_to_file(const void *bytes, size_t size)
{
	int fd = memfd_create("vdso", MFD_CLOEXEC);

	if (fd < 0 || !write_all(fd, bytes, size))
		return fd;
	close(fd);
	return -1;
}

static int copy_from_memory(const char *memory, u64 address, const struct object *object)
{
	size_t size = object->key.size;
	char bytes[MAX_VDSO_SIZE];
	int from = open(memory, O_RDONLY | O_CLOEXEC), fd = -1;

	if (from < 0)
		return -1;
	if (size > EI_NIDENT && size <= sizeof(bytes) &&
	    pread(from, bytes, size, address) == (ssize_t)size && is_vdso(bytes, object))
		fd = copy_to_file(bytes, size);
	close(from);
	return fd;
}

int vdso_of_process(const struct object *object)
{
	char memory[64];

	snprintf(memory, sizeof(memory), "/proc/%d/mem", object->pid);
	return copy_from_memory(memory, object->address, object);
}

int vdso_of_self(const struct object *object)
{
	return copy_from_memory("/proc/self/mem", getauxval(AT_SYSINFO_EHDR), object);
}

int vdso_in_vmlinux(const struct image *vmlinux, const struct object *object)
{
	size_t size = object->key.size;
	const void *found = NULL;
	GElf_Phdr segment;

	if (size <= EI_NIDENT || size > MAX_VDSO_SIZE)
		return -1;
	for (size_t i = 0; gelf_getphdr(vmlinux->elf, i, &segment); i++) {
		const void *bytes = image_bytes(vmlinux, segment.p_vaddr, segment.p_filesz);

		if (segment.p_type != PT_LOAD || !bytes)
			continue;
		for (u64 at = -segment.p_vaddr % VDSO_ALIGN; at + size <= segment.p_filesz;
		     at += VDSO_ALIGN) {
			if (!is_vdso(bytes + at, object))
				continue;
			/* Nothing tells which of two 32-bit ABIs the program had. */
			if (found)
				return -1;
			found = bytes + at;
		}
	}
	return found ? copy_to_file(found, size) : -1;
}
