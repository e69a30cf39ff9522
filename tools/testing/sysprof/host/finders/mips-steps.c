// SPDX-License-Identifier: GPL-2.0
/*
 * Steps a program under qemu-user, and compares the whole stack at each step.
 *
 *	mips-steps NAME QEMU [OPTION...] PROGRAM [ARGUMENT...]
 *
 * The true stack is kept from the registers alone, with no decoding: a step that
 * sets ra to just after itself and goes elsewhere is a call.
 */
#include <endian.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "decode.h"
#include "mips-abi.h"

#define LEAST_IDENTICAL	99.9
#define MAX_STEPS	400000
#define TIME_LIMIT	300
/* A branch and link over this few bytes only reads the address of some data. */
#define MAX_SKIPPED	16
#define MAX_DEPTH	256
#define MAX_SHOWN	8
#define GUEST_BASE	0x100000000UL
#define CACHE_SIZE	16384

/* As GDB numbers them. */
enum { T7 = 15, S1 = 17, T9 = 25, SP = 29, S8 = 30, RA = 31, PC = 37, NR_GDB_REGS };

static struct target {
	pid_t		pid;
	FILE		*link;
	int		memory;
	unsigned long	base;
	unsigned int	word;
	unsigned int	reg_size;
	u8		abi;
	unsigned long	regs[NR_GDB_REGS];
} target;

/* A call, or a signal's interruption, that has not returned. */
static struct call {
	unsigned long	to;
	unsigned long	sp;
	bool		signal;
} calls[MAX_DEPTH];
static int depth;

static char *ask(const char *request)
{
	static char *reply;
	static size_t size;
	unsigned int sum = 0;
	char packet[64];
	int len;

	for (const char *c = request; *c; c++)
		sum += *c;
	len = sprintf(packet, "+$%s#%02x", request, sum & 0xff);
	if (write(fileno(target.link), packet, len) != len ||
	    getdelim(&reply, &size, '$', target.link) < 0 ||
	    getdelim(&reply, &size, '#', target.link) < 0)
		errx(1, "QEMU has gone");
	return reply;
}

static unsigned long number(const u8 *bytes, unsigned int size)
{
	u64 value = 0;

	memcpy(&value, bytes, size);
	value = target.abi & SYSPROF_ABI_BIG_ENDIAN ? be64toh(value) >> (64 - 8 * size) : value;
	return target.word == 4 ? (u32)value : value;
}

static void read_regs(void)
{
	const char *hex = ask("g");
	u8 bytes[8];

	for (int reg = 0; reg < NR_GDB_REGS; reg++) {
		for (unsigned int i = 0; i < target.reg_size; i++, hex += 2)
			bytes[i] = ((hex[0] & 15) + (hex[0] >> 6) * 9) << 4 |
				   ((hex[1] & 15) + (hex[1] >> 6) * 9);
		target.regs[reg] = number(bytes, target.reg_size);
	}
}

static int read_code(struct sysprof_code *code, unsigned long addr, void *buf, size_t len)
{
	(void)code;
	return pread(target.memory, buf, len, target.base + addr) == (ssize_t)len ? 0 : -1;
}

static bool load(const struct sysprof_frame *state, unsigned long addr, unsigned long *val)
{
	u8 bytes[8];

	if (read_code(NULL, addr, bytes, state->word))
		return false;
	*val = number(bytes, state->word);
	return true;
}

static bool reg(const struct sysprof_frame *state, unsigned int nr, unsigned long *val)
{
	nr = nr == SYSPROF_REG_RESULT ? 2 : nr;
	if (state->context)
		return load(state, state->context + nr * 8, val);
	*val = target.regs[nr];
	return true;
}

static bool find_mapping(unsigned long pc, struct sysprof_code *code)
{
	unsigned long start, end, offset, inode, image = 0;
	char line[PATH_MAX];
	bool found = false;
	FILE *maps;

	sprintf(line, "/proc/%d/maps", target.pid);
	maps = fopen(line, "r");
	while (!found && fgets(line, sizeof(line), maps)) {
		if (sscanf(line, "%lx-%lx %*s %lx %*s %lu", &start, &end, &offset, &inode) != 4)
			continue;
		image = !inode ? 0 : offset ? image : start - target.base;
		found = pc + target.base >= start && pc + target.base < end;
	}
	fclose(maps);
	*code = (struct sysprof_code){
		.read = read_code, .start = start - target.base, .end = end - target.base,
		.image = image, .budget = TASK_BUDGET, .word = target.word, .abi = target.abi,
		.may_sleep = true,
	};
	return found;
}

static enum sysprof_stop find_rule(const struct sysprof_frame *state,
				   struct sysprof_rule *rule)
{
	static struct cached {
		struct sysprof_span	span;
		struct sysprof_rule	rule;
		enum sysprof_stop	stop;
	} cache[2][CACHE_SIZE];
	static struct sysprof_tables tables;
	static unsigned long image;
	unsigned long pc = state->pc;
	struct cached *cached = &cache[state->interrupted][(state->interrupted ? pc / 16 : pc / 2) %
							   CACHE_SIZE];
	struct sysprof_code code;

	if (!pc || pc < cached->span.first || pc > cached->span.last) {
		if (!find_mapping(pc, &code))
			return SYSPROF_BAD_ADDRESS;
		if (code.image != image) {
			image = code.image;
			tables = (struct sysprof_tables){};
			sysprof_open_tables(&tables, &code);
		}
		cached->span = (struct sysprof_span){ pc, pc };
		cached->stop = sysprof_find_rule(&code, &tables, pc, state->interrupted,
						 &cached->rule, &cached->span);
	}
	*rule = cached->rule;
	return cached->stop;
}

/* Returns 1 if the stacks are identical, 0 if ours says that it stopped, and -1 if it is false. */
static int compare(unsigned long *where)
{
	struct sysprof_frame state = {
		.pc = target.regs[PC], .sp = target.regs[SP],
		.fp = { target.regs[S8], target.regs[S1] }, .fp_known = 3, .limit = LONG_MAX,
		.word = target.word, .abi = target.abi, .interrupted = true,
	};
	struct sysprof_rule rule;
	enum sysprof_stop stop;

	for (int left = depth; ; left--) {
		stop = find_rule(&state, &rule);
		if (stop == SYSPROF_BAD_ADDRESS)
			return 0;
		if (left < depth && (left < 0 || state.pc != calls[left].to))
			return -1;
		*where = state.pc;
		stop = stop ?: sysprof_apply_rule(&state, &rule, load, reg);
		if (stop)
			return stop != SYSPROF_ROOT ? 0 : left ? -1 : 1;
	}
}

static void push(unsigned long to, unsigned long sp, bool signal)
{
	if (depth == MAX_DEPTH)
		errx(1, "the stack is too deep");
	calls[depth++] = (struct call){ to, sp, signal };
}

static void track(const unsigned long *old)
{
	const unsigned long *now = target.regs;
	const struct call *top = &calls[depth - 1];
	unsigned long link = now[RA] - old[PC];

	/* A step over a system call takes in the next instruction, so only sp shows a sigreturn. */
	if (depth && top->signal && now[SP] != old[SP]) {
		depth--;
		top--;
	}
	if (depth && now[PC] == top->to && now[SP] >= top->sp)
		depth--;
	/* A lazy-binding stub hands its caller over in t7, and is never returned to. */
	else if (link >= 2 && link <= 8 &&
		 (now[PC] == now[T9] || now[PC] - old[PC] > link + MAX_SKIPPED) &&
		 (now[RA] != old[RA] || !depth || now[RA] != top->to || now[SP] != top->sp) &&
		 !(depth && now[T7] == top->to && old[RA] == top->to && now[SP] == top->sp))
		push(now[RA], now[SP], false);
}

static void start(char **argv, const char *program)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	char folder[] = "/tmp/mips-steps.XXXXXX", path[64];
	int link = socket(AF_UNIX, SOCK_STREAM, 0);
	struct memory file;

	memory_load(&file, program, 0);
	target.abi = mips_abi(&file.header);
	target.word = file.code.word;
	target.reg_size = (target.abi & SYSPROF_ABI_MASK) == SYSPROF_ABI_O32 ? 4 : 8;
	target.base = target.word == 4 ? GUEST_BASE : 0;
	sprintf(address.sun_path, "%s/gdb", mkdtemp(folder));
	setenv("QEMU_GDB", address.sun_path, 1);
	if (target.base)
		setenv("QEMU_GUEST_BASE", "0x100000000", 1);
	target.pid = fork();
	if (!target.pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		execvp(argv[0], argv);
		err(1, "%s", argv[0]);
	}
	while (connect(link, (struct sockaddr *)&address, sizeof(address))) {
		if (waitpid(target.pid, NULL, WNOHANG))
			errx(1, "QEMU did not run");
		usleep(10000);
	}
	unlink(address.sun_path);
	rmdir(folder);
	target.link = fdopen(link, "r");
	sprintf(path, "/proc/%d/mem", target.pid);
	target.memory = open(path, O_RDONLY);
}

/* QEMU stops between a branch and its delay slot, which a CPU never lets anyone see. */
static bool in_delay_slot(unsigned long before)
{
	struct sysprof_code code = { read_code, .end = LONG_MAX, .budget = 2, .abi = target.abi };
	struct insn insn;
	struct scan scan;

	scan_init(&scan, &code);
	return sysprof_decode(&scan, before, &insn) && insn.slot &&
	       target.regs[PC] == before + insn.len;
}

/* Returns false once the program has exited. */
static bool step(void)
{
	unsigned long old[NR_GDB_REGS];
	char *reply = ask("s"), request[16] = "vCont;S";

	memcpy(old, target.regs, sizeof(old));
	if (*reply != 'T')
		return false;
	memcpy(request + strlen(request), reply + 1, 2);
	read_regs();
	if (in_delay_slot(old[PC])) {
		ask("s");
		read_regs();
	}
	track(old);
	if (strtol(strchr(request, 'S') + 1, NULL, 16) == SIGTRAP)
		return true;

	/* This enters the handler and runs its first instruction, which is no call. */
	push(target.regs[PC], target.regs[SP], true);
	if (*ask(request) != 'T')
		errx(1, "the program died of a signal");
	read_regs();
	push(target.regs[RA], target.regs[SP], false);
	return true;
}

int main(int argc, char **argv)
{
	unsigned long where = 0, shown = 0, last_shown = 0;
	long steps = 0, identical = 0, untrue = 0;
	struct sysprof_code code;
	int program = 3;
	bool ok;

	while (program < argc && argv[program][0] == '-')
		program += 2;
	if (program >= argc)
		errx(2, "usage: mips-steps NAME QEMU [OPTION...] PROGRAM [ARGUMENT...]");
	alarm(TIME_LIMIT);
	setlinebuf(stdout);
	start(argv + 2, argv[program]);
	read_regs();
	do {
		int verdict = compare(&where);

		identical += verdict > 0;
		untrue += verdict < 0;
		if (verdict <= 0 && where - last_shown > 256 && shown++ < MAX_SHOWN &&
		    find_mapping(where, &code))
			printf("#   %s after the frame at %lx+%lx, in step %ld\n",
			       verdict ? "false" : "stopped", code.image, where - code.image,
			       steps);
		last_shown = verdict <= 0 ? where : last_shown;
	} while (++steps < MAX_STEPS && step());
	kill(target.pid, SIGKILL);

	ok = steps > 1000 && 100.0 * identical / steps >= LEAST_IDENTICAL;
	printf("1..1\n%sok - %-28s %7ld steps, %7.3f%% identical, %ld stopped short, %ld false\n",
	       ok ? "" : "not ", argv[1], steps, 100.0 * identical / steps,
	       steps - identical - untrue, untrue);
	return !ok;
}
