// SPDX-License-Identifier: GPL-2.0
/* Runs through the shapes of code that an unwinder must cope with, once each, and exits. */
#include <alloca.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define __frame		__attribute__((__noinline__))
#define __noreturn	__attribute__((__noreturn__))
#define use(value)	({ asm volatile("" : : "r" (value) : "memory"); })

/* So that the compiler knows nothing of the numbers. */
static int unknown(int value)
{
	asm volatile("" : "+r" (value));
	return value;
}

static __frame int leaf(int n)
{
	return n * 3 + 1;
}

static __frame int shrink_wrapped(int n)
{
	if (__builtin_expect(n < 2, 1))
		return n;
	return leaf(n) + leaf(n + 1);
}

static __frame int with_alloca(int n)
{
	char *bytes = alloca(n * 16 + 8);

	memset(bytes, n, n * 16 + 8);
	use(bytes);
	return n ? with_alloca(n - 1) + bytes[1] : leaf(bytes[0]);
}

static __frame int frame_of_3k(int n)
{
	char bytes[3000];

	bytes[n] = leaf(n);
	use(bytes);
	return with_alloca(1) + bytes[n];
}

static __frame int frame_of_40k(int n)
{
	char bytes[40000];

	bytes[n] = leaf(n);
	use(bytes);
	return with_alloca(1) + bytes[n];
}

static __frame int frame_of_300k(int n)
{
	char bytes[300000];

	bytes[n] = leaf(n);
	use(bytes);
	return with_alloca(1) + bytes[n];
}

static __frame int tail_call(int n)
{
	return shrink_wrapped(leaf(n));
}

static __frame int indirect_tail_call(int (*function)(int), int n)
{
	use(function);
	return function(n + 1);
}

static __frame int jump_table(int n)
{
	int sum = leaf(n);

	switch (n) {
	case 0:
		return sum + tail_call(1);
	case 1:
		return sum * frame_of_3k(2);
	case 2:
		return sum - frame_of_40k(3);
	case 3:
		return sum ^ frame_of_300k(4);
	case 4:
		return sum | with_alloca(3);
	case 5:
		return sum & indirect_tail_call(unknown(1) ? leaf : tail_call, 2);
	case 6:
		return sum << shrink_wrapped(1);
	default:
		return 0;
	}
}

static __frame int threaded(const unsigned char *program)
{
	static const void * const ops[] = { &&stop, &&add, &&call };
	int sum = 0;

	goto *ops[*program++];
add:
	sum += 7;
	goto *ops[*program++];
call:
	sum = leaf(sum);
	goto *ops[*program++];
stop:
	return sum;
}

static __frame int variadic(const char *format, ...)
{
	char text[64];
	va_list args;
	int len;

	va_start(args, format);
	len = vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	return len;
}

static int compare(const void *a, const void *b)
{
	return shrink_wrapped(*(const int *)a) - shrink_wrapped(*(const int *)b);
}

static void handler(int signal)
{
	use(with_alloca(signal & 1));
}

static void info_handler(int signal, siginfo_t *info, void *context)
{
	use(context);
	use(jump_table(info->si_signo == signal));
}

static __frame void signals(void)
{
	static char other_stack[65536];
	stack_t stack = { .ss_sp = other_stack, .ss_size = sizeof(other_stack) };
	struct sigaction action = { .sa_sigaction = info_handler,
				    .sa_flags = SA_SIGINFO | SA_ONSTACK };

	signal(SIGUSR1, handler);
	raise(SIGUSR1);
	sigaltstack(&stack, NULL);
	sigaction(SIGUSR2, &action, NULL);
	raise(SIGUSR2);
}

static __frame __noreturn void never_returns(int n)
{
	for (;; n++) {
		if (jump_table(n) == -1 || n == unknown(8))
			exit(0);
	}
}

int main(int argc, char **argv)
{
	int numbers[] = { 9, 1, 8, 2, 7, 3, 6, 4, 5, 0 };

	qsort(numbers, sizeof(numbers) / sizeof(*numbers), sizeof(*numbers), compare);
	use(threaded((const unsigned char *)"\1\2\1\1\2" + unknown(0)));
	if (strcmp(argv[argc - 1], "no-fpu"))
		use(variadic("%s %d %x", argv[0], numbers[3], argc));
	free(strdup(argv[0]));
	if (strcmp(argv[argc - 1], "no-signals"))
		signals();
	never_returns(unknown(0));
}
