// SPDX-License-Identifier: GPL-2.0
/* user LIBRARY MILLISECONDS: calls the library for so much CPU time, after a line of output. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv)
{
	void *library = dlopen(argv[1], RTLD_NOW);
	clock_t end = atol(argv[argc - 1]) * (CLOCKS_PER_SEC / 1000);
	void (*entry)(void);

	entry = dlsym(library, "entry");
	puts("loaded");
	fflush(stdout);
	while (clock() < end)
		entry();
	return 0;
}
