// SPDX-License-Identifier: GPL-2.0
/*
 * In a nested guest, where a serial port takes minutes: copies standard input
 * into the memory of an ivshmem device. share RESOURCE-FILE
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

int main(int argc, char **argv)
{
	int fd = open(argv[argc - 1], O_RDWR);
	struct stat st;
	char *memory = fstat(fd, &st) ? MAP_FAILED :
		       mmap(NULL, st.st_size, PROT_WRITE, MAP_SHARED, fd, 0);

	if (memory == MAP_FAILED)
		err(1, "%s", argv[argc - 1]);
	return fread(memory, 1, st.st_size, stdin) == (size_t)st.st_size;
}
