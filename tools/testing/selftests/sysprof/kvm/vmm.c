// SPDX-License-Identifier: GPL-2.0
/*
 * The smallest VMM that runs guest.c:
 *
 *	vmm PAGING,RING,JOBS [-name NAME]
 *
 * PAGING is 0 for none, or the levels of the tables: 2, 3 or 4, which is for
 * guest64. JOBS has a letter for each vCPU. Without a name it stops itself first.
 * On SIGTERM it exits with 1 if the untouched page has been marked as accessed.
 */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "layout.h"

#define PAGE		4096
#define LOAD_ADDRESS	0x400000
#define MAX_CPUID	256
#define PRESENT		1
#define FOR_ANYONE	7
#define ACCESSED	0x20
#define CR0_PE		1
#define CR0_PG		0x80000000
#define CR4_PAE		0x20
#define EFER_LONG	0x500
#define EFER_NX		0x800

static int kvm, vm, levels, ring;
static uint64_t entry, root;
static struct kvm_cpuid2 *cpuid;
static char *memory, jobs[8];

static int must(int result, const char *what)
{
	if (result < 0)
		err(2, "%s", what);
	return result;
}

#define call(fd, request, arg)	must(ioctl(fd, request, arg), #request)

/* Fills a table with entries for consecutive pages, and returns the page after it. */
static uint64_t fill(uint64_t table, uint64_t first, int nr, int flags)
{
	int size = levels == 2 ? 4 : 8;

	for (int i = 0; i < nr; i++) {
		uint64_t value = (first + i * PAGE) | flags;

		memcpy(memory + table + i * size, &value, size);
	}
	return (table + nr * size + PAGE - 1) / PAGE * PAGE;
}

static void map_memory(void)
{
	uint64_t below = PAGE_TABLES, table = fill(below, 0, MEMORY_SIZE / PAGE, FOR_ANYONE);

	for (int level = 2; level <= levels; level++) {
		uint64_t next = fill(table, below, (table - below) / PAGE,
				     level == 3 && levels == 3 ? PRESENT : FOR_ANYONE);

		below = table;
		table = next;
	}
	root = below;
	if (levels == 4)
		((uint64_t *)(memory + root))[1] = *(uint64_t *)(memory + root);
}

/* The linker lays the file out as it is to be loaded. */
static void load(const char *path)
{
	const Elf64_Ehdr *wide = (void *)(memory + LOAD_ADDRESS);
	const Elf32_Ehdr *narrow = (void *)wide;

	must(read(must(open(path, O_RDONLY), path), (void *)wide, MEMORY_SIZE - LOAD_ADDRESS),
	     path);
	entry = levels == 4 ? wide->e_entry : narrow->e_entry;
}

static void *run_vcpu(void *arg)
{
	long id = (char *)arg - jobs;
	int vcpu = call(vm, KVM_CREATE_VCPU, id);
	struct kvm_regs regs = {
		.rip = entry, .rsp = STACKS + (id + 1) * STACK_SIZE, .rax = jobs[id], .rflags = 2,
	};
	struct kvm_segment flat = {
		.limit = ~0U, .selector = 16 + ring, .type = 3, .present = 1, .dpl = ring, .db = 1,
		.s = 1, .g = 1,
	};
	struct kvm_sregs sregs;

	call(vcpu, KVM_SET_CPUID2, cpuid);
	call(vcpu, KVM_GET_SREGS, &sregs);
	sregs.ds = flat;
	sregs.es = flat;
	sregs.ss = flat;
	sregs.cs = flat;
	sregs.cs.selector = 8 + ring;
	sregs.cs.type = 11;
	sregs.cs.l = levels == 4;
	sregs.cs.db = levels != 4;
	sregs.cr0 = CR0_PE | (levels ? CR0_PG : 0);
	sregs.cr3 = levels ? root : 0;
	sregs.cr4 = levels >= 3 ? CR4_PAE : 0;
	sregs.efer = levels == 4 ? EFER_LONG | EFER_NX : 0;
	call(vcpu, KVM_SET_SREGS, &sregs);
	call(vcpu, KVM_SET_REGS, &regs);
	while (ioctl(vcpu, KVM_RUN, 0))
		;
	errx(2, "vCPU %ld has stopped", id);
}

static void report(int signal)
{
	_exit(signal && memory[PAGE_TABLES + UNTOUCHED / PAGE * (levels == 2 ? 4 : 8)] & ACCESSED);
}

int main(int argc, char **argv)
{
	struct kvm_userspace_memory_region region = { .memory_size = MEMORY_SIZE };
	pthread_t thread;

	if (argc < 2 || sscanf(argv[1], "%d,%d,%7s", &levels, &ring, jobs) != 3)
		errx(2, "usage: vmm PAGING,RING,JOBS [-name NAME]");
	kvm = must(open("/dev/kvm", O_RDWR), "/dev/kvm");
	vm = call(kvm, KVM_CREATE_VM, 0);
	cpuid = calloc(1, sizeof(*cpuid) + MAX_CPUID * sizeof(*cpuid->entries));
	cpuid->nent = MAX_CPUID;
	call(kvm, KVM_GET_SUPPORTED_CPUID, cpuid);
	memory = mmap(NULL, MEMORY_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		      0);
	region.userspace_addr = (uintptr_t)memory;
	call(vm, KVM_SET_USER_MEMORY_REGION, &region);
	map_memory();
	load(levels == 4 ? "guest64" : "guest32");
	/* A last frame, whose return address is that of the call in _start. */
	((uint64_t *)(memory + UNTOUCHED))[1] = entry + 7;

	signal(SIGTERM, report);
	if (argc == 2)
		raise(SIGSTOP);
	for (char *job = jobs; *job; job++)
		pthread_create(&thread, NULL, run_vcpu, job);
	for (;;)
		pause();
}
