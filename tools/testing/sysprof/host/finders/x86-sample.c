// SPDX-License-Identifier: GPL-2.0
/*
 * Samples a program's running threads until it exits, for x86-runtimes.py.
 *
 *	x86-sample PROGRAM [ARGUMENT...]
 *
 * Each stop is followed by single steps, so that short stretches of code are met at
 * every instruction. Prints the PID, and then a line for each stack: "whole" or
 * "cut", and from the innermost frame on ADDRESS=NAME, with tabs between.
 */
#include <dirent.h>
#include <elfutils/libdwfl.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "x86-process.h"

#define STEPS		12
#define PAUSE_US	3000
#define NAME_CACHE	65521

static pid_t pid;
static Dwfl *dwfl;
/* Naming is slow, so it waits until the program has ended. */
static struct stack *stacks;
static size_t nr_stacks;

static int no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			 const char *file, const char *link, GElf_Word crc, char **found)
{
	return -1;
}

static bool is_in_plt(Dwfl_Module *module, Dwarf_Addr pc)
{
	Dwarf_Addr bias;
	Elf *elf = dwfl_module_getelf(module, &bias);
	Elf_Scn *section = elf ? dwfl_module_address_section(module, &pc, &bias) : NULL;
	GElf_Shdr header;
	size_t names;

	return section && gelf_getshdr(section, &header) && !elf_getshdrstrndx(elf, &names) &&
	       !strncmp(elf_strptr(elf, names, header.sh_name), ".plt", strlen(".plt"));
}

static void note_mappings(void)
{
	static const Dwfl_Callbacks callbacks = {
		.find_elf = dwfl_linux_proc_find_elf, .find_debuginfo = no_debug_file,
	};
	static int known;

	if (known == process_nr_mappings)
		return;
	known = process_nr_mappings;
	dwfl = dwfl ?: dwfl_begin(&callbacks);
	dwfl_report_begin(dwfl);
	dwfl_linux_proc_report(dwfl, pid);
	dwfl_report_end(dwfl, NULL, NULL);
}

/* A symbol, or else FILE+0xOFFSET, or else nothing. */
static char *look_up(unsigned long pc)
{
	Dwfl_Module *module = dwfl_addrmodule(dwfl, pc);
	const char *name, *file;
	Dwarf_Addr start, end;
	GElf_Off offset;
	GElf_Sym symbol;
	char *text;

	file = dwfl_module_info(module, NULL, &start, &end, NULL, NULL, NULL, NULL);
	if (!file || pc >= end)
		return strdup("");
	if (is_in_plt(module, pc))
		return strdup("*@plt");
	/* In a stripped library, a symbol with no size is seldom the right one. */
	name = dwfl_module_addrinfo(module, pc, &offset, &symbol, NULL, NULL, NULL);
	if (name && (symbol.st_size || !strstr(file, ".so")))
		return strdup(name);
	return asprintf(&text, "%s+%#lx", basename(file), pc - start) < 0 ? NULL : text;
}

static const char *name_of(unsigned long pc)
{
	static struct {
		unsigned long	pc;
		char		*name;
	} cache[NAME_CACHE];
	typeof(*cache) *entry = &cache[pc % NAME_CACHE];

	if (entry->pc != pc) {
		free(entry->name);
		*entry = (typeof(*cache)){ pc, look_up(pc) };
	}
	return entry->name;
}

static void print_stack(const struct stack *stack)
{
	fputs(stack->whole ? "whole" : "cut", stdout);
	for (int i = 0; i < stack->nr; i++)
		printf("\t%lx=%s", stack->frames[i], name_of(stack->frames[i] - !!i));
	putchar('\n');
}

static void take_stack(pid_t tid)
{
	struct user_regs_struct regs;

	if (ptrace(PTRACE_GETREGS, tid, 0, &regs))
		return;
	stacks = reallocarray(stacks, nr_stacks + 1, sizeof(*stacks));
	process_walk(&regs, &stacks[nr_stacks]);
	/* Otherwise the process has ended under the walk. */
	if (!ptrace(PTRACE_GETREGS, tid, 0, &regs)) {
		note_mappings();
		nr_stacks++;
	}
}

static bool is_running(pid_t tid)
{
	char text[256], *state = NULL;
	FILE *file;

	sprintf(text, "/proc/%d/task/%d/stat", pid, tid);
	file = fopen(text, "r");
	if (!file)
		return false;
	if (fgets(text, sizeof(text), file))
		state = strrchr(text, ')');
	fclose(file);
	return state && state[2] == 'R';
}

/* A step into a system call could wait for ever. */
static bool is_near_system_call(pid_t tid)
{
	struct user_regs_struct regs;

	return ptrace(PTRACE_GETREGS, tid, 0, &regs) || (long)regs.orig_rax >= 0 ||
	       (u16)ptrace(PTRACE_PEEKTEXT, tid, regs.rip, 0) == 0x050f;
}

/* The first thread's end is reported only after those of the others that are traced. */
static void sample_thread(pid_t tid)
{
	int status, pending;

	if (ptrace(PTRACE_SEIZE, tid, 0, 0))
		return;
	ptrace(PTRACE_INTERRUPT, tid, 0, 0);
	for (int step = 0; waitpid(tid, &status, __WALL) == tid && WIFSTOPPED(status); step++) {
		take_stack(tid);
		pending = WSTOPSIG(status) == SIGTRAP ? 0 : WSTOPSIG(status);
		if (!pending && step < STEPS && !is_near_system_call(tid)) {
			ptrace(PTRACE_SINGLESTEP, tid, 0, 0);
		} else if (pending && step) {
			/* The step's own trap is still to come, and must not reach the program. */
			ptrace(PTRACE_SINGLESTEP, tid, 0, pending);
		} else if (!ptrace(PTRACE_DETACH, tid, 0, pending)) {
			return;
		}
	}
}

int main(int argc, char **argv)
{
	struct dirent *entry;
	char path[64];
	DIR *threads;

	if (argc < 2)
		errx(2, "usage: x86-sample PROGRAM [ARGUMENT...]");
	pid = process_start(argv + 1, false);
	printf("%d\n", pid);
	sprintf(path, "/proc/%d/task", pid);
	while (!usleep(PAUSE_US) && !waitpid(pid, NULL, WNOHANG) && (threads = opendir(path))) {
		while ((entry = readdir(threads))) {
			if (is_running(atoi(entry->d_name)))
				sample_thread(atoi(entry->d_name));
		}
		closedir(threads);
	}
	for (size_t i = 0; i < nr_stacks; i++)
		print_stack(&stacks[i]);
	return 0;
}
