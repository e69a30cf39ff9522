// SPDX-License-Identifier: GPL-2.0
/* Sorts, formats and allocates in the C library: first under main(), then in a thread. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "work.h"

#define NR_WORDS	200

static int ms;

static FRAME int compare(const void *a, const void *b)
{
	return *(const char *)a - *(const char *)b;
}

static FRAME void job(void)
{
	static char words[NR_WORDS][24];

	repeat_for(ms) {
		for (int i = 0; i < NR_WORDS; i++) {
			char *copy = malloc(30 * i + sizeof(*words));

			snprintf(copy, sizeof(*words), "%g", 0.37 * (i * 7919 % 1009));
			snprintf(words[i], sizeof(*words), "%ld", (long)strtod(copy, NULL));
			free(copy);
		}
		qsort(words, NR_WORDS, sizeof(*words), compare);
	}
}

static FRAME void *thread_main(void *unused)
{
	job();
	keep_frame();
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	ms = atoi(argv[argc - 1]) / 2;
	job();
	return pthread_create(&thread, NULL, thread_main, NULL) || pthread_join(thread, NULL);
}
