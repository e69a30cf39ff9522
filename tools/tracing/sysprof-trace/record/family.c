// SPDX-License-Identifier: GPL-2.0
/*
 * Once a thread is in set_event_pid, the kernel adds whatever it forks. What it
 * forked between our look at /proc and our write is found by looking again, until
 * the kernel's list lacks nothing. Each write waits for an RCU grace period, so
 * all threads go in one.
 */
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "decode/fields.h"
#include "record/family.h"
#include "util/table.h"

#define INITIAL_PID_NS	0xeffffffc
#define PID_FILE	"set_event_pid"
#define MAX_LOOKS	100

struct process {
	int		pid;
	int		parent;
	bool		is_member;
};

struct family {
	struct arena	arena;
	struct map	processes;	/* all that have been seen, by PID */
	struct map	members;	/* threads that have been seen to belong, by ID */
	int		*threads;	/* those of the latest look */
	size_t		nr_threads;
	size_t		room;
};

static int check_namespace(void)
{
	struct stat ns;

	if (stat("/proc/self/ns/pid", &ns) || ns.st_ino == INITIAL_PID_NS)
		return 0;
	return fail("the tracer takes the host's PIDs; %s",
		    "record from outside this container, or use -a");
}

static int append_pids(struct instance *instance, const char *list)
{
	if (tracefs_instance_file_append(instance->tracefs, PID_FILE, list) < 0)
		return fail("cannot write the tracing file " PID_FILE ": %s", strerror(errno));
	return 0;
}

int choose_command(struct instance *instance, struct command *command)
{
	char text[16];

	if (check_namespace())
		return -1;
	/* Unlike set_event_pid, this adds nothing to forks and context switches. */
	if (command->is_only_child && instance_has_setting(instance, "ancestor"))
		return command_adopt_orphans(command) ?:
		       instance_set_number(instance, "ancestor", getpid());
	snprintf(text, sizeof(text), "%d", command->pid);
	return append_pids(instance, text);
}

/* 0 if it has ended. Its name, which stands before, may hold anything. */
static int parent_of(int pid)
{
	char text[256], *after_name;
	int fd, len, parent;

	snprintf(text, sizeof(text), "/proc/%d/stat", pid);
	fd = open(text, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return 0;
	len = read(fd, text, sizeof(text) - 1);
	close(fd);
	text[MAX(len, 0)] = '\0';
	after_name = strrchr(text, ')');
	return after_name && sscanf(after_name, ") %*c %d", &parent) == 1 ? parent : 0;
}

static struct process *process_of(struct family *family, int pid)
{
	struct process *process = map_get(&family->processes, pid, 0);

	if (!process) {
		process = arena_alloc(&family->arena, sizeof(*process));
		*process = (struct process){ .pid = pid, .parent = parent_of(pid) };
		map_set(&family->processes, pid, 0, process);
	}
	return process;
}

/* The next of a directory's names that is a number, or 0. */
static int next_id(DIR *dir)
{
	for (struct dirent *entry; (entry = readdir(dir));) {
		if (isdigit(*entry->d_name))
			return atoi(entry->d_name);
	}
	return 0;
}

static void list_threads(struct family *family, int pid)
{
	char path[32];
	DIR *threads;

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	threads = opendir(path);
	if (!threads)
		return;
	for (int tid; (tid = next_id(threads));) {
		family->threads = xgrow(family->threads, &family->room, family->nr_threads + 1,
					sizeof(tid));
		family->threads[family->nr_threads++] = tid;
		map_set(&family->members, tid, 0, family);
	}
	closedir(threads);
}

/* Lists the threads of all members that there are now. */
static int look(struct family *family)
{
	DIR *proc = opendir("/proc");
	struct process *process;
	bool grew = true;

	if (!proc)
		return fail("cannot read /proc: %s", strerror(errno));
	for (int pid; (pid = next_id(proc));)
		process_of(family, pid);
	closedir(proc);

	family->nr_threads = 0;
	for (size_t at = 0; (process = map_next(&family->processes, &at));) {
		if (process->is_member)
			list_threads(family, process->pid);
	}
	while (grew) {
		grew = false;
		for (size_t at = 0; (process = map_next(&family->processes, &at));) {
			if (process->is_member || process->pid == getpid() ||
			    !map_get(&family->members, process->parent, 0))
				continue;
			process->is_member = true;
			/* If it has just ended, its children still belong. */
			map_set(&family->members, process->pid, 0, family);
			list_threads(family, process->pid);
			grew = true;
		}
	}
	return 0;
}

/* The threads of the latest look that live and that the kernel lacks, for the caller to free. */
static char *missing_threads(struct family *family, struct instance *instance)
{
	char *text = tracefs_instance_file_read(instance->tracefs, PID_FILE, NULL), *end;
	struct map listed = {};
	const char *at = text;
	u64 tid;

	for (; at && take_dec(&at, &tid); at += !!*at)
		map_set(&listed, tid, 0, family);
	free(text);

	text = xcalloc(family->nr_threads + 1, sizeof("2147483647"));
	end = text;
	for (size_t i = 0; i < family->nr_threads; i++) {
		tid = family->threads[i];
		/* The kernel takes a thread off its list when it is gone. */
		if (!map_get(&listed, tid, 0) && (!listed.used || sched_getscheduler(tid) >= 0))
			end += sprintf(end, "%d ", family->threads[i]);
	}
	map_free(&listed);
	return text;
}

static int choose_members(struct family *family, struct instance *instance)
{
	for (int looks = 0; looks < MAX_LOOKS; looks++) {
		char *missing;
		bool complete;
		int err;

		if (look(family))
			return -1;
		missing = missing_threads(family, instance);
		complete = !*missing;
		err = complete ? 0 : append_pids(instance, missing);
		free(missing);
		/* An empty list would choose the whole machine. */
		if (complete && !looks)
			return fail("the processes to record have ended");
		if (complete || err)
			return err;
	}
	return fail("the processes fork faster than they can be listed; use --cgroup or -a");
}

int choose_families(struct instance *instance, const int *pids, unsigned int nr)
{
	struct family family = {};
	int err = check_namespace();

	for (unsigned int i = 0; i < nr && !err; i++) {
		if (sched_getscheduler(pids[i]) < 0 && errno == ESRCH)
			err = fail("there is no process %d", pids[i]);
		process_of(&family, pids[i])->is_member = true;
	}
	err = err ?: choose_members(&family, instance);
	free(family.threads);
	map_free(&family.members);
	map_free(&family.processes);
	arena_free(&family.arena);
	return err;
}
