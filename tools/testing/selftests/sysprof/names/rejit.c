// SPDX-License-Identifier: GPL-2.0
/*
 * A JIT that puts jit_even and jit_odd at overlapping addresses in turn, and runs them
 * from run_even() and run_odd(). Its argument says how it lists them:
 *
 *	map		a line at a time
 *	buffered	the same, through a buffer that is flushed at exit
 *	at-exit		it makes only jit_even, and lists that as it exits
 *	dump		in a jitdump, through a buffer
 */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "selftest.h"

#define PAGE		4096
#define ROUNDS		6
#define ROUND_MS	100
#define LOOP_OFFSET	0x140

static const char prologue[] = "\x55\x48\x89\xe5";	/* push %rbp; mov %rsp, %rbp */
static const char loop[] = "\xff\xcf\x75\xfc\x5d\xc3";	/* 1: dec %edi; jnz 1b; pop %rbp; ret */
static const char * const names[] = { "jit_even", "jit_odd" };

#define RUNNER(name)								\
	static __frame void name(void (*code)(int rounds))			\
	{									\
		clock_t end = clock() + ROUND_MS * (CLOCKS_PER_SEC / 1000);	\
										\
		while (clock() < end)						\
			code(100000);						\
	}
RUNNER(run_even)
RUNNER(run_odd)

static FILE *open_list(const char *format)
{
	char path[64];

	snprintf(path, sizeof(path), format, getpid());
	return fopen(path, "w+");
}

static FILE *open_dump(void)
{
	const uint32_t header[10] = { 0x4a695444, 1, sizeof(header), 62, 0, getpid() };
	FILE *dump = open_list("dumps/jit-%d.dump");

	fwrite(header, sizeof(header), 1, dump);
	mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0);
	return dump;
}

static void dump_code(FILE *dump, const char *code, size_t size, const char *name)
{
	static uint64_t index;
	struct timespec now;
	struct {
		uint32_t type, length;
		uint64_t time;
		uint32_t pid, tid;
		uint64_t vma, address, size, index;
	} load = { .pid = getpid(), .address = (uintptr_t)code, .size = size, .index = index++ };

	clock_gettime(CLOCK_MONOTONIC, &now);
	load.time = now.tv_sec * 1000000000ULL + now.tv_nsec;
	load.length = sizeof(load) + strlen(name) + 1 + size;
	fwrite(&load, sizeof(load), 1, dump);
	fwrite(name, strlen(name) + 1, 1, dump);
	fwrite(code, size, 1, dump);
}

int main(int argc, char **argv)
{
	const char *mode = argv[argc - 1];
	char *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	bool is_dump = !strcmp(mode, "dump"), at_exit = !strcmp(mode, "at-exit");
	FILE *list = at_exit ? NULL : is_dump ? open_dump() : open_list("/tmp/perf-%d.map");

	memcpy(page + LOOP_OFFSET, loop, strlen(loop));
	for (int round = 0; round < ROUNDS; round++) {
		bool odd = round % 2 && !at_exit;
		char *code = page + (odd ? LOOP_OFFSET - strlen(prologue) : 0);
		size_t size = page + LOOP_OFFSET + strlen(loop) - code;

		memset(page, 0x90, LOOP_OFFSET);
		memcpy(code, prologue, strlen(prologue));
		if (is_dump)
			dump_code(list, code, size, names[odd]);
		else if (list)
			fprintf(list, "%lx %zx %s\n", (unsigned long)code, size, names[odd]);
		if (!strcmp(mode, "map"))
			fflush(list);
		(odd ? run_odd : run_even)((void *)code);
	}
	if (at_exit)
		fprintf(open_list("/tmp/perf-%d.map"), "%lx %x %s\n", (unsigned long)page, PAGE,
			names[0]);
	return 0;
}
