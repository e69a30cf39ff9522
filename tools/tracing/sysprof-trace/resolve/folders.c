// SPDX-License-Identifier: GPL-2.0
/* An index of the files below some folders. */
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "resolve/folders.h"

static uintptr_t key_of(struct folders *folders, const char *name)
{
	char *copy = strndupa(name, NAME_MAX), *extension = strstr(copy, ".ko");

	if (extension && (!extension[3] || extension[3] == '.')) {
		extension[3] = '\0';
		for (char *dash = copy; (dash = strchr(dash, '-'));)
			*dash = '_';
	}
	return (uintptr_t)intern(&folders->strings, copy);
}

static void add_file(struct folders *folders, const char *path)
{
	struct found_file *file = arena_alloc(&folders->strings.arena, sizeof(*file));
	uintptr_t key = key_of(folders, basename(path));

	file->path = intern(&folders->strings, path);
	file->next = map_get(&folders->by_name, key, 0);
	map_set(&folders->by_name, key, 0, file);
}

/* Most of a build tree is sources and what kbuild makes of them. */
static int may_be_program(const struct dirent *entry)
{
	const char *dot = strrchr(entry->d_name, '.');

	return entry->d_name[0] != '.' && !(dot && dot[1] && !dot[2] && strchr("choS", dot[1]));
}

static void add_folder(struct folders *folders, const char *folder, dev_t dev)
{
	struct dirent **entries;
	int nr = scandir(folder, &entries, may_be_program, alphasort);

	for (int i = 0; i < nr; i++) {
		char *path = xasprintf("%s/%s", folder, entries[i]->d_name);
		unsigned char type = entries[i]->d_type;
		struct stat st;

		if (type == DT_REG || type == DT_LNK || lstat(path, &st) || !S_ISDIR(st.st_mode))
			add_file(folders, path);
		else if (st.st_dev == dev)
			add_folder(folders, path, dev);
		free(path);
		free(entries[i]);
	}
	if (nr >= 0)
		free(entries);
}

void folders_add(struct folders *folders, const char *path)
{
	struct stat st;

	folders->nr++;
	if (!stat(path, &st))
		add_folder(folders, path, st.st_dev);
}

const struct found_file *folders_find(struct folders *folders, const char *name)
{
	return map_get(&folders->by_name, key_of(folders, name), 0);
}

void folders_free(struct folders *folders)
{
	map_free(&folders->by_name);
	strings_free(&folders->strings);
}
