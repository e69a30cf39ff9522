/* SPDX-License-Identifier: GPL-2.0 */
/* What a table can group samples by, and the names of the groups. */
#ifndef SYSPROF_TRACE_GROUPS_H
#define SYSPROF_TRACE_GROUPS_H

#include "profile/profile.h"

#define GROUP_PROCESS	1
#define GROUP_THREAD	2
#define GROUP_CGROUP	4
#define GROUP_FILE	8
#define GROUP_FUNCTION	16
/* Those that say who ran, and those that say what. */
#define GROUP_OWNER	(GROUP_PROCESS | GROUP_THREAD | GROUP_CGROUP)
#define GROUP_CODE	(GROUP_FILE | GROUP_FUNCTION)

/**
 * struct owner - who ran; equal owners have equal pointers, and so have their strings
 * @process: the name of its main thread, or ""
 * @thread: the thread's, or ""
 * @cgroup: its path, or ""
 * @pid: 0 if it is not grouped by; also in a diff, since IDs change between runs
 * @tid: likewise
 */
struct owner {
	const char	*process;
	const char	*thread;
	const char	*cgroup;
	int		pid;
	int		tid;
};

struct groups {
	const struct profile	*profile;
	unsigned int		keys;
	struct map		namers;		/* the thread that names a process */
	struct map		owners;
	struct strings		strings;
};

/* The PROFILE_* flags with which a profile can be grouped by @keys. */
unsigned int groups_detail(unsigned int keys, bool diff);

/* The profile's tree must have its totals. */
void groups_init(struct groups *groups, const struct profile *profile, unsigned int keys);
void groups_free(struct groups *groups);

/* @top is one of the outermost functions of the tree. */
const struct owner *groups_owner(struct groups *groups, const struct function *top);

/* The name of the file that holds a function. Equal names have equal pointers. */
const char *groups_file(struct groups *groups, const struct function *function);

#endif /* SYSPROF_TRACE_GROUPS_H */
