// SPDX-License-Identifier: GPL-2.0
/*
 * An open file outlasts its deletion, its replacement and its container. It does not
 * outlast being overwritten in place, as cp does it. A build ID shows when that has
 * happened; without one, the file's times must.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "resolve/held.h"

/* A small program that has just been built or copied may well be again, so it is copied. */
#define RECENT_SECONDS	600
#define MAX_COPY	(1 << 20)
#define MAX_ALL_COPIES	(64 << 20)

/**
 * struct held_file - a file that is kept open
 * @fd: the file, or a copy of it
 * @mtime: when it had last been written to, as it was opened
 * @changed: when it last became what it is, in nanoseconds since 1970
 */
struct held_file {
	int	fd;
	u64	mtime;
	u64	changed;
};

static u64 nanoseconds(struct timespec time)
{
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

static u64 file_key(const struct object_key *key)
{
	return hash_words(key->dev, (uintptr_t)key->build_id);
}

/* Returns @fd if it is of the traced inode. Some file systems show another device than theirs. */
static int if_traced(int fd, const struct object *object, struct stat *st)
{
	if (fd < 0 || (!fstat(fd, st) && st->st_ino == object->key.inode))
		return fd;
	close(fd);
	return -1;
}

static int open_in_process(const struct object *object, struct stat *st)
{
	char path[80];
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, object->pid,
		 object->address, object->address + object->key.size);
	fd = if_traced(open_regular(path), object, st);
	if (fd >= 0)
		return fd;
	/* The program may have moved its text to huge pages. */
	snprintf(path, sizeof(path), "/proc/%d/exe", object->pid);
	return if_traced(open_regular(path), object, st);
}

/* Takes over @fd, and returns a copy of the file if that is called for. */
static int copy_if_recent(struct held_files *held, int fd, const struct stat *st)
{
	off_t offset = 0;
	int copy;

	if (st->st_ctime < time(NULL) - RECENT_SECONDS || st->st_size > MAX_COPY ||
	    held->copied + st->st_size > MAX_ALL_COPIES)
		return fd;
	copy = memfd_create("held", MFD_CLOEXEC);
	if (copy < 0)
		return fd;
	if (sendfile(copy, fd, &offset, st->st_size) != st->st_size) {
		close(copy);
		return fd;
	}
	held->copied += st->st_size;
	close(fd);
	return copy;
}

bool hold_file(struct held_files *held, struct namespaces *namespaces, const struct object *object)
{
	const struct object_key *key = &object->key;
	struct held_file file;
	struct stat st;
	bool is_mapped;

	if (map_get(&held->files, file_key(key), key->inode))
		return true;
	file.fd = open_in_process(object, &st);
	is_mapped = file.fd >= 0;
	if (!is_mapped)
		file.fd = if_traced(namespace_open(namespaces, object, key->path), object, &st);
	if (file.fd < 0)
		return false;

	file.mtime = nanoseconds(st.st_mtim);
	/* Once nothing has a file mapped, a new one can take its inode's number. */
	file.changed = is_mapped ? file.mtime : nanoseconds(st.st_ctim);
	if (*key->build_id)
		file.fd = copy_if_recent(held, file.fd, &st);
	map_set(&held->files, file_key(key), key->inode,
		arena_copy(&held->arena, &file, sizeof(file)));
	return true;
}

void share_held_file(struct held_files *held, const struct object *object,
		     const struct held_files *from, const struct object *old)
{
	const struct held_file *theirs = map_get(&from->files, file_key(&old->key), old->key.inode);
	const struct object_key *key = &object->key;
	struct held_file file;

	if (!theirs || map_get(&held->files, file_key(key), key->inode))
		return;
	file = *theirs;
	file.fd = fcntl(theirs->fd, F_DUPFD_CLOEXEC, 0);
	if (file.fd >= 0)
		map_set(&held->files, file_key(key), key->inode,
			arena_copy(&held->arena, &file, sizeof(file)));
}

static bool changed_since(const struct held_file *file, u64 sampled)
{
	struct timespec wall;
	struct stat st;

	if (fstat(file->fd, &st) || nanoseconds(st.st_mtim) != file->mtime)
		return true;
	clock_gettime(CLOCK_REALTIME, &wall);
	/* A time in the future is that of a file server's clock, and says nothing. */
	return sampled && file->changed <= nanoseconds(wall) &&
	       nanoseconds(wall) - file->changed < now() - sampled;
}

int open_held_file(const struct held_files *held, const struct object *object)
{
	const struct object_key *key = &object->key;
	const struct held_file *file = map_get(&held->files, file_key(key), key->inode);

	if (!file || (!*key->build_id && changed_since(file, object->first_sampled)))
		return -1;
	return fcntl(file->fd, F_DUPFD_CLOEXEC, 0);
}

void held_files_free(struct held_files *held)
{
	const struct held_file *file;

	for (size_t at = 0; (file = map_next(&held->files, &at));)
		close(file->fd);
	map_free(&held->files);
	arena_free(&held->arena);
}
