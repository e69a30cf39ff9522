// SPDX-License-Identifier: GPL-2.0
/* Code and tables that change, vanish or lie, and tasks that leave with samples deferred. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "trace.h"

#define SECOND	"../selftest2"

typedef void plugin_fn(void (*work)(void));

static void *load(const char *name, plugin_fn **function)
{
	char path[PATH_MAX];
	void *library;

	snprintf(path, sizeof(path), "%s/%s.so", start_dir, name);
	library = dlopen(path, RTLD_LAZY);
	check(library, "%s", dlerror());
	*function = dlsym(library, name);
	return library;
}

static __frame void work_a_while(void)
{
	for (int i = 0; i < 10; i++)
		inner();
}

#define IN_PLUGIN(name)					\
	static __frame void in_##name(void)		\
	{						\
		plugin_fn *function;			\
		void *library = load(#name, &function);	\
							\
		function(work_a_while);			\
		dlclose(library);			\
	}
IN_PLUGIN(small_plugin)
IN_PLUGIN(large_plugin)

static __frame void swap_plugins(void)
{
	for (;;) {
		in_small_plugin();
		in_large_plugin();
	}
}

TEST(a_rule_does_not_outlive_its_library)
{
	struct trace *trace = profile(spawn(swap_plugins), 1000);
	int small =
		check_user(trace, "spin ... in_small_plugin ...",
			   "root: spin inner * small_plugin in_small_plugin swap_plugins" SPAWNED);
	int large =
		check_user(trace, "spin ... in_large_plugin ...",
			   "root: spin inner * large_plugin in_large_plugin swap_plugins" SPAWNED);

	check_min(small, 20);
	check_min(large, 20);
	check_eq(small + large, count_samples(trace, NULL, "spin ..."));
}

/* Runs one library, then overwrites it with the other, which only has another frame. */
static __frame void patch_in_place(void)
{
	plugin_fn *small, *large;
	size_t size = 2 * getpagesize();

	load("small_plugin", &small);
	load("large_plugin", &large);
	/* The throttle may hold samples back for a while after loading. */
	for (int i = 1; i % 20 || stat_now("samples") < 200; i++)
		small(work_a_while);
#ifndef __x86_64__
	size /= 2;
#endif
	must(mprotect(page_of(small), size, PROT_READ | PROT_WRITE | PROT_EXEC));
	memcpy(page_of(small), page_of(large), size);
	__builtin___clear_cache(page_of(small), page_of(small) + size);
	must(mprotect(page_of(small), size, PROT_READ | PROT_EXEC));
	raise(SIGSTOP);
	for (;;)
		small(inner);
}

TEST(a_rule_does_not_outlive_a_patch)
{
	pid_t pid = start_sampling(patch_in_place);
	struct trace *trace;

	must(waitpid(pid, NULL, WUNTRACED));
	trace = profile_user(pid, 200);
	check_min(check_user(trace, "spin inner work_a_while ...",
			     "root: spin inner * small_plugin patch_in_place" SPAWNED), 5);
	check_min(check_user(trace, "spin inner *_plugin ...",
			     "root: spin inner small_plugin patch_in_place" SPAWNED), 20);
}

/* The stacks of the two are alike, word for word, but for their innermost and outer frames. */
#define SIDE(name, rounds)						\
	static __frame void name##_work(void)				\
	{								\
		spin(rounds);						\
		keep_frame();						\
	}								\
	static __frame void name##_side(void)				\
	{								\
		descend(8, name##_work);				\
		keep_frame();						\
	}
SIDE(left, SPIN_ROUNDS)
SIDE(right, SPIN_ROUNDS + 1)

static __frame void change_sides(void)
{
	for (;;) {
		left_side();
		right_side();
	}
}

TEST(an_earlier_stack_lends_no_frame_that_has_changed)
{
	struct trace *trace = profile(spawn(change_sides), 400);

#define ON_SIDE(name) "root: spin " name "_work * * * * * * * * " name "_side change_sides" SPAWNED
	check_min(check_user(trace, "spin left_work ...", ON_SIDE("left")), 50);
	check_min(check_user(trace, "spin right_work ...", ON_SIDE("right")), 50);
}

static int drop_pages(struct dl_phdr_info *info, size_t size, void *unused)
{
	for (__auto_type segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
	     segment++)
		if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W))
			madvise(page_of((void *)info->dlpi_addr + segment->p_vaddr),
				segment->p_memsz, MADV_DONTNEED);
	return !size && unused;
}

static __frame void with_nothing_resident(void)
{
	for (;;) {
		dl_iterate_phdr(drop_pages, NULL);
		work_a_while();
		keep_frame();
	}
}

TEST(pages_that_are_not_present_cost_no_stacks)
{
	struct trace *trace = profile(spawn(with_nothing_resident), 300);

	check_min(check_user(trace, "spin ...",
			     "root: spin inner ... with_nothing_resident" SPAWNED),
		  50);
}

/* Damages all of a library that a rule finder reads, while a call into it is under way. */
static void *victim;
static size_t victim_size;

static __frame void damage_and_spin(void)
{
	must(mprotect(victim, victim_size, PROT_READ | PROT_WRITE | PROT_EXEC));
	for (srandom(1); ; inner()) {
		for (int i = 0; i < 256; i++)
			((char *)victim)[random() % victim_size] = random();
	}
}

static int find_victim(struct dl_phdr_info *info, size_t size, void *unused)
{
	if (!strstr(info->dlpi_name, "small_plugin"))
		return !size && unused;
	victim = (void *)info->dlpi_addr;
	for (int i = 0; i < info->dlpi_phnum; i++)
		if (info->dlpi_phdr[i].p_type == PT_LOAD && !(info->dlpi_phdr[i].p_flags & PF_W))
			victim_size = info->dlpi_phdr[i].p_vaddr + info->dlpi_phdr[i].p_memsz;
	return 1;
}

static void call_into_damage(void)
{
	plugin_fn *function;

	load("small_plugin", &function);
	dl_iterate_phdr(find_victim, NULL);
	function(damage_and_spin);
}

TEST(damaged_code_and_tables_end_the_walk_with_a_reason)
{
	struct trace *trace = profile(spawn(call_into_damage), 600);

	check_min(check_user(trace, "spin ...", "spin inner damage_and_spin ..."), 100);
	check_min(trace->nr_samples - stat_now("stop_root"), 50);
}

/* The first ticks in a new process are deferred, since nothing is known of it yet. */
static void long_system_call(void)
{
	munmap(mmap(NULL, 4 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0),
	       4 << 20);
}

static __frame void leave(int how)
{
	if (how == 0)
		execl("/proc/self/exe", "changes", "--nothing", NULL);
	else if (how == 1)
		_exit(0);
	for (;;)
		long_system_call();
}

static __frame void fork_and_leave(void)
{
	close(STDOUT_FILENO);
	for (int i = 0; ; i++) {
		pid_t pid = fork();

		if (!pid)
			leave(i % 3);
		if (i % 3 == 2) {
			sleep_ms(5);
			kill(pid, SIGKILL);
		}
		waitpid(pid, NULL, 0);
	}
}

TEST_BOTH(exec_exit_and_kill_finish_their_deferred_samples)
{
	struct trace *trace;
	pid_t pid;

	set("buffer_size_kb", "8192");
	set("options/event-fork", "1");
	pid = start_sampling(fork_and_leave);
	await_stat("samples", 2000);
	/* Stopping will cut short the samples of a child that is in a system call then. */
	check_eq(stat_now("stop_unfinished"), 0);
	finish(pid);
	trace = stop_and_read();
	check_min(stat_now("deferred"), 30);
	check_eq(stat_now("pending"), 0);
	check_min(check_user(trace, "... leave ...", "root|no_rule: ... leave fork_and_leave ..."),
		  20);
}

TEST(an_instance_can_go_while_samples_are_deferred)
{
	long long deferred = 0;

	release(spawn(fork_and_leave));
	for (int i = 0; i < 10 || !deferred; i++) {
		must(mkdir(SECOND, 0700));
		must(chdir(SECOND));
		sampling_on();
		sleep_ms(30);
		deferred += stat_now("deferred");
		must(chdir("../selftest"));
		must(rmdir(SECOND));
	}
	check_eq(count_timers(-1), 0);
}

#ifdef __x86_64__
static __frame void call_generated(void)
{
	/* push %rbp; mov %rsp, %rbp; sub $32, %rsp; call *%rdi; leave; ret */
	static const char code[] = "\x55\x48\x89\xe5\x48\x83\xec\x20\xff\xd7\xc9\xc3";
	plugin_fn *function = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(function, code, sizeof(code));
	for (;;)
		function(inner);
}

TEST(generated_code_is_crossed_by_its_frame_pointer)
{
	struct trace *trace = profile(spawn(call_generated), 100);

	check_min(check_user(trace, "spin ...", "root: spin inner @ call_generated" SPAWNED), 50);
}

TEST(the_switch_turns_the_tables_off)
{
	set("sysprof_eh_frame", "0");
	profile(spawn(outer), 50);
	check_eq(stat_now("user_stacks_whole"), 0);
}
#endif
