// SPDX-License-Identifier: GPL-2.0
/*
 * Walks an output's path one component at a time. Each is held open while it is
 * checked, so nobody can put a link in its place between the check and the use.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "util/place.h"

/* As many as the kernel follows. */
#define MAX_LINKS	40
#define NO_ID		((uid_t)-1)
#define REMEDY		"remove it, or choose another path"

/* SUDO_UID or SUDO_GID, if we are root by way of sudo. */
static uid_t sudo_id(const char *variable)
{
	const char *text = getenv(variable);
	unsigned long id;
	char *end;

	if (geteuid() || !text)
		return NO_ID;
	id = strtoul(text, &end, 10);
	return end == text || *end || id >= NO_ID ? NO_ID : id;
}

static bool is_trusted(uid_t uid)
{
	struct stat root;

	if (!uid || uid == geteuid() || uid == sudo_id("SUDO_UID"))
		return true;
	/* Seen from a user namespace, root's files have another number. */
	return !stat("/", &root) && uid == root.st_uid;
}

static bool others_can_write(int dir)
{
	struct stat st;

	return fstat(dir, &st) || !is_trusted(st.st_uid) || st.st_mode & 0022;
}

static bool is_in_proc(int dir)
{
	struct statfs fs;

	return !fstatfs(dir, &fs) && fs.f_type == PROC_SUPER_MAGIC;
}

static int cannot_write(const struct place *place)
{
	return fail("cannot write %s: %s", place->path, strerror(errno));
}

/* Fails if another user may have put the place's current name there. */
static int check_owner(const struct place *place, const struct stat *st)
{
	/* Only root can make a device, and a terminal belongs to whoever logged in. */
	if (!is_trusted(st->st_uid) && !S_ISCHR(st->st_mode))
		return fail("will not write %s: the %s %s belongs to another user (UID %u); %s",
			    place->path, S_ISLNK(st->st_mode) ? "link" : "file", place->name,
			    st->st_uid, REMEDY);
	/* A hard link does not say who made it. */
	if (st->st_nlink != 1 && others_can_write(place->dir))
		return fail("will not write %s: %s is a hard link that may be another user's; %s",
			    place->path, place->name, REMEDY);
	return 0;
}

static int enter_directory(struct place *place, const char *name, int flags)
{
	int dir = openat(place->dir, name, O_PATH | O_DIRECTORY | O_CLOEXEC | flags);

	if (dir < 0)
		return cannot_write(place);
	if (place->dir >= 0)
		close(place->dir);
	place->dir = dir;
	return 0;
}

/* Looks at the current name itself. If it is a link, @target gets its text. */
static int examine(const struct place *place, struct stat *st, char target[PATH_MAX])
{
	int fd = openat(place->dir, place->name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	ssize_t len;

	if (fd < 0)
		return -1;
	len = fstat(fd, st);
	if (!len && S_ISLNK(st->st_mode))
		len = readlinkat(fd, "", target, PATH_MAX - 1);
	close(fd);
	if (len < 0)
		return -1;
	target[len] = '\0';
	return 0;
}

static int walk(struct place *place, const char *path, unsigned int links);

static int follow_link(struct place *place, const char *target, const char *rest,
		       unsigned int links)
{
	char *path;
	int err;

	if (links == MAX_LINKS) {
		errno = ELOOP;
		return cannot_write(place);
	}
	path = xasprintf("%s%s", target, rest);
	err = walk(place, path, links + 1);
	free(path);
	return err;
}

/* Goes along @path from the place's directory. @links have been followed so far. */
static int walk(struct place *place, const char *path, unsigned int links)
{
	char target[PATH_MAX];
	struct stat st;

	if (*path == '/' && enter_directory(place, "/", 0))
		return -1;
	for (;;) {
		const char *name = path + strspn(path, "/");
		bool is_link;

		path = strchrnul(name, '/');
		free(place->name);
		place->name = *name ? xasprintf("%.*s", (int)(path - name), name) : xstrdup(".");
		if (examine(place, &st, target))
			return errno == ENOENT && !*path ? 0 : cannot_write(place);

		is_link = S_ISLNK(st.st_mode);
		if (!is_link && !*path)
			break;
		if (is_link && !is_in_proc(place->dir))
			return check_owner(place, &st) ?: follow_link(place, target, path, links);
		/* Only the kernel can follow a link in /proc. It belongs to its process's user. */
		if (is_link && strcmp(place->name, "self") && check_owner(place, &st))
			return -1;
		if (!*path)
			break;
		if (enter_directory(place, place->name, is_link ? 0 : O_NOFOLLOW))
			return -1;
	}

	place->exists = true;
	place->is_stream = !S_ISREG(st.st_mode);
	if (S_ISDIR(st.st_mode)) {
		errno = EISDIR;
		return cannot_write(place);
	}
	return 0;
}

int place_find(struct place *place, const char *path)
{
	*place = (struct place){ .path = path, .dir = AT_FDCWD };
	if ((*path == '/' || !enter_directory(place, ".", 0)) && !walk(place, path, 0))
		return 0;
	place_free(place);
	return -1;
}

void place_free(struct place *place)
{
	if (place->path && place->dir >= 0)
		close(place->dir);
	free(place->name);
	*place = (struct place){ .dir = -1 };
}

int place_create(const struct place *place, const char *name)
{
	int fd = openat(place->dir, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	uid_t caller = sudo_id("SUDO_UID");

	if (fd < 0)
		return cannot_write(place);
	/* Some file systems have no owners, and the profile is still worth having. */
	if (caller != NO_ID && fchown(fd, caller, sudo_id("SUDO_GID")))
		warning("cannot give %s to UID %u: %s", place->path, caller, strerror(errno));
	return fd;
}

/* @handle is an O_PATH descriptor of the place's file, and keeps its inode from being reused. */
static int open_checked(const struct place *place, int handle)
{
	struct stat before, after;
	int fd;

	/* Before it is opened, since a FIFO would make us wait for its owner. */
	if (fstat(handle, &before))
		return cannot_write(place);
	if (check_owner(place, &before))
		return -1;
	fd = openat(place->dir, place->name, O_WRONLY | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
	if (fd < 0)
		return cannot_write(place);
	if (!fstat(fd, &after) && after.st_dev == before.st_dev && after.st_ino == before.st_ino &&
	    after.st_nlink == before.st_nlink)
		return fd;
	close(fd);
	return fail("will not write %s: it was replaced while being opened", place->path);
}

int place_open(const struct place *place)
{
	int handle, fd;

	if (!place->exists)
		return place_create(place, place->name);
	/* A descriptor that we were given leads wherever its giver chose. */
	if (is_in_proc(place->dir)) {
		fd = openat(place->dir, place->name, O_WRONLY | O_NOCTTY | O_CLOEXEC);
		return fd < 0 ? cannot_write(place) : fd;
	}
	handle = openat(place->dir, place->name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	if (handle < 0)
		return cannot_write(place);
	fd = open_checked(place, handle);
	close(handle);
	return fd;
}
