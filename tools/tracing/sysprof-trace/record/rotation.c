// SPDX-License-Identifier: GPL-2.0
/* Finished files are queued for the rotation process as time stamps in a pipe. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/rotation.h"

#define QUEUE_BYTES	(1 << 20)
#define EXIT_CANNOT_RUN	126

struct kept_file {
	char			*name;
	struct kept_file	*next;
};

/* Oldest first. */
struct kept_files {
	struct kept_file	*first;
	struct kept_file	**end;
	u64			nr;
};

static void append_file(struct kept_files *files, char *name)
{
	struct kept_file *file = xcalloc(1, sizeof(*file));

	file->name = name;
	*files->end = file;
	files->end = &file->next;
	files->nr++;
}

static void find_earlier_files(const struct series *series, struct kept_files *files)
{
	struct dirent **entries = NULL;
	int nr = scandirat(series->dir, ".", &entries, NULL, alphasort);

	for (int i = 0; i < nr; i++) {
		if (series_has(series, entries[i]->d_name))
			append_file(files, xstrdup(entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
}

/* It keeps one at least, so the list's end stays where it is. */
static void remove_oldest(const struct rotation *rotation, struct kept_files *files)
{
	for (; files->nr > rotation->keep; files->nr--) {
		struct kept_file *file = files->first;

		/* The command may have moved it. */
		if (unlinkat(rotation->series->dir, file->name, 0) && errno != ENOENT)
			warning("cannot remove %s%s: %s", rotation->series->prefix, file->name,
				strerror(errno));
		files->first = file->next;
		free(file->name);
		free(file);
	}
}

/* The path is an argument of the shell, and never a part of the text that it reads. */
static void run_command(const struct rotation *rotation, const char *name)
{
	char *script = xasprintf("%s \"$@\"", rotation->command);
	char *path = xasprintf("%s%s", rotation->series->prefix, name);
	int pid = fork(), status;

	if (!pid) {
		dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
		execl("/bin/sh", "sh", "-c", script, "--then", path, NULL);
		_exit(EXIT_CANNOT_RUN);
	}
	if (pid < 0 || TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0)
		warning("cannot run the --then command on %s: %s", path, strerror(errno));
	else if (WIFSIGNALED(status))
		warning("the --then command was killed on %s: %s", path,
			strsignal(WTERMSIG(status)));
	else if (status)
		warning("the --then command failed on %s, with status %d", path,
			WEXITSTATUS(status));
	free(path);
	free(script);
}

static void ignore_signal(int signal)
{
	(void)signal;
}

static void serve(const struct rotation *rotation, struct kept_files *files, int queue)
{
	u64 msec;

	/* What ends the recording must not end the work on its last files. */
	setpgid(0, 0);
	catch_interrupts();
	/* Unlike SIG_IGN, a handler is not passed on to the command. */
	signal(SIGPIPE, ignore_signal);
	signal(SIGTTOU, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	while (TEMP_FAILURE_RETRY(read(queue, &msec, sizeof(msec))) == sizeof(msec)) {
		char *name = series_name(rotation->series, msec);

		if (rotation->command)
			run_command(rotation, name);
		append_file(files, name);
		remove_oldest(rotation, files);
	}
}

int rotation_start(struct rotation *rotation)
{
	struct kept_files files = { .end = &files.first };
	int queue[2];

	if (pipe2(queue, O_CLOEXEC))
		return fail("cannot make a pipe: %s", strerror(errno));
	/* Now, when none of them is this recording's. */
	find_earlier_files(rotation->series, &files);
	rotation->pid = fork();
	if (!rotation->pid) {
		close(queue[1]);
		serve(rotation, &files, queue[0]);
		_exit(0);
	}
	if (rotation->pid < 0) {
		fail("cannot start a process: %s", strerror(errno));
		close(queue[1]);
	}
	close(queue[0]);
	for (struct kept_file *next; files.first; files.first = next) {
		next = files.first->next;
		free(files.first->name);
		free(files.first);
	}
	if (rotation->pid < 0)
		return -1;
	rotation->queue = queue[1];
	fcntl(rotation->queue, F_SETFL, O_NONBLOCK);
	fcntl(rotation->queue, F_SETPIPE_SZ, QUEUE_BYTES);
	return 0;
}

static u64 files_waiting(const struct rotation *rotation)
{
	int bytes = 0;

	ioctl(rotation->queue, FIONREAD, &bytes);
	return bytes / sizeof(u64);
}

void rotation_add(struct rotation *rotation, u64 msec)
{
	u64 waiting = files_waiting(rotation);

	if (rotation->command && waiting >= rotation->keep && !rotation->is_behind)
		warning("the --then command is falling behind; the files that wait are kept");
	rotation->is_behind = waiting >= rotation->keep || (waiting && rotation->is_behind);
	if (write_all(rotation->queue, &msec, sizeof(msec))) {
		const char *why = errno == EAGAIN ? "too many files wait" : strerror(errno);
		char *name = series_name(rotation->series, msec);

		warning("%s%s is left as it is: %s", rotation->series->prefix, name, why);
		free(name);
	}
}

int rotation_finish(struct rotation *rotation)
{
	u64 waiting = files_waiting(rotation);

	interrupted = 0;
	if (rotation->command && waiting > 1 && isatty(STDERR_FILENO))
		notice("%" PRIu64 " files wait for --then; Ctrl-C leaves them", waiting);
	close(rotation->queue);
	while (!interrupted) {
		if (waitpid(rotation->pid, NULL, 0) > 0 || errno != EINTR)
			return 0;
	}
	kill(rotation->pid, SIGKILL);
	kill(-rotation->pid, SIGTERM);
	waitpid(rotation->pid, NULL, 0);
	return rotation->command ? fail("the --then command has not run on the last files") : 0;
}
