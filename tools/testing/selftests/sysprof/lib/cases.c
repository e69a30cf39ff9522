// SPDX-License-Identifier: GPL-2.0
/* Runs the tests of one program. */
#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "kselftest.h"
#include "selftest.h"

#define INSTANCE	TRACING "/instances/selftest"
#define MAX_TESTS	128
/* Seconds for a test. They are to end a hang, not to hurry a guest on a busy host. */
#define TIME_LIMIT	300
#define DEBUG_LIMIT	1500

static struct test {
	const char	*name;
	const char	*suffix;
	void		(*run)(void);
	bool		packed;
} tests[MAX_TESTS];
static int nr_tests;

const char *start_dir;

void add_test(const char *name, void (*run)(void), enum test_kind kind)
{
	bool two_streams = kind == FOR_BOTH_STREAMS && !using_module();

	if (kind == (using_module() ? FOR_BUILT_IN : FOR_MODULE))
		return;
	check_range(nr_tests, 0, MAX_TESTS - 2);
	if (two_streams)
		tests[nr_tests++] = (struct test){ name, " (classic)", run, false };
	tests[nr_tests++] = (struct test){ name, two_streams ? " (packed)" : "", run, true };
}

void note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	printf("# ");
	vprintf(format, args);
	printf("\n");
	va_end(args);
}

void fail_at(const char *file, int line, const char *format, ...)
{
	char *message;
	va_list args;

	va_start(args, format);
	if (vasprintf(&message, format, args) >= 0)
		note("%s:%d: %s", file, line, message);
	va_end(args);
	exit(KSFT_FAIL);
}

void check_range_at(const char *file, int line, const char *what, long long got,
		    long long least, long long most)
{
	if (got < least || got > most)
		fail_at(file, line, "%s is %lld, not %lld to %lld", what, got, least, most);
}

static void show_stats(void)
{
	const char *path = using_module() ? PARAMETERS "/sysprof_stats" : INSTANCE "/sysprof_stats";
	char *stats;

	if (access(path, R_OK))
		return;
	stats = read_file(path, NULL);
	for (char *end = stats; (end = strchr(end, '\n'));)
		*end = ' ';
	note("%s", stats);
}

/* A test may make more instances, if their names begin as its own does. */
static void remove_instances(void)
{
	glob_t found;

	if (glob(INSTANCE "*", 0, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		must(rmdir(found.gl_pathv[i]));
	globfree(&found);
}

static bool passes(const struct test *test)
{
	pid_t pid = fork(), ended;
	int status;

	must(pid);
	if (!pid) {
		setpgid(0, 0);
		alarm(strcmp(getenv("SYSPROF_TARGET") ?: "", "debug") ? TIME_LIMIT : DEBUG_LIMIT);
		/* Such a clock leaps while the guest waits for its host, which has a limit too. */
		if (getenv("SYSPROF_ICOUNT"))
			signal(SIGALRM, SIG_IGN);
		must(mkdir(INSTANCE, 0700));
		must(chdir(INSTANCE));
		if (!using_module())
			set("sysprof_packed", "%d", test->packed);
		test->run();
		exit(KSFT_PASS);
	}
	/* Orphans are ours too. Left as zombies, they would look like a leak. */
	while ((ended = wait(&status)) != pid)
		must(ended);
	if (WIFSIGNALED(status))
		note("%s", WTERMSIG(status) == SIGALRM ? "Timed out" : strsignal(WTERMSIG(status)));
	if (status)
		show_stats();
	kill(-pid, SIGKILL);
	while (wait(NULL) > 0)
		;
	remove_instances();
	/* A test that failed may have left the module unloaded. */
	if (using_module() && access(PARAMETERS, F_OK))
		check_eq(try_load_module("sysprof"), 0);
	restore_parameters();
	return !status;
}

static void choose(char **names)
{
	int kept = 0;

	for (int i = 0; i < nr_tests; i++)
		for (char **name = names; *name; name++)
			if (!strcmp(*name, tests[i].name)) {
				tests[kept++] = tests[i];
				break;
			}
	nr_tests = kept;
	check(kept, "there is no test called %s", *names);
}

int main(int argc, char **argv)
{
	ksft_print_header();
	if (geteuid() || (using_module() && access(TRACING "/" ENABLE_EVENTS, F_OK)))
		ksft_exit_skip("needs root, tracefs, and CONFIG_SYSPROF_TRACER or the module\n");
	if (using_module())
		save_parameters();
	if (argc > 1)
		choose(argv + 1);
	start_dir = get_current_dir_name();
	/* So that we can wait for whatever a test leaves running. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);

	ksft_set_plan(nr_tests);
	for (int i = 0; i < nr_tests; i++)
		ksft_test_result(passes(&tests[i]), "%s%s\n", tests[i].name, tests[i].suffix);
	ksft_finished();
}
