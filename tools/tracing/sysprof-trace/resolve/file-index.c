// SPDX-License-Identifier: GPL-2.0
/* An index of the files below some directories. */
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "resolve/file-index.h"

static uintptr_t key_of(struct file_index *index, const char *name)
{
	char *copy = strndupa(name, NAME_MAX), *extension = strstr(copy, ".ko");

	if (extension && (!extension[3] || extension[3] == '.')) {
		extension[3] = '\0';
		for (char *dash = copy; (dash = strchr(dash, '-'));)
			*dash = '_';
	}
	return (uintptr_t)intern(&index->strings, copy);
}

static void add_file(struct file_index *index, const char *path)
{
	struct found_file *file = arena_alloc(&index->strings.arena, sizeof(*file));
	uintptr_t key = key_of(index, basename(path));

	file->path = intern(&index->strings, path);
	file->next = map_get(&index->by_name, key, 0);
	map_set(&index->by_name, key, 0, file);
}

/* Most of a build tree is sources and what kbuild makes of them. */
static int may_be_program(const struct dirent *entry)
{
	const char *dot = strrchr(entry->d_name, '.');

	return entry->d_name[0] != '.' && !(dot && dot[1] && !dot[2] && strchr("choS", dot[1]));
}

static void add_directory(struct file_index *index, const char *directory, dev_t dev)
{
	struct dirent **entries;
	int nr = scandir(directory, &entries, may_be_program, alphasort);

	for (int i = 0; i < nr; i++) {
		char *path = xasprintf("%s/%s", directory, entries[i]->d_name);
		unsigned char type = entries[i]->d_type;
		struct stat st;

		if (type == DT_REG || type == DT_LNK || lstat(path, &st) || !S_ISDIR(st.st_mode))
			add_file(index, path);
		else if (st.st_dev == dev)
			add_directory(index, path, dev);
		free(path);
		free(entries[i]);
	}
	if (nr >= 0)
		free(entries);
}

void file_index_add(struct file_index *index, const char *root)
{
	struct stat st;

	index->nr_roots++;
	if (!stat(root, &st))
		add_directory(index, root, st.st_dev);
}

const struct found_file *file_index_find(struct file_index *index, const char *name)
{
	return map_get(&index->by_name, key_of(index, name), 0);
}

void file_index_free(struct file_index *index)
{
	map_free(&index->by_name);
	strings_free(&index->strings);
}
