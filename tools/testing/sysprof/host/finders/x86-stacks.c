// SPDX-License-Identifier: GPL-2.0
/*
 * Stops a running program at many points, and compares our whole stack with libdw's.
 *
 *	x86-stacks POINTS PROGRAM [ARGUMENT...]
 *
 * A point counts only if libdw can unwind it. It cannot while the loader starts the
 * program, and how many stops that takes depends on the machine.
 */
#include <elfutils/libdwfl.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "x86-process.h"

#define MAX_SHOWN	3

static pid_t pid;
static struct user_regs_struct regs;

static int take_frame(Dwfl_Frame *frame, void *data)
{
	struct stack *stack = data;
	Dwarf_Addr pc;

	if (stack->nr == MAX_DEPTH || !dwfl_frame_pc(frame, &pc, NULL))
		return DWARF_CB_ABORT;
	stack->frames[stack->nr++] = pc;
	return DWARF_CB_OK;
}

static int no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			 const char *file, const char *link, GElf_Word crc, char **found)
{
	return -1;
}

static bool has_no_caller(Dwarf_Frame *frame)
{
	Dwarf_Op room[3], *ops;
	size_t nr;

	return !dwarf_frame_register(frame, dwarf_frame_info(frame, NULL, NULL, NULL), room, &ops,
				     &nr) && !nr && ops;
}

/*
 * With no table for an address, libdw guesses by frame pointer. And it takes for the root
 * any frame that it cannot step from, such as the lazy binder's, which is found through bx.
 */
static bool is_witness(Dwfl *dwfl, const struct stack *stack)
{
	bool root = false;

	for (int i = 0; i < stack->nr; i++) {
		Dwfl_Module *module = dwfl_addrmodule(dwfl, stack->frames[i]);
		Dwarf_Frame *frame;
		Dwarf_Addr bias;
		Dwarf_CFI *tables = dwfl_module_eh_cfi(module, &bias);

		if (dwarf_cfi_addrframe(tables, stack->frames[i] - !!i - bias, &frame))
			return false;
		root = has_no_caller(frame);
		free(frame);
	}
	return root;
}

static void their_stack(struct stack *stack)
{
	static const Dwfl_Callbacks callbacks = {
		.find_elf = dwfl_linux_proc_find_elf, .find_debuginfo = no_debug_file,
	};
	static Dwfl *dwfl;
	static int known;

	if (known != process_nr_mappings) {
		known = process_nr_mappings;
		dwfl_end(dwfl);
		dwfl = dwfl_begin(&callbacks);
		if (dwfl_linux_proc_report(dwfl, pid) || dwfl_report_end(dwfl, NULL, NULL) ||
		    dwfl_linux_proc_attach(dwfl, pid, true))
			errx(1, "%s", dwfl_errmsg(-1));
	}
	stack->nr = 0;
	stack->whole = !dwfl_getthread_frames(dwfl, pid, take_frame, stack) &&
		       is_witness(dwfl, stack);
}

static void start(char **argv)
{
	pid = process_start(argv, true);
	waitpid(pid, NULL, 0);
}

/* On a busy machine, the signal can come before the program has had a CPU. */
static bool run_a_little(void)
{
	const struct user_regs_struct before = regs;
	int status;

	do {
		ptrace(PTRACE_CONT, pid, 0, 0);
		usleep(50);
		kill(pid, SIGSTOP);
		if (waitpid(pid, &status, 0) != pid || !WIFSTOPPED(status) ||
		    ptrace(PTRACE_GETREGS, pid, 0, &regs))
			return false;
	} while (!memcmp(&before, &regs, sizeof(regs)));
	return true;
}

int main(int argc, char **argv)
{
	int wanted = argc > 2 ? atoi(argv[1]) : 0, points, compared = 0, different = 0;
	static struct stack ours, theirs;
	bool ok;

	if (!wanted)
		errx(2, "usage: x86-stacks POINTS PROGRAM [ARGUMENT...]");
	start(argv + 2);
	for (points = 0; compared < wanted && run_a_little(); points++) {
		process_walk(&regs, &ours);
		their_stack(&theirs);
		compared += theirs.whole;
		if (theirs.whole && (!ours.whole || ours.nr != theirs.nr ||
				     memcmp(ours.frames, theirs.frames, ours.nr * sizeof(long))) &&
		    different++ < MAX_SHOWN)
			printf("#   at %llx: %d frames, against %d\n", regs.rip, ours.nr,
			       theirs.nr);
	}
	kill(pid, SIGKILL);
	ok = compared == wanted && !different;
	printf("1..1\n%sok - %-20s %d points, %d that libdw could unwind, %d different\n",
	       ok ? "" : "not ", argv[2], points, compared, different);
	return !ok;
}
