// SPDX-License-Identifier: GPL-2.0
/*
 * main > outer > middle > inner > leaf, for tools to rewrite. With MOVE_TEXT it copies
 * middle() and inner() to anonymous memory at the same address, as huge-page loaders do.
 * Some code then lies below the copy, and some above it.
 */
#define _GNU_SOURCE
#include <string.h>
#include <sys/mman.h>

#include "work.h"

#ifdef MOVE_TEXT
#define MOVED_SIZE	65536
#define ON_NEW_PAGE	__attribute((__aligned__(MOVED_SIZE)))
#else
#define ON_NEW_PAGE
#endif

static void inner(void);
static void leaf(char *buffer);

ON_NEW_PAGE FRAME void middle(void)
{
	for (int round = 0; round < 10; round++) {
		spin(2000);
		inner();
	}
}

static FRAME void inner(void)
{
	char buffer[200];

	spin(2000);
	leaf(buffer);
	keep_frame();
}

static ON_NEW_PAGE FRAME void leaf(char *buffer)
{
	spin(4000);
	*buffer = 0;
}

FRAME void outer(int ms)
{
	repeat_for(ms)
		middle();
}

int main(int argc, char **argv)
{
#ifdef MOVE_TEXT
	char *text = (char *)middle;
	void *copy = mmap(NULL, MOVED_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);

	memcpy(copy, text, MOVED_SIZE);
	if (mprotect(copy, MOVED_SIZE, PROT_READ | PROT_EXEC) ||
	    mremap(copy, MOVED_SIZE, MOVED_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, text) != text)
		return 1;
	__builtin___clear_cache(text, text + MOVED_SIZE);
#endif
	outer(atoi(argv[argc - 1]));
	return 0;
}
