// SPDX-License-Identifier: GPL-2.0
/*
 * A container's files. The process that was sampled may be gone by now, so any
 * other with the same root will do.
 */
#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "resolve/namespace.h"

static bool in_namespace(int pid, u32 mnt_ns)
{
	char path[64];
	struct stat st;

	if (pid)
		snprintf(path, sizeof(path), "/proc/%d/ns/mnt", pid);
	return !stat(pid ? path : "/proc/self/ns/mnt", &st) && st.st_ino == mnt_ns;
}

/* A link in the container must not lead to a file of ours. */
static int find_in_process(int pid, u32 mnt_ns, const char *path, int flags)
{
	struct open_how how = { .flags = flags, .resolve = RESOLVE_IN_ROOT };
	int root, handle;
	char name[64];

	if (pid <= 0 || !in_namespace(pid, mnt_ns))
		return -1;
	snprintf(name, sizeof(name), "/proc/%d/root", pid);
	root = open(name, O_PATH | O_CLOEXEC);
	if (root < 0)
		return -1;
	handle = syscall(SYS_openat2, root, path, &how, sizeof(how));
	close(root);
	return handle;
}

static int find_in_any(struct namespaces *namespaces, u32 mnt_ns, const char *path, int flags)
{
	int pid = (uintptr_t)map_get(&namespaces->roots, mnt_ns, 0);
	struct dirent *entry;
	DIR *proc;

	if (pid && in_namespace(pid, mnt_ns))
		return find_in_process(pid, mnt_ns, path, flags);
	proc = opendir("/proc");
	for (pid = 0; proc && !pid && (entry = readdir(proc));) {
		pid = atoi(entry->d_name);
		pid = pid && in_namespace(pid, mnt_ns) ? pid : 0;
	}
	if (proc)
		closedir(proc);
	if (pid)
		map_set(&namespaces->roots, mnt_ns, 0, (void *)(uintptr_t)pid);
	return find_in_process(pid, mnt_ns, path, flags);
}

int namespace_find(struct namespaces *namespaces, const struct object *object, const char *path,
		   int flags)
{
	const struct object_key *key = &object->key;
	const char *inside = path + (starts_with(path, key->root) ? strlen(key->root) : 0);
	int handle;

	flags |= O_PATH | O_CLOEXEC;
	handle = find_in_process(object->pid, key->mnt_ns, inside, flags);
	if (handle >= 0)
		return handle;
	if (!in_namespace(0, key->mnt_ns))
		return find_in_any(namespaces, key->mnt_ns, inside, flags);
	handle = open(path, flags);
	return handle < 0 ? open(inside, flags) : handle;
}

int namespace_open(struct namespaces *namespaces, const struct object *object, const char *path)
{
	int handle = namespace_find(namespaces, object, path, 0), fd;

	if (handle < 0)
		return -1;
	fd = reopen_regular(handle);
	close(handle);
	return fd;
}

const char *cgroup_of_thread(struct strings *strings, int tid)
{
	const char *found = NULL;
	char line[PATH_MAX];
	FILE *file;

	snprintf(line, sizeof(line), "/proc/%d/cgroup", tid);
	file = fopen(line, "re");
	while (file && fgets(line, sizeof(line), file)) {
		if (starts_with(line, "0::"))
			found = intern_bytes(strings, line + 3, strcspn(line + 3, "\n"));
	}
	if (file)
		fclose(file);
	return found;
}

void namespaces_free(struct namespaces *namespaces)
{
	map_free(&namespaces->roots);
}
