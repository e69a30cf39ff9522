// SPDX-License-Identifier: GPL-2.0
/* Programs of a user with no privilege, which make sampling as hard as they can. */
#include <fcntl.h>
#include <grp.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "made-up-list.h"
#include "troubles.h"

#define NOBODY	65534

void become_nobody(void)
{
	must(setgroups(0, NULL));
	must(setgid(NOBODY));
	must(setuid(NOBODY));
}

void kill_within(int ms, void (*work)(void))
{
	unsigned int seed = random();
	pid_t pid = fork();

	must(pid);
	if (!pid) {
		srandom(seed);
		work();
		_exit(0);
	}
	sleep_ms(random() % ms);
	must(kill(pid, SIGKILL));
	must(waitpid(pid, NULL, 0));
}

static int own_file;

static void *remap_code(void *unused)
{
	for (;;) {
		munmap(mmap(NULL, 65536, PROT_READ | PROT_EXEC, MAP_PRIVATE, own_file, 0), 65536);
		madvise(page_of(spin), 1, MADV_DONTNEED);
		mprotect(page_of(spin), 1,
			 PROT_READ | PROT_EXEC | (random() % 2 ? PROT_WRITE : 0));
	}
	return unused;
}

static void churn_mappings(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, remap_code, NULL);
	descend(random() % 600, outer);
}

/* Fills its callers' frames with noise and with addresses in code, and never returns. */
static __frame void scribble_on_stack(void)
{
	uintptr_t *frames = __builtin_frame_address(0);

	for (;; spin(SPIN_ROUNDS / 10))
		frames[16 + random() % 128] = random() % 2 ? (uintptr_t)random() << random() % 20 :
					      (uintptr_t)spin + random() % 8192;
}

static void forge_stack(void)
{
	descend(200, scribble_on_stack);
}

static char *victim;
static size_t victim_size;

static __frame void scribble_on_victim(void)
{
	must(mprotect(page_of(victim), victim_size + (uintptr_t)victim % getpagesize(),
		      PROT_READ | PROT_WRITE | PROT_EXEC));
	for (;; spin(SPIN_ROUNDS / 10))
		victim[random() % victim_size] = random();
}

/* That of its callers. If the damage reaches its own, it dies a little sooner. */
static void forge_code(void)
{
	victim = (char *)descend;
	victim_size = 64;
	descend(random() % 100 + 1, scribble_on_victim);
}

static int find_tables(struct dl_phdr_info *info, size_t size, void *unused)
{
	for (int i = 0; i < info->dlpi_phnum; i++) {
		if (info->dlpi_phdr[i].p_type != PT_GNU_EH_FRAME)
			continue;
		victim = (char *)info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
		/* The entries follow their index, and take about four times its room. */
		victim_size = 4 * info->dlpi_phdr[i].p_memsz;
	}
	return size || unused;
}

static void forge_tables(void)
{
	dl_iterate_phdr(find_tables, NULL);
	if (victim)
		descend(random() % 100 + 1, scribble_on_victim);
}

/* Any word of this may become a record of any kind, and point to any other. */
static void *heap[256];

static void *anywhere_in_heap(void)
{
	return &heap[random() % ARRAY_SIZE(heap)];
}

static __frame void scribble_on_list(void)
{
	for (;; spin(SPIN_ROUNDS / 100)) {
		void *words[] = {
			anywhere_in_heap(), anywhere_in_heap(), anywhere_in_heap(),
			(void *)&list_code_type, (void *)pthread_self(), __builtin_thread_pointer(),
			(void *)((uintptr_t)random() << random() % 32), NULL,
		};

		*(void **)anywhere_in_heap() = words[random() % ARRAY_SIZE(words)];
		list_group.first = anywhere_in_heap();
	}
}

static void forge_list(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, remap_code, NULL);
	descend(random() % 100 + 1, scribble_on_list);
}

static void be_hostile(void)
{
	static void (* const ways[])(void) = { churn_mappings, forge_stack, forge_code,
					      forge_tables, forge_list };

	own_file = open("/proc/self/exe", O_RDONLY);
	/* This fails between sessions, and where the kernel follows no lists. */
	describe_made_up_list();
	become_nobody();
	ways[random() % ARRAY_SIZE(ways)]();
}

void run_hostile_program(void)
{
	kill_within(400, be_hostile);
}

static void *exit_at_once(void *unused)
{
	_exit(!!unused);
}

static void fork_exec_and_exit(void)
{
	pthread_t thread;

	become_nobody();
	for (;; wait(NULL)) {
		long how = random() % 3;

		if (fork())
			continue;
		if (how == 0)
			execl("/bin/sh", "sh", "-c", "exec /bin/sh -c :", NULL);
		if (how == 1 && !pthread_create(&thread, NULL, exit_at_once, NULL))
			outer();
		_exit(0);
	}
}

void run_process_storm(void)
{
	kill_within(400, fork_exec_and_exit);
}

/* Works in the kernel, and then sleeps there: the peer reads nothing. */
static void send_for_ever(void)
{
	int pair[2];

	must(socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
	sendfile(pair[0], open("/dev/urandom", O_RDONLY), NULL, 1 << 30);
}

static void call_at_length(void)
{
	pthread_t thread;

	own_file = open("/proc/self/exe", O_RDONLY);
	become_nobody();
	if (random() % 2)
		pthread_create(&thread, NULL, remap_code, NULL);
	descend(random() % 100 + 1, send_for_ever);
}

/* The tracer's worker walks these stacks, while they lose their mappings or are killed. */
void run_long_calls(void)
{
	kill_within(400, call_at_length);
}

/* Takes the memory that the page cache had, but stops short of waking the OOM killer. */
void press_memory(void)
{
	long long size = (memory_kb("MemAvailable") - 48 * 1024) * 1024;
	char *memory;

	check_min(size, 1);
	memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	check(memory != MAP_FAILED, "mmap: %m");
	for (long long at = 0; at < size; at += getpagesize()) {
		if (at % (4 << 20) == 0 && memory_kb("MemAvailable") < 48 * 1024)
			break;
		memory[at] = 1;
	}
	sleep_ms(1000);
	must(munmap(memory, size));
	sleep_ms(3000);
}
