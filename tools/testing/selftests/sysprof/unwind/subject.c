// SPDX-License-Identifier: GPL-2.0
/* Spins under one shape of code, named by its argument. It is built in many ways. */
#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "selftest.h"

#define use(value)	({ asm volatile("" : : "r" (value) : "memory"); })

/* Small enough that ticks also land in prologues, epilogues and stubs. */
static __frame void leaf(int rounds)
{
	for (rounds += 20; rounds; rounds--)
		keep_frame();
}

static __frame void with_alloca(int n)
{
	use(alloca(n * 16 + 8));
	leaf(n);
	keep_frame();
}

static __frame void huge_frame(int n)
{
	char bytes[100000];

	use(bytes);
	with_alloca(n);
	keep_frame();
}

static __frame void realigned(int n)
{
	_Alignas(64) char bytes[64];

	use(bytes);
	use(alloca(n + 1));
	huge_frame(n);
	keep_frame();
}

static __frame void shrink_wrapped(int n)
{
	if (__builtin_expect(n & 1, 1))
		return;
	realigned(n);
	keep_frame();
}

static __frame void jump_table(int n)
{
	switch (n) {
	case 0:
		leaf(7);
		break;
	case 1:
		with_alloca(2);
		break;
	case 2:
		huge_frame(3);
		break;
	case 3:
		realigned(4);
		break;
	case 4:
		shrink_wrapped(1);
		break;
	case 5:
		shrink_wrapped(2);
		break;
	}
	keep_frame();
}

static __frame _Noreturn void frames(void)
{
	for (unsigned int n = 0; ; n++)
		jump_table(n % 7);
}

static __frame void handler(int signal)
{
	leaf(signal * 200);
	keep_frame();
}

static __frame void info_handler(int signal, siginfo_t *info, void *context)
{
	use(info);
	use(context);
	with_alloca(signal * 200);
	keep_frame();
}

static __frame void signals(void)
{
	static char other_stack[1 << 18];
	stack_t stack = { .ss_sp = other_stack, .ss_size = sizeof(other_stack) };
	struct sigaction action = { .sa_sigaction = info_handler,
				    .sa_flags = SA_SIGINFO | SA_ONSTACK };
	pid_t self = getpid();

	signal(SIGUSR1, handler);
	sigaltstack(&stack, NULL);
	sigaction(SIGUSR2, &action, NULL);
	/* So that the walk needs the frame register that the signal saved. */
	use(alloca(self % 64 + 1));
	for (;;) {
		kill(self, SIGUSR1);
		kill(self, SIGUSR2);
	}
}

static __frame void *thread(void *unused)
{
	leaf(300000);
	keep_frame();
	return unused;
}

static __frame void threads(void)
{
	pthread_t id;

	while (!pthread_create(&id, NULL, thread, NULL))
		pthread_join(id, NULL);
}

static __frame int compare(const void *a, const void *b)
{
	leaf(0);
	return *(const char *)a - *(const char *)b;
}

static __frame void call_library(void)
{
	struct timespec time;

	for (;;) {
		char text[] = "through the C library and back";

		qsort(text, strlen(text), 1, compare);
		for (int i = 0; i < 20; i++)
			clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
	}
}

/* With no return and no call to go by, and just after a function that has a frame. */
static __frame void endless_leaf(void)
{
	for (;;)
		keep_frame();
}

static __frame void endless(void)
{
	endless_leaf();
	keep_frame();
}

int main(int argc, char **argv)
{
	raise(SIGSTOP);
	if (!strcmp(argv[argc - 1], "signals"))
		signals();
	else if (!strcmp(argv[argc - 1], "threads"))
		threads();
	else if (!strcmp(argv[argc - 1], "library"))
		call_library();
	else if (!strcmp(argv[argc - 1], "endless"))
		endless();
	frames();
}
