// SPDX-License-Identifier: GPL-2.0
/*
 * long-map FUNCTIONS: a JIT that makes so many functions, lists each in its perf map,
 * and runs it. It does the same work in all, however many they are.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SIZE		16
#define ALL_ROUNDS	400000000

/* push %rbp; mov %rsp, %rbp; 1: dec %edi; jnz 1b; pop %rbp; ret */
static const char loop[SIZE] = "\x55\x48\x89\xe5\xff\xcf\x75\xfc\x5d\xc3";

int main(int argc, char **argv)
{
	long nr = atol(argv[argc - 1]);
	char *code = mmap(NULL, nr * SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64];
	FILE *map;

	for (long i = 0; i < nr; i++)
		memcpy(code + i * SIZE, loop, SIZE);
	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	setlinebuf(map);
	for (long i = 0; i < nr; i++, code += SIZE) {
		fprintf(map, "%lx %x function_%ld\n", (unsigned long)code, SIZE, i);
		((void (*)(int))code)(ALL_ROUNDS / nr);
	}
	return 0;
}
