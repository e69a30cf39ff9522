// SPDX-License-Identifier: GPL-2.0
/*
 * A JIT lists its code in /tmp/perf-PID.map, or in a jit-PID.dump that it maps so that
 * profilers can find it. Anyone can write to /tmp. So a file is believed only if it is no
 * link, and belongs to the profiled process's user, to root, or to whoever is reading it.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "resolve/jit.h"
#include "resolve/jitdump.h"
#include "resolve/map-watch.h"
#include "resolve/perf-map.h"
#include "resolve/running.h"

/**
 * struct jit - what one process has listed
 * @map: the functions of its perf map
 * @map_offset: how far that has been read
 * @map_generation: see &map_state.generation
 * @dump: its jitdump
 * @dump_handle: an O_PATH descriptor of that, or -1
 * @read_at: when the files were last read, or 0
 * @searched: its mappings have been searched for a jitdump
 * @warned: a warning has said why a file is not used
 */
struct jit {
	struct code_table	map;
	u64			map_offset;
	u32			map_generation;
	struct jitdump		dump;
	int			dump_handle;
	u64			read_at;
	bool			searched;
	bool			warned;
};

struct jit_names {
	struct resolver		*resolver;
	struct map		jits;
	struct namespaces	namespaces;
	struct map_watch	*watch;
	time_t			began;
};

struct jit_names *jit_names_new(struct resolver *resolver)
{
	struct jit_names *names = xcalloc(1, sizeof(*names));

	names->resolver = resolver;
	return names;
}

void jit_names_free(struct jit_names *names)
{
	struct jit *jit;

	map_watch_free(names->watch);
	for (size_t at = 0; (jit = map_next(&names->jits, &at));) {
		if (jit->dump_handle >= 0)
			close(jit->dump_handle);
		code_table_free(&jit->map);
		jitdump_free(&jit->dump);
		free(jit);
	}
	map_free(&names->jits);
	namespaces_free(&names->namespaces);
	free(names);
}

void jit_names_go_live(struct jit_names *names)
{
	names->watch = names->watch ?: map_watch_new();
	names->began = names->began ?: time(NULL);
}

static struct jit *jit_of(struct jit_names *names, const struct object *object)
{
	const struct object_key *key = &object->key;
	const u64 process = (u64)key->mnt_ns << 32 | (u32)key->pid;
	/* Saved traces may be of several machines. */
	const void *place = names->resolver->live ? (const void *)key->root : object;
	struct jit *jit = map_get(&names->jits, process, (uintptr_t)place);

	if (!jit) {
		jit = xcalloc(1, sizeof(*jit));
		jit->dump_handle = -1;
		map_set(&names->jits, process, (uintptr_t)place, jit);
	}
	return jit;
}

/* Returns an O_PATH descriptor of the jitdump that the process has mapped, or -1. */
static int find_mapped_dump(const struct object *object)
{
	char path[96], name[32], range[40], *line = NULL;
	int handle = -1;
	size_t size;
	FILE *maps;

	snprintf(path, sizeof(path), "/proc/%d/maps", object->pid);
	snprintf(name, sizeof(name), "/jit-%d.dump", object->key.pid);
	maps = fopen(path, "re");
	if (!maps)
		return -1;
	while (handle < 0 && getline(&line, &size, maps) > 0) {
		u64 start, end;

		if (!strstr(line, name) || sscanf(line, "%" SCNx64 "-%" SCNx64, &start, &end) != 2)
			continue;
		snprintf(range, sizeof(range), "%" PRIx64 "-%" PRIx64, start, end);
		snprintf(path, sizeof(path), "/proc/%d/map_files/%s", object->pid, range);
		handle = open(path, O_PATH | O_CLOEXEC);
	}
	free(line);
	fclose(maps);
	return handle;
}

bool jit_hold(struct jit_names *names, struct object *object)
{
	struct jit *jit = jit_of(names, object);

	if (!jit->searched)
		jit->dump_handle = find_mapped_dump(object);
	jit->searched = true;
	return names->watch && map_watch_add(names->watch, &names->namespaces, object);
}

void jit_inherit(const struct object *object, const struct object *old)
{
	struct jit_names *names = object->resolver->jits, *from = old->resolver->jits;
	struct jit *jit = jit_of(names, object), *theirs = jit_of(from, old);

	if (jit->searched || !theirs->searched)
		return;
	jit->searched = true;
	jit->dump_handle = fcntl(theirs->dump_handle, F_DUPFD_CLOEXEC, 0);
	names->began = from->began;
	if (names->watch && from->watch)
		map_watch_inherit(names->watch, object, from->watch, old);
}

/* Returns an O_PATH descriptor of whatever has the name in the process's /tmp, or -1. */
static int find_in_tmp(struct jit_names *names, const struct object *object, const char *name)
{
	struct resolver *resolver = names->resolver;
	const struct name_options *options = resolver->options;
	char *path = xasprintf("%s/tmp/%s", object->key.root, name);
	int handle = -1;

	if (resolver->live)
		handle = namespace_find(&names->namespaces, object, path, O_NOFOLLOW);
	for (unsigned int i = 0; handle < 0 && i < options->nr_sysroots; i++) {
		char *full = xasprintf("%s/tmp/%s", options->sysroots[i], name);

		handle = open(full, O_PATH | O_NOFOLLOW | O_CLOEXEC);
		free(full);
	}
	/* A PID means nothing on another machine, or after a reboot. */
	if (handle < 0 && !resolver->live && kernel_is_running(resolver, object->key.machine))
		handle = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	free(path);
	return handle;
}

/* For a process that has gone. JITs write to /tmp, or where they were started. */
static int find_dump(struct jit_names *names, const struct object *object, const char *name)
{
	int handle = find_in_tmp(names, object, name);
	struct stat st;

	if (handle < 0 && kernel_is_running(names->resolver, object->key.machine))
		handle = open(name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	/* An earlier process with the same PID may have left one. */
	if (handle < 0 || (!fstat(handle, &st) && st.st_mtime >= names->began))
		return handle;
	close(handle);
	return -1;
}

/* A server may have changed its user since it was first sampled. */
static void read_process_user(struct object *object)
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

static bool is_trusted_owner(const struct object *object, uid_t owner)
{
	return !owner || owner == geteuid() || (object->has_uid && owner == object->uid);
}

/* Returns why the file cannot be believed, or NULL. */
static const char *check_file(struct resolver *resolver, struct object *object,
			      const struct stat *st)
{
	if (S_ISLNK(st->st_mode))
		return "is a symbolic link";
	if (!S_ISREG(st->st_mode))
		return "is not a regular file";
	if (st->st_nlink > 1)
		return "is a hard link";
	if (!is_trusted_owner(object, st->st_uid) && resolver->live)
		read_process_user(object);
	if (is_trusted_owner(object, st->st_uid))
		return NULL;
	if (!object->has_uid)
		return intern_format(&resolver->strings, "belongs to UID %u, and %s", st->st_uid,
				     "the trace does not say whose the process was");
	return intern_format(&resolver->strings, "belongs to UID %u, and the process to UID %u",
			     st->st_uid, object->uid);
}

static void warn_once(struct jit *jit, const char *path, const char *why)
{
	if (!jit->warned)
		warning("no names for generated code: %s %s", path, why);
	jit->warned = true;
}

/* Opens the file of @handle, which may be -1, if it can be believed. */
static FILE *open_trusted(struct jit_names *names, struct object *object, int handle,
			  const char *path)
{
	const char *why;
	struct stat st;
	int fd;

	if (handle < 0 || fstat(handle, &st))
		return NULL;
	why = check_file(names->resolver, object, &st);
	if (why)
		warn_once(jit_of(names, object), path, why);
	fd = why ? -1 : reopen_regular(handle);
	return fd < 0 ? NULL : fdopen(fd, "r");
}

static void read_map_lines(struct jit_names *names, struct jit *jit, FILE *file,
			   const struct map_state *state, bool may_grow)
{
	struct perf_map_line line;

	if (state->generation != jit->map_generation)
		jit->map_offset = 0;
	jit->map_generation = state->generation;
	fseeko(file, jit->map_offset, SEEK_SET);
	while (perf_map_next(file, &line) && (line.finished || !may_grow) &&
	       line.length <= state->size - jit->map_offset) {
		struct time_range made = ANY_TIME;

		jit->map_offset += line.length;
		if (state->map)
			made = map_watch_time(names->watch, state->map, jit->map_offset);
		if (line.name)
			code_table_add(&jit->map, line.start, line.size, line.name, made);
	}
}

static void read_map(struct jit_names *names, struct jit *jit, struct object *object)
{
	char *path = xasprintf("%s/tmp/perf-%d.map", object->key.root, object->key.pid);
	struct map_state state = { .size = UINT64_MAX };
	FILE *file;

	if (!names->watch || !map_watch_find(names->watch, object, &state))
		state.handle = find_in_tmp(names, object, basename(path));
	file = open_trusted(names, object, state.handle, path);
	if (file) {
		read_map_lines(names, jit, file, &state,
			       names->resolver->live && !kill(object->pid, 0));
		fclose(file);
	}
	if (state.handle >= 0)
		close(state.handle);
	free(path);
}

static void read_dump(struct jit_names *names, struct jit *jit, struct object *object)
{
	const struct resolver *resolver = names->resolver;
	char name[32];
	FILE *file;

	snprintf(name, sizeof(name), "jit-%d.dump", object->key.pid);
	if (jit->dump_handle < 0)
		jit->dump_handle = find_dump(names, object, name);
	file = open_trusted(names, object, jit->dump_handle, name);
	if (!file)
		return;
	if (!jitdump_read(&jit->dump, file, resolver->live || resolver->monotonic))
		warn_once(jit, name, "is damaged; what comes before the fault is used");
	fclose(file);
}

const char *jit_look_up(struct jit_names *names, struct object *object, u64 addr, u64 time)
{
	struct jit *jit = jit_of(names, object);
	const bool live = names->resolver->live;

	if (!jit->read_at || (live && time >= jit->read_at)) {
		jit->read_at = now();
		if (live)
			jit_hold(names, object);
		read_dump(names, jit, object);
		read_map(names, jit, object);
	}
	return code_table_find(&jit->dump.code, addr, time) ?:
	       code_table_find(&jit->map, addr, time);
}
