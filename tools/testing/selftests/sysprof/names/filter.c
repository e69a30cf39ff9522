// SPDX-License-Identifier: GPL-2.0
/* Runs a BPF program called "first", unloads it, and then runs "second". */
#include <linux/bpf.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "selftest.h"

#define NR_INSNS	2000

static int load(const char *name, int factor)
{
	static struct bpf_insn insns[NR_INSNS];
	union bpf_attr attr = {
		.prog_type = BPF_PROG_TYPE_SOCKET_FILTER, .insn_cnt = NR_INSNS,
		.insns = (uintptr_t)insns, .license = (uintptr_t)"GPL",
	};

	for (int i = 0; i < NR_INSNS; i++)
		insns[i] = (struct bpf_insn){ .code = BPF_ALU64 | BPF_MUL, .imm = factor };
	insns[0].code = BPF_ALU64 | BPF_MOV;
	insns[NR_INSNS - 1] = (struct bpf_insn){ .code = BPF_JMP | BPF_EXIT };
	snprintf(attr.prog_name, sizeof(attr.prog_name), "%s", name);
	return syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
}

static void run(int program)
{
	static char packet[64];
	clock_t end = clock() + CLOCKS_PER_SEC / 2;

	while (clock() < end) {
		union bpf_attr attr = { .test = {
			.prog_fd = program, .repeat = 100, .data_size_in = sizeof(packet),
			.data_in = (uintptr_t)packet,
		} };

		if (syscall(SYS_bpf, BPF_PROG_TEST_RUN, &attr, sizeof(attr))) {
			perror("BPF");
			exit(1);
		}
	}
}

static __frame void run_first(int program)
{
	run(program);
	keep_frame();
}

static __frame void run_second(int program)
{
	run(program);
	keep_frame();
}

int main(void)
{
	/* Loaded in this order, the first one's addresses follow the second's. */
	int second = load("second", 5), first = load("first", 3);

	run_first(first);
	close(first);
	run_second(second);
	return 0;
}
