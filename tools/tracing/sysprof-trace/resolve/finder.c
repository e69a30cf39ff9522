// SPDX-License-Identifier: GPL-2.0
/*
 * Where an object's file is looked for, in order: in the process that has it
 * mapped, and its mount namespace; under each sysroot; on this machine; by its
 * name anywhere in a sysroot; by its build ID; and from debuginfod.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "resolve/file-index.h"
#include "resolve/finder.h"
#include "resolve/held.h"
#include "resolve/plt.h"
#include "resolve/running.h"
#include "resolve/symbols.h"

struct finder {
	struct resolver		*resolver;
	char			*debug_path;
	struct map		images;		/* by device and inode */
	struct map		warned;
	struct file_index	sysroots;
	struct file_index	modules;
	struct held_files	held;
	struct namespaces	namespaces;
};

/**
 * struct search - the search for one object's file
 * @finder: who searches
 * @object: for what
 * @refused: the first file that was the wrong one
 * @replaced: the file at the traced path is known to be a later one
 */
struct search {
	struct finder	*finder;
	struct object	*object;
	struct image	*refused;
	bool		replaced;
};

struct finder *finder_new(struct resolver *resolver)
{
	const struct name_options *options = resolver->options;
	struct finder *finder = xcalloc(1, sizeof(*finder));

	finder->resolver = resolver;
	finder->debug_path = xstrdup(":.debug");
	for (unsigned int i = 0; i <= options->nr_sysroots; i++) {
		char *root = i < options->nr_sysroots ? realpath(options->sysroots[i], NULL) : NULL;
		char *before = finder->debug_path;

		finder->debug_path = xasprintf("%s:%s/usr/lib/debug", before, root ?: "");
		free(before);
		free(root);
	}
	return finder;
}

void finder_free(struct finder *finder)
{
	struct image *image;

	for (size_t at = 0; (image = map_next(&finder->images, &at));)
		image_close(image);
	map_free(&finder->images);
	map_free(&finder->warned);
	file_index_free(&finder->sysroots);
	file_index_free(&finder->modules);
	held_files_free(&finder->held);
	namespaces_free(&finder->namespaces);
	free(finder->debug_path);
	free(finder);
}

struct image *finder_open_fd(struct finder *finder, int fd, const char *path)
{
	struct image *image;
	struct stat st;
	u64 version;

	if (fd < 0 || fstat(fd, &st))
		return NULL;
	/* A file can be rewritten in place while we record. */
	version = hash_words(st.st_dev, st.st_ctim.tv_sec * NSEC_PER_SEC + st.st_ctim.tv_nsec);
	image = map_get(&finder->images, version, st.st_ino);
	if (image) {
		close(fd);
		return image;
	}
	image = image_open(fd, path, &finder->debug_path);
	if (image)
		map_set(&finder->images, version, st.st_ino, image);
	return image;
}

struct image *finder_open_path(struct finder *finder, const char *path)
{
	return finder_open_fd(finder, open_regular(path), path);
}

/*
 * Keeps the file if it is the object's, and has more symbols than the one kept before.
 * @is_mapped says that it is the very file that was mapped.
 */
static void try_fd(struct search *search, int fd, const char *path, bool is_mapped)
{
	struct image *image = finder_open_fd(search->finder, fd, path);
	struct object *object = search->object;
	const struct object_key *key = &object->key;
	bool verified;

	if (!image || !image_suits(image, key->machine))
		return;
	verified = *key->build_id ? same_build_id(key->build_id, image->build_id) : is_mapped;
	if (!verified && (*key->build_id || !image_has_layout(image, key))) {
		search->refused = search->refused ?: image;
		return;
	}
	if (!object->image || image_symbols(image)->nr > image_symbols(object->image)->nr) {
		object->image = image;
		object->unverified = !verified;
	}
}

static __printf(2, 3) void try_path(struct search *search, const char *fmt, ...)
{
	va_list args;
	char *path;

	va_start(args, fmt);
	path = xvasprintf(fmt, args);
	va_end(args);
	try_fd(search, open_regular(path), path, false);
	free(path);
}

static void try_by_name(struct search *search, struct file_index *index, const char *name)
{
	for (const struct found_file *file = file_index_find(index, name); file; file = file->next)
		try_path(search, "%s", file->path);
}

static void try_sysroots_by_name(struct search *search, const char *name)
{
	const struct name_options *options = search->finder->resolver->options;
	struct file_index *sysroots = &search->finder->sysroots;

	while (sysroots->nr_roots < options->nr_sysroots)
		file_index_add(sysroots, options->sysroots[sysroots->nr_roots]);
	try_by_name(search, sysroots, name);
}

bool finder_hold(struct finder *finder, const struct object *object)
{
	return *object->key.path == '[' || hold_file(&finder->held, &finder->namespaces, object);
}

void finder_inherit(const struct object *object, const struct object *old)
{
	share_held_file(&object->resolver->finder->held, object, &old->resolver->finder->held, old);
}

static void try_process(struct search *search)
{
	const struct object *object = search->object;
	struct finder *finder = search->finder;
	const char *path = object->key.path;

	finder_hold(finder, object);
	try_fd(search, open_held_file(&finder->held, object), path, true);
	if (!object->image && *object->key.build_id)
		try_fd(search, namespace_open(&finder->namespaces, object, path), path, false);
}

/* A file of this machine. With no build ID, only its inode can show that it is another. */
static void try_local_path(struct search *search, const char *path)
{
	const struct object_key *key = &search->object->key;
	struct resolver *resolver = search->finder->resolver;
	struct stat st;
	bool is_other;

	if (stat(path, &st))
		return;
	is_other = key->inode && st.st_dev == key->dev && st.st_ino != key->inode;
	/* While recording, the traced inode would have been held by now. */
	if (!*key->build_id &&
	    (resolver->live || (is_other && kernel_is_running(resolver, key->machine))))
		search->replaced = true;
	else
		try_path(search, "%s", path);
}

static void try_debuginfod(struct search *search)
{
	static const char * const queries[] = {
		"debuginfod_find_executable", "debuginfod_find_debuginfo",
	};
	const char *id = search->object->key.build_id, *urls = getenv("DEBUGINFOD_URLS");
	/* Linked in, it would bring curl and thirty more libraries into every start. */
	void *library = urls && *urls ? dlopen("libdebuginfod.so.1", RTLD_LAZY) : NULL;
	int (*find)(void *client, const char *id, int len, char **path);
	void (*end)(void *client);
	void *(*begin)(void);
	void *client;

	if (!library)
		return;
	begin = dlsym(library, "debuginfod_begin");
	end = dlsym(library, "debuginfod_end");
	client = begin && end ? begin() : NULL;
	if (!client)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(queries) && !search->object->image; i++) {
		char *path = NULL;
		int fd;

		find = dlsym(library, queries[i]);
		fd = find ? find(client, id, 0, &path) : -1;
		try_fd(search, fd, path, false);
		free(path);
	}
	end(client);
}

static void try_build_id(struct search *search)
{
	const struct name_options *options = search->finder->resolver->options;
	const char *id = search->object->key.build_id;

	if (strlen(id) <= 2)
		return;
	for (unsigned int i = 0; i <= options->nr_sysroots && !search->object->image; i++)
		try_path(search, "%s/usr/lib/debug/.build-id/%.2s/%s.debug",
			 i < options->nr_sysroots ? options->sysroots[i] : "", id, id + 2);
	if (!search->object->image)
		try_debuginfod(search);
}

static void find_file(struct search *search)
{
	const struct resolver *resolver = search->finder->resolver;
	const struct name_options *options = resolver->options;
	const struct object *object = search->object;
	const char *path = object->key.path, *root = object->key.root;

	if (resolver->live)
		try_process(search);
	for (unsigned int i = 0; i < options->nr_sysroots; i++) {
		try_path(search, "%s/%s", options->sysroots[i], path + (*path == '/'));
		if (*root && starts_with(path, root))
			try_path(search, "%s%s", options->sysroots[i], path + strlen(root));
	}
	/* With no build ID, a file of this machine that merely looks alike is not the target's. */
	if (!object->image && (!options->nr_sysroots || *object->key.build_id)) {
		try_local_path(search, path);
		if (*root && starts_with(path, root))
			try_local_path(search, path + strlen(root));
	}
	if (!object->image)
		try_sysroots_by_name(search, basename(path));
	if (!object->image)
		try_build_id(search);
}

static bool is_kernel_build(const char *directory)
{
	char *order = xasprintf("%s/modules.order", directory);
	bool found = !access(order, F_OK);

	free(order);
	return found;
}

static void find_module(struct search *search)
{
	const struct name_options *options = search->finder->resolver->options;
	const struct object *object = search->object;
	struct file_index *modules = &search->finder->modules;
	const char *kernel = options->vmlinux ?: options->kallsyms;
	char *name = xasprintf("%s.ko", object->key.path), *directory;

	try_sysroots_by_name(search, name);
	/* A kernel's build directory holds its modules too. */
	if (!object->image && !modules->nr_roots) {
		if (kernel) {
			directory = xasprintf("%.*s.", (int)(basename(kernel) - kernel), kernel);
			if (is_kernel_build(directory))
				file_index_add(modules, directory);
			free(directory);
		}
		directory = xasprintf("/lib/modules/%s", object->key.machine->release);
		if (*object->key.machine->release && !strchr(object->key.machine->release, '/'))
			file_index_add(modules, directory);
		free(directory);
	}
	if (!object->image)
		try_by_name(search, modules, name);
	if (!object->image)
		try_build_id(search);
	free(name);
}

static void warn_once(struct search *search)
{
	const struct object *object = search->object;
	struct map *warned = &search->finder->warned;
	const char *what = object_is_module(object) ? "the module " : "";
	const char *path = object->key.path;

	if (map_get(warned, (uintptr_t)path, !object->image))
		return;
	map_set(warned, (uintptr_t)path, !object->image, search);
	if (object->image)
		warning("%s%s has no build ID; its names, from %s, are unverified", what, path,
			object->image->path);
	else if (search->refused && *object->key.build_id)
		warning("no names for %s%s: the build ID of %s differs from the traced %s", what,
			path, search->refused->path, object->key.build_id);
	else if (search->replaced)
		warning("no names for %s: it has no build ID, and was replaced after it was mapped",
			path);
	else if (search->refused)
		warning("no names for %s%s: %s has another layout", what, path,
			search->refused->path);
	else
		warning("no names for %s%s: it is missing; --sysroot says where to look", what,
			path);
}

static bool deserves_warning(const struct search *search)
{
	const struct object *object = search->object;

	if (!object->foreign)
		return !object->image || object->unverified;
	/* One warning says that all such files are unverified. */
	if (object->image)
		return false;
	/* A false frame pointer leads perf to addresses in data. */
	return !search->refused || !image_has_data(search->refused, &object->key);
}

struct image *finder_open(struct finder *finder, struct object *object)
{
	struct search search = { .finder = finder, .object = object };

	if (object->opened)
		return object->image;
	object->opened = true;
	if (object_is_module(object))
		find_module(&search);
	else if (*object->key.path != '[')
		find_file(&search);
	else
		return NULL;
	if (deserves_warning(&search))
		warn_once(&search);
	return object->image;
}

void finder_look_up(struct finder *finder, struct object *object, u64 offset, struct lookup *found)
{
	struct image *image = finder_open(finder, object);
	const struct symbol *symbol;

	if (!image || !image_address(image, &object->key, offset, &found->addr))
		return;
	found->image = image;
	symbol = image_stub(image, found->addr) ?: symtab_find(image_symbols(image), found->addr);
	found->name = symbol ? symbol->name : NULL;
}
