// SPDX-License-Identifier: GPL-2.0
/*
 * Rules belong to a file: every process gets them, wherever it has put the code,
 * and none can change them for another. Each test samples its processes one after
 * the other in one session, so that the later ones meet what the earlier have left.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "trace.h"

#define COPY		"/tmp/plugin.so"
#define SAMPLES		100
/* Longer than a clock tick, within which a file's time stamp does not show a change. */
#define SETTLE_MS	30

typedef void plugin_fn(void (*work)(void));

static char *path_of(const char *name)
{
	char *path;

	must(asprintf(&path, "%s/%s.so", start_dir, name));
	return path;
}

static plugin_fn *load_from(const char *path, const char *name)
{
	void *library = dlopen(path, RTLD_NOW);

	check(library, "%s", dlerror());
	return dlsym(library, name);
}

static plugin_fn *load(const char *name)
{
	return load_from(path_of(name), name);
}

static __frame void call_plugin(plugin_fn *plugin)
{
	for (;;)
		plugin(inner);
}

static void sample_for_a_while(pid_t pid)
{
	sample_only(pid);
	await_stat("user", SAMPLES);
	finish(pid);
}

/* All samples of the work under @function are whole, and there are enough of them. */
static void check_whole(const struct trace *trace, const char *function)
{
	char pattern[256];

	snprintf(pattern, sizeof(pattern), "root: spin inner * call_plugin %s" SPAWNED, function);
	note("%s", function);
	check_min(count_samples(trace, NULL, pattern), SAMPLES / 4);
	check_user(trace, "spin ...", "root: spin inner * call_plugin *" SPAWNED);
}

static __frame void untouched(void)
{
	call_plugin(load("small_plugin"));
	keep_frame();
}

/* A plugin's code is in one page, and on x86 its tables are in the next. */
static size_t plugin_size(void)
{
#ifdef __x86_64__
	return 2 * getpagesize();
#else
	return getpagesize();
#endif
}

static __frame void patched_by_mprotect(void)
{
	plugin_fn *small = load("small_plugin");
	char *page = page_of(small);

	must(mprotect(page, plugin_size(), PROT_READ | PROT_WRITE | PROT_EXEC));
	memcpy(page, page_of(load("large_plugin")), plugin_size());
	__builtin___clear_cache(page, page + plugin_size());
	must(mprotect(page, plugin_size(), PROT_READ | PROT_EXEC));
	call_plugin(small);
	keep_frame();
}

/* As a debugger does it: the mapping keeps its permissions. */
static __frame void patched_through_proc(void)
{
	plugin_fn *large = load("large_plugin"), *small = load("small_plugin");

	must(pwrite(open("/proc/self/mem", O_WRONLY), page_of(large), plugin_size(),
		    (uintptr_t)page_of(small)));
	call_plugin(small);
	keep_frame();
}

TEST(a_private_write_neither_plants_a_rule_nor_gets_the_files)
{
	struct trace *trace;

	sample_for_a_while(spawn(patched_by_mprotect));
	sample_for_a_while(spawn(untouched));
	sample_for_a_while(spawn(patched_through_proc));
	sample_for_a_while(spawn(untouched));
	trace = stop_and_read();
	check_whole(trace, "patched_by_mprotect");
	check_whole(trace, "patched_through_proc");
	check_whole(trace, "untouched");
}

#ifdef __x86_64__
static __frame void with_forged_tables(void)
{
	plugin_fn *large = load("large_plugin"), *small = load("small_plugin");
	char *tables = page_of(small) + getpagesize();

	must(mprotect(tables, getpagesize(), PROT_READ | PROT_WRITE));
	memcpy(tables, page_of(large) + getpagesize(), getpagesize());
	call_plugin(small);
	keep_frame();
}

TEST(tables_are_read_from_the_file_and_not_from_the_process)
{
	struct trace *trace;

	sample_for_a_while(spawn(with_forged_tables));
	sample_for_a_while(spawn(untouched));
	trace = stop_and_read();
	check_whole(trace, "with_forged_tables");
	check_whole(trace, "untouched");
}
#endif

static uintptr_t return_address;

static __frame void note_return_address(void)
{
	return_address = (uintptr_t)__builtin_return_address(0);
}

/* Where in its file the plugin goes on after its call. */
static unsigned long offset_after_call(void)
{
	void *library = dlopen(path_of("small_plugin"), RTLD_NOW);
	plugin_fn *plugin = dlsym(library, "small_plugin");
	Dl_info info;

	plugin(note_return_address);
	dladdr(plugin, &info);
	must(dlclose(library));
	return return_address - (uintptr_t)info.dli_fbase;
}

/* A breakpoint just after the call hides the rest of the function from a search of the code. */
TEST(a_uprobe_plants_no_rule_for_a_later_process)
{
	int events = open(TRACING "/uprobe_events", O_WRONLY | O_APPEND);
	struct trace *trace;

	must(dprintf(events, "p:selftest/plugin %s:%#lx\n", path_of("small_plugin"),
		     offset_after_call()));
	set("events/selftest/plugin/enable", "1");
	sample_for_a_while(spawn(untouched));
	set("events/selftest/plugin/enable", "0");
	trace = read_trace("trace");
	must(dprintf(events, "-:selftest/plugin\n"));
	check(next_entry(trace, NULL, "plugin:"), "the probe never fired");
	check_min(count_samples(trace, NULL, "spin inner small_plugin ..."), SAMPLES / 4);

	set("trace", "\n");
	sample_for_a_while(spawn(untouched));
	check_whole(stop_and_read(), "untouched");
}

/* Keeps the inode and, as both builds are equally long, the size. */
static void write_copy(const char *name)
{
	int fd = open(COPY, O_WRONLY | O_CREAT, 0700);
	size_t size;
	char *bytes = read_file(path_of(name), &size);

	check_eq(write(fd, bytes, size), size);
	must(close(fd));
	sleep_ms(SETTLE_MS);
}

static __frame void old_contents(void)
{
	call_plugin(load_from(COPY, "small_plugin"));
	keep_frame();
}

static __frame void new_contents(void)
{
	call_plugin(load_from(COPY, "large_plugin"));
	keep_frame();
}

TEST(a_file_rewritten_in_place_loses_its_rules)
{
	struct trace *trace;

	write_copy("small_plugin");
	sample_for_a_while(spawn(old_contents));
	write_copy("large_plugin");
	sample_for_a_while(spawn(new_contents));
	trace = stop_and_read();
	check_whole(trace, "old_contents");
	check_whole(trace, "new_contents");
}

static __frame void rewritten_while_mapped(void)
{
	plugin_fn *plugin = load_from(COPY, "small_plugin");

	while (stat_now("user") < SAMPLES)
		for (int i = 0; i < 100; i++)
			plugin(inner);
	write_copy("large_plugin");
	__builtin___clear_cache(page_of(plugin), page_of(plugin) + plugin_size());
	raise(SIGSTOP);
	call_plugin(plugin);
	keep_frame();
}

TEST(a_file_rewritten_while_it_is_mapped_loses_its_rules)
{
	pid_t pid;

	write_copy("small_plugin");
	pid = start_sampling(rewritten_while_mapped);
	must(waitpid(pid, NULL, WUNTRACED));
	check_min(count_samples(read_trace("trace"), NULL,
				"root: spin inner * rewritten_while_mapped" SPAWNED), SAMPLES / 4);
	set("trace", "\n");
	sample_for_a_while(pid);
	check_whole(stop_and_read(), "rewritten_while_mapped");
}

/* As loaders do to get huge pages. */
static __frame void with_moved_text(void)
{
	plugin_fn *plugin = load("small_plugin");
	size_t size = getpagesize();
	char *page = page_of(plugin);
	char *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(copy, page, size);
	must(mprotect(copy, size, PROT_READ | PROT_EXEC));
	check(mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, page) == page, "mremap: %m");
	__builtin___clear_cache(page, page + size);
	call_plugin(plugin);
	keep_frame();
}

TEST(text_moved_to_anonymous_memory_keeps_its_tables_and_its_name)
{
	struct trace *trace = profile_user(spawn(with_moved_text), SAMPLES);

	check_whole(trace, "with_moved_text");
	check_user(trace, "spin ...", "spin inner small_plugin ...");
}

/* patchelf puts the ELF header into a writable segment, apart from the code. */
TEST(a_program_that_patchelf_has_rewritten_keeps_its_tables)
{
	struct trace *trace = profile_user(spawn_program("subject-patchelf", "endless"), SAMPLES);

	check_min(check_user(trace, "endless_leaf ...",
			     "root: endless_leaf endless main ... _start|__start"), SAMPLES / 2);
}
