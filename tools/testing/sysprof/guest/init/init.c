// SPDX-License-Identifier: GPL-2.0
/*
 * The first process of every guest. It runs the job in /job, relays its
 * output and reports its status, each on a virtio port of its own, so that
 * neither can be mixed up with the kernel's messages.
 */
#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/reboot.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "init.h"

/* In the order of QEMU's command line. */
enum { PORT_STDOUT, PORT_STDERR, PORT_STATUS, NR_PORTS };

static int ports[NR_PORTS];

int must(int result, const char *what)
{
	if (result < 0) {
		fprintf(stderr, "init: %s: %m\n", what);
		/* Let the console drain. QEMU exits on a reboot. */
		sleep(1);
		reboot(RB_AUTOBOOT);
	}
	return result;
}

static void read_job(struct job *job)
{
	int fd = must(open("/job", O_RDONLY), "/job");
	char *text, *value, **arg, **driver, **module;
	struct stat st;

	must(fstat(fd, &st), "/job");
	text = malloc(st.st_size);
	job->args = calloc(st.st_size, sizeof(char *));
	job->drivers = calloc(st.st_size, sizeof(char *));
	job->modules = calloc(st.st_size, sizeof(char *));
	must(read(fd, text, st.st_size), "/job");
	close(fd);

	clearenv();
	arg = job->args;
	driver = job->drivers;
	module = job->modules;
	for (char *key = text; key < text + st.st_size; key = strchr(value, 0) + 1) {
		value = strchr(key, 0) + 1;
		if (!strcmp(key, "root"))
			job->root = value;
		else if (!strcmp(key, "project"))
			job->project = value;
		else if (!strcmp(key, "dir"))
			job->dir = value;
		else if (!strcmp(key, "merge"))
			job->merge = true;
		else if (!strcmp(key, "env"))
			putenv(value);
		else if (!strcmp(key, "driver"))
			*driver++ = value;
		else if (!strcmp(key, "module"))
			*module++ = value;
		else if (!strcmp(key, "arg"))
			*arg++ = value;
	}
}

/* A port appears some time after its driver starts. Its device follows three 9p ones at most. */
static int open_port(int port)
{
	char path[32];
	int fd = -1;

	for (int tries = 0; fd < 0 && tries < 10000; tries++) {
		snprintf(path, sizeof(path), "/dev/vport%dp%d", tries % 4, port + 1);
		fd = open(path, O_WRONLY | O_CLOEXEC);
		if (fd < 0 && tries > 3)
			usleep(10000);
	}
	return must(fd, "opening a virtio port");
}

static void load_module(const char *path)
{
	int fd = must(open(path, O_RDONLY), path);

	if (syscall(SYS_finit_module, fd, "", 0) && errno != EEXIST)
		must(-1, path);
	close(fd);
}

static void start_loopback(void)
{
	struct ifreq request = { .ifr_name = "lo", .ifr_flags = IFF_UP };
	int fd = must(socket(AF_INET, SOCK_DGRAM, 0), "socket");

	must(ioctl(fd, SIOCSIFFLAGS, &request), "lo");
	close(fd);
}

static void exec_command(char **args, int out, int err)
{
	sigset_t none;
	int status;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setsid();
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(out, STDOUT_FILENO);
	dup2(err, STDERR_FILENO);
	execvp(args[0], args);
	status = errno == ENOENT ? 127 : 126;
	fprintf(stderr, "vm: %s: %m\n", args[0]);
	_exit(status);
}

/* Returns false once the pipe is empty. */
static bool relay(int from, int port)
{
	static char buf[32768];
	ssize_t len = read(from, buf, sizeof(buf));

	for (ssize_t done = 0; done < len;)
		done += must(write(ports[port], buf + done, len - done), "writing to the host");
	return len > 0;
}

/* Reaps orphans too. Returns the status of @command as a shell gives it, or -1. */
static int reap(int signals, pid_t command)
{
	struct signalfd_siginfo info;
	int status;
	pid_t pid;

	must(read(signals, &info, sizeof(info)), "signalfd");
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
		if (pid == command)
			return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return -1;
}

/* A port can be opened only once, so the command gets pipes: /dev/stdout must work. */
static int run(const struct job *job)
{
	struct pollfd fds[3];
	int pipes[2][2], status = -1;
	sigset_t child;
	pid_t command;

	for (int i = 0; i < 2; i++) {
		must(pipe2(pipes[i], O_CLOEXEC), "pipe");
		fcntl(pipes[i][0], F_SETFL, O_NONBLOCK);
		fds[i] = (struct pollfd){ .fd = pipes[i][0], .events = POLLIN };
	}
	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, NULL);
	fds[2].fd = must(signalfd(-1, &child, SFD_CLOEXEC), "signalfd");
	fds[2].events = POLLIN;

	command = must(fork(), "fork");
	if (!command)
		exec_command(job->args, pipes[0][1], pipes[!job->merge][1]);

	while (status < 0) {
		if (poll(fds, 3, -1) < 0)
			continue;
		for (int i = 0; i < 2; i++)
			if (fds[i].revents)
				relay(fds[i].fd, i);
		if (fds[2].revents)
			status = reap(fds[2].fd, command);
	}

	kill(-1, SIGKILL);
	while (wait(NULL) > 0)
		;
	for (int i = 0; i < 2; i++)
		while (relay(fds[i].fd, i))
			;
	return status;
}

int main(void)
{
	struct job job = {};
	int status;

	set_up_board();
	read_job(&job);
	for (char **driver = job.drivers; *driver; driver++)
		load_module(*driver);
	switch_root(&job);
	for (int i = 0; i < NR_PORTS; i++)
		ports[i] = open_port(i);
	for (char **module = job.modules; *module; module++)
		load_module(*module);
	start_loopback();

	status = run(&job);
	sync();
	dprintf(ports[PORT_STATUS], "%d\n", status);
	return reboot(RB_AUTOBOOT);
}
