// SPDX-License-Identifier: GPL-2.0
/*
 * Anyone can write to /tmp. So a map is believed only if it is no link, and belongs to
 * the profiled process's user, to root, or to whoever is reading it.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "resolve/kernel.h"
#include "resolve/perf-map.h"

/* Returns an O_PATH descriptor of whatever has the name, or -1. */
static int find_map(struct resolver *resolver, struct namespaces *namespaces,
		    const struct object *object, const char *path)
{
	const struct name_options *options = resolver->options;
	int handle = resolver->live ? namespace_find(namespaces, object, path, O_NOFOLLOW) : -1;

	for (unsigned int i = 0; handle < 0 && i < options->nr_sysroots; i++) {
		char *full = xasprintf("%s%s", options->sysroots[i],
				       path + strlen(object->key.root));

		handle = open(full, O_PATH | O_NOFOLLOW | O_CLOEXEC);
		free(full);
	}
	/* A PID means nothing on another machine, or after a reboot. */
	if (handle < 0 && !resolver->live &&
	    kernel_is_running(resolver->kernel, object->key.machine))
		handle = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	return handle;
}

/* A server may have changed its user since it was first sampled. */
static void ask_process_for_user(struct object *object)
{
	char *path = xasprintf("/proc/%d/status", object->pid), line[256];
	FILE *file = fopen(path, "re");

	while (file && fgets(line, sizeof(line), file)) {
		if (sscanf(line, "Uid: %*u %u", &object->uid) == 1)
			object->has_uid = true;
	}
	if (file)
		fclose(file);
	free(path);
}

static bool has_owner(const struct object *object, uid_t owner)
{
	return !owner || owner == geteuid() || (object->has_uid && owner == object->uid);
}

/* Returns why the file cannot be believed, or NULL. */
static const char *objection(struct resolver *resolver, struct object *object,
			     const struct stat *st)
{
	if (S_ISLNK(st->st_mode))
		return "is a symbolic link";
	if (!S_ISREG(st->st_mode))
		return "is not a regular file";
	if (st->st_nlink > 1)
		return "is a hard link";
	if (!has_owner(object, st->st_uid) && resolver->live)
		ask_process_for_user(object);
	if (has_owner(object, st->st_uid))
		return NULL;
	if (!object->has_uid)
		return intern_format(&resolver->strings, "belongs to UID %u, and %s", st->st_uid,
				     "the trace does not say whose the process was");
	return intern_format(&resolver->strings, "belongs to UID %u, and the process to UID %u",
			     st->st_uid, object->uid);
}

static void read_new_lines(struct object *object, int handle)
{
	int fd = reopen_regular(handle);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");

	if (!file)
		return;
	/* JITs only append, and a line that is half written is read again. */
	fseeko(file, object->symbols_size, SEEK_SET);
	object->symbols_size = symtab_read_perf_map(&object->symbols, file);
	fclose(file);
}

void perf_map_read(struct resolver *resolver, struct namespaces *namespaces, struct object *object)
{
	char *path = xasprintf("%s/tmp/perf-%d.map", object->key.root, object->key.pid);
	int handle = find_map(resolver, namespaces, object, path);
	const char *why;
	struct stat st;

	if (handle >= 0 && !fstat(handle, &st)) {
		why = objection(resolver, object, &st);
		if (why && !object->warned)
			warning("no names for generated code: %s %s", path, why);
		object->warned |= !!why;
		if (!why && (u64)st.st_size > object->symbols_size)
			read_new_lines(object, handle);
	}
	if (handle >= 0)
		close(handle);
	free(path);
}
