// SPDX-License-Identifier: GPL-2.0
/* Runs the recorded command, which must exist before sampling can be confined to it. */
#include <errno.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/command.h"

#define EXIT_CANNOT_RUN	126
#define EXIT_NOT_FOUND	127
#define EXIT_SIGNAL	128

/* Waits for a byte. If the program cannot be run, answers with the reason. */
static void run(char **argv, int link)
{
	char go;
	int err;

	signal(SIGXFSZ, SIG_DFL);
	if (read(link, &go, 1) != 1)
		_exit(1);
	execvp(argv[0], argv);
	err = errno;
	write_all(link, &err, sizeof(err));
	_exit(err == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

/* A shell that runs us by exec leaves us its own. */
static bool has_children(void)
{
	siginfo_t info;

	return !waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL);
}

int command_prepare(struct command *command, char **argv)
{
	bool is_only_child = !has_children();
	int link[2];

	/* If it was ignored, the status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, link))
		return fail("cannot run %s: %s", argv[0], strerror(errno));
	*command = (struct command){
		.argv = argv, .pid = fork(), .is_only_child = is_only_child, .link = link[0],
	};
	if (!command->pid) {
		close(link[0]);
		run(argv, link[1]);
	}
	close(link[1]);
	if (command->pid > 0)
		return 0;
	command->pid = 0;
	close(link[0]);
	return fail("cannot run %s: %s", argv[0], strerror(errno));
}

int command_release(struct command *command)
{
	int err;

	send(command->link, "", 1, MSG_NOSIGNAL);
	if (TEMP_FAILURE_RETRY(read(command->link, &err, sizeof(err))) != sizeof(err))
		return 0;
	return fail("cannot run %s: %s", command->argv[0], strerror(err));
}

int command_adopt_orphans(struct command *command)
{
	if (prctl(PR_SET_CHILD_SUBREAPER, 1))
		return fail("cannot adopt the command's orphans: %s", strerror(errno));
	command->adopts_orphans = true;
	return 0;
}

static bool reap(struct command *command, int flags)
{
	int pid, status;

	if (command->ended)
		return true;
	do {
		pid = waitpid(command->adopts_orphans ? -1 : command->pid, &status, flags);
		if (pid <= 0)
			return false;
	} while (pid != command->pid);
	command->status = WIFSIGNALED(status) ? EXIT_SIGNAL + WTERMSIG(status) :
						WEXITSTATUS(status);
	command->ended = true;
	return true;
}

bool command_ended(struct command *command)
{
	return command->pid && reap(command, WNOHANG);
}

void command_finish(struct command *command, int signal)
{
	if (!command->pid)
		return;
	close(command->link);
	while (!command_ended(command)) {
		interrupted = 0;
		if (signal)
			kill(command->pid, signal);
		if (!reap(command, 0) && errno != EINTR)
			break;
		signal = interrupted;
	}
}
