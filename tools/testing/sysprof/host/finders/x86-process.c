// SPDX-License-Identifier: GPL-2.0
/* As in the kernel, a file's code is read from the file, and other code from the process. */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

#include "x86-process.h"

#define MAX_MAPPINGS	1024
#define WHERE		0x10000000

static struct mapping {
	unsigned long	start;
	unsigned long	end;
	unsigned long	delta;	/* an address of @memory less the process's */
	struct memory	memory;
} mappings[MAX_MAPPINGS];

int process_nr_mappings;
static pid_t pid;

static int read_process(struct sysprof_code *code, unsigned long addr, void *buf, size_t len)
{
	struct iovec ours = { buf, len }, theirs = { (void *)addr, len };

	return process_vm_readv(pid, &ours, 1, &theirs, 1, 0) == (ssize_t)len ? 0 : -1;
}

static bool load(const struct sysprof_frame *frame, unsigned long addr, unsigned long *val)
{
	return !read_process(NULL, addr, val, sizeof(*val));
}

static bool reg(const struct sysprof_frame *frame, unsigned int nr, unsigned long *val)
{
#define SAVED(name) { offsetof(struct user_regs_struct, name), offsetof(struct sigcontext, name) }
	static const struct {
		size_t stopped, signal;
	} saved[] = {
		SAVED(rax), SAVED(rdx), SAVED(rcx), SAVED(rbx), SAVED(rsi), SAVED(rdi),
		SAVED(rbp), SAVED(rsp), SAVED(r8), SAVED(r9), SAVED(r10), SAVED(r11),
		SAVED(r12), SAVED(r13), SAVED(r14), SAVED(r15),
	};

	if (nr >= ARRAY_SIZE(saved))
		return false;
	if (frame->context)
		return load(frame, frame->context + saved[nr].signal, val);
	memcpy(val, frame->regs + saved[nr].stopped, sizeof(*val));
	return true;
}

static void open_mapping(struct mapping *map, const char *path, unsigned long offset)
{
	struct memory *memory = &map->memory;
	GElf_Phdr segment;

	if (*path != '/' || access(path, R_OK)) {
		memory->code = (struct sysprof_code){
			.read = read_process, .start = map->start, .end = map->end,
			.image = strcmp(path, "[vdso]") ? 0 : map->start,
			.budget = TASK_BUDGET, .word = sizeof(long), .may_sleep = true,
		};
	} else {
		memory_load(memory, path, WHERE);
		for (int i = 0; gelf_getphdr(memory->elf, i, &segment); i++) {
			if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
			    offset >= (segment.p_offset & PAGE_MASK))
				map->delta = memory->bias + segment.p_vaddr - segment.p_offset +
					     offset - map->start;
		}
		memory->code.start = map->start + map->delta;
		memory->code.end = map->end + map->delta;
	}
	sysprof_open_tables(&memory->tables, &memory->code);
}

static struct mapping *find_mapping(unsigned long pc)
{
	char line[PATH_MAX], path[PATH_MAX], access[5];
	unsigned long start, end, offset;
	struct mapping *map;
	FILE *maps;

	for (map = mappings + process_nr_mappings; map-- > mappings;) {
		if (pc >= map->start && pc < map->end)
			return map;
	}
	sprintf(line, "/proc/%d/maps", pid);
	maps = fopen(line, "r");
	for (map = NULL; !map && fgets(line, sizeof(line), maps);) {
		*path = '\0';
		if (sscanf(line, "%lx-%lx %4s %lx %*s %*s %s", &start, &end, access, &offset,
			   path) < 4 || pc < start || pc >= end || access[2] != 'x')
			continue;
		if (process_nr_mappings == MAX_MAPPINGS)
			errx(1, "too many mappings");
		map = &mappings[process_nr_mappings++];
		map->start = start;
		map->end = end;
		open_mapping(map, path, offset);
	}
	fclose(maps);
	return map;
}

void process_walk(const struct user_regs_struct *regs, struct stack *stack)
{
	struct sysprof_frame frame = {
		.pc = regs->rip, .sp = regs->rsp, .fp = { regs->rbp, regs->rbx }, .fp_known = 3,
		.limit = LONG_MAX, .regs = regs, .word = sizeof(long), .interrupted = true,
	};
	enum sysprof_stop stop = SYSPROF_OK;
	struct sysprof_span span;
	struct sysprof_rule rule;
	struct mapping *map;

	for (stack->nr = 0; !stop && stack->nr < MAX_DEPTH && (map = find_mapping(frame.pc));) {
		stack->frames[stack->nr++] = frame.pc;
		stop = memory_rule(&map->memory, frame.pc + map->delta, frame.interrupted, &rule,
				   &span) ?: sysprof_apply_rule(&frame, &rule, load, reg);
	}
	stack->whole = stop == SYSPROF_ROOT;
}

pid_t process_start(char **argv, bool traced)
{
	int started[2];
	char none;

	if (pipe2(started, O_CLOEXEC))
		err(1, "pipe");
	pid = fork();
	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		if (traced)
			ptrace(PTRACE_TRACEME, 0, 0, 0);
		execvp(argv[0], argv);
		err(1, "%s", argv[0]);
	}
	close(started[1]);
	if (read(started[0], &none, 1))
		err(1, "pipe");
	close(started[0]);
	return pid;
}
