// SPDX-License-Identifier: GPL-2.0
/* Creates a capture's file, and keeps the one before it. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "write/syscap-file.h"

#define OLD	".old"

static int cannot_keep(const struct syscap_file *file, int err)
{
	return fail("cannot keep %s as %s" OLD ": %s", file->name, file->name, strerror(err));
}

/* It is better to fail now than when a command has been started. */
static int check_old(const struct syscap_file *file)
{
	char *old = xasprintf("%s" OLD, file->place.name);
	struct stat st;
	int err = 0;

	if (fstatat(file->place.dir, old, &st, AT_SYMLINK_NOFOLLOW))
		err = errno == ENOENT ? 0 : errno;
	else if (S_ISDIR(st.st_mode))
		err = EISDIR;
	free(old);
	return err ? cannot_keep(file, err) : 0;
}

static int open_draft(struct syscap_file *file)
{
	char *draft;

	if (file->place.exists && check_old(file))
		return -1;
	draft = xasprintf(".sysprof-trace.%d.%" PRIx64, getpid(), now());
	file->fd = place_create(&file->place, draft);
	if (file->fd < 0) {
		free(draft);
		return -1;
	}
	file->draft = draft;
	return 0;
}

int syscap_file_open(struct syscap_file *file, const char *path)
{
	*file = (struct syscap_file){ .name = path, .fd = -1, .stream = -1 };
	if (!strcmp(path, "-")) {
		file->name = "standard output";
		if (isatty(STDOUT_FILENO))
			return fail("a capture is not for a terminal; add -o profile.syscap");
		file->stream = STDOUT_FILENO;
	} else {
		if (place_find(&file->place, path))
			return -1;
		if (!file->place.is_stream)
			return open_draft(file);
		file->stream = place_open(&file->place);
	}
	/* The header is written last, which takes a file. */
	if (file->stream >= 0)
		file->fd = open_temporary();
	return MIN(file->fd, 0);
}

int syscap_file_install(struct syscap_file *file)
{
	const struct place *place = &file->place;
	char *old;
	int err = 0;

	if (!file->draft)
		return 0;
	old = xasprintf("%s" OLD, place->name);
	if (!file->overwrites && renameat(place->dir, place->name, place->dir, old) &&
	    errno != ENOENT)
		err = cannot_keep(file, errno);
	else if (renameat(place->dir, file->draft, place->dir, place->name))
		err = fail("cannot write %s: %s", file->name, strerror(errno));
	if (err)
		notice("the capture is %s, in the same directory", file->draft);
	free(old);
	free(file->draft);
	file->draft = NULL;
	return err;
}

int syscap_file_send(struct syscap_file *file)
{
	return file->stream < 0 ? 0 : copy_all(file->fd, file->stream);
}

void syscap_file_close(struct syscap_file *file)
{
	if (file->draft)
		unlinkat(file->place.dir, file->draft, 0);
	if (file->fd >= 0)
		close(file->fd);
	if (file->stream > STDOUT_FILENO)
		close(file->stream);
	free(file->draft);
	place_free(&file->place);
}
