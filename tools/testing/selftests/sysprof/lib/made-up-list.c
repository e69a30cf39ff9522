// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "made-up-list.h"
#include "selftest.h"

#define AT(type, member)	offsetof(struct list_##type, member)

struct list_group list_group;
static struct list_group *root = &list_group;
const long list_code_type;

int describe_made_up_list(void)
{
	unsigned long here = (unsigned long)describe_made_up_list, start, end, offset, inode, base;
	const char *maps = read_file("/proc/self/maps", NULL);
	unsigned int major, minor;
	char line[512];

	do {
		check(sscanf(maps, "%lx-%lx %*s %lx %x:%x %lu", &start, &end, &offset, &major,
			     &minor, &inode) == 6, "this code is not mapped");
		maps = strchr(maps, '\n') + 1;
	} while (here < start || here >= end);
	base = start - offset;

	end = sprintf(line, "file=%u:%u:%lu tag=%d root=%lx groups=%zu:%zu threads=%zu:%zu:64",
		      major, minor, inode, LIST_TAG, (unsigned long)&root - base, AT(group, next),
		      AT(group, first), AT(thread, next), AT(thread, key));
	end += sprintf(line + end, " top=%zu:-1 frame=%zu:%zu:%zu mark=%zu:%d type=%zu:%lx",
		       AT(thread, top), AT(frame, caller), AT(frame, code), AT(frame, position),
		       AT(frame, mark), LIST_MARK, AT(code, type),
		       (unsigned long)&list_code_type - base);
	sprintf(line + end, " number=%zu text=%zu:0:0:0:%zu:1:%zu:256\n", AT(code, number),
		AT(code, name), AT(text, length), AT(text, bytes));
	return try_write("sysprof_lists", line, strlen(line));
}
