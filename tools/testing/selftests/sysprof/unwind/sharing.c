// SPDX-License-Identifier: GPL-2.0
/* Rules belong to a file: every process gets them, and none can change them for another. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "trace.h"

#define COPY		"/tmp/sharing.so"
#define SAMPLES		100
/* Longer than a clock tick, within which a file's time stamp does not show a change. */
#define SETTLE_MS	30

#define WHOLE		"root: spin inner * call_plugin" SPAWNED

typedef void plugin_fn(void (*work)(void));

static plugin_fn *plugin;

static char *plugin_path(const char *name)
{
	char *path;

	must(asprintf(&path, "%s/%s.so", start_dir, name));
	return path;
}

static plugin_fn *load(const char *path, const char *name)
{
	void *library = dlopen(path, RTLD_NOW);

	check(library, "%s", dlerror());
	return dlsym(library, name);
}

static __frame void call_plugin(void)
{
	for (;;)
		plugin(inner);
}

/* Samples a process from spawn() in the session that is running, and ends it. */
static struct trace *add_profile(pid_t pid)
{
	set("trace", "\n");
	sample_only(pid);
	await_stat("user", SAMPLES);
	finish(pid);
	return stop_and_read();
}

/* Rules are kept only while something is sampled, and the module stops between profiles. */
static void keep_rules(void)
{
	must(mkdir("../keeper", 0700));
	must(chdir("../keeper"));
	set("set_event_pid", "%d", 1);
	sampling_on();
	must(chdir("../selftest"));
}

static void drop_rules(void)
{
	must(chdir("../keeper"));
	sampling_off();
	must(chdir("../selftest"));
	must(rmdir("../keeper"));
}

static void check_whole(pid_t pid)
{
	check_min(check_user(add_profile(pid), "spin ...", WHOLE), SAMPLES / 2);
}

/* Both builds have their code in one page, and on x86 their tables in the next. */
static size_t plugin_size(void)
{
#ifdef __mips__
	return getpagesize();
#else
	return 2 * getpagesize();
#endif
}

static plugin_fn *other_build;

static void patch_by_mprotect(void)
{
	must(mprotect(page_of(plugin), plugin_size(), PROT_READ | PROT_WRITE | PROT_EXEC));
	memcpy(page_of(plugin), page_of(other_build), plugin_size());
	__builtin___clear_cache(page_of(plugin), page_of(plugin) + plugin_size());
	must(mprotect(page_of(plugin), plugin_size(), PROT_READ | PROT_EXEC));
	call_plugin();
}

/* As a debugger does it: the mapping keeps its permissions. */
static void patch_by_proc(void)
{
	must(pwrite(open("/proc/self/mem", O_WRONLY), page_of(other_build), plugin_size(),
		    (uintptr_t)page_of(plugin)));
	call_plugin();
}

TEST(a_private_write_plants_no_rule_for_another_process)
{
	void (*patchers[])(void) = { patch_by_mprotect, patch_by_proc };

	plugin = load(plugin_path("small_plugin"), "small_plugin");
	other_build = load(plugin_path("large_plugin"), "large_plugin");
	keep_rules();
	/* The first writer comes before the file's rules are known, and the second after. */
	for (int i = 0; i < 2; i++) {
		check_min(check_user(add_profile(spawn(patchers[i])), "spin ...",
				     "root: spin inner small_plugin call_plugin ..." SPAWNED),
			  SAMPLES / 2);
		check_whole(spawn(call_plugin));
	}
	drop_rules();
}

#ifdef __x86_64__
static void wipe_tables(void)
{
	char *tables = page_of(plugin) + getpagesize();

	must(mprotect(tables, getpagesize(), PROT_READ | PROT_WRITE));
	memset(tables, 0xff, getpagesize());
	call_plugin();
}

TEST(tables_are_read_from_the_file_and_not_from_the_process)
{
	plugin = load(plugin_path("small_plugin"), "small_plugin");
	check_min(check_user(add_profile(spawn(wipe_tables)), "spin ...",
			     "root: spin inner small_plugin call_plugin ..." SPAWNED), SAMPLES / 2);
}
#endif

static uintptr_t return_address;

static __frame void note_return_address(void)
{
	return_address = (uintptr_t)__builtin_return_address(0);
}

/* A breakpoint just after the call hides the rest of the function from a search. */
TEST(a_uprobe_plants_no_rule_for_another_process)
{
	int events = open(TRACING "/uprobe_events", O_WRONLY | O_APPEND);
	struct trace *trace;
	Dl_info library;
	pid_t probed;

	plugin = load(plugin_path("small_plugin"), "small_plugin");
	plugin(note_return_address);
	dladdr(plugin, &library);
	must(dprintf(events, "p:selftest/plugin %s:%#lx\n", library.dli_fname,
		     (unsigned long)(return_address - (uintptr_t)library.dli_fbase)));
	keep_rules();
	probed = spawn(call_plugin);
	set("events/selftest/plugin/enable", "1");
	trace = add_profile(probed);
	set("events/selftest/plugin/enable", "0");
	must(dprintf(events, "-:selftest/plugin\n"));
	check(next_entry(trace, NULL, "plugin:"), "the probe never fired");
	check_min(count_samples(trace, NULL, "spin inner small_plugin ..."), SAMPLES / 4);

	/* This process has had the breakpoint too, so only a new mapping is the file's own. */
	must(dlclose(dlopen(library.dli_fname, RTLD_NOLOAD | RTLD_NOW)));
	check_whole(spawn_program("sharing-subject", library.dli_fname));
	drop_rules();
}
