// SPDX-License-Identifier: GPL-2.0
/*
 * A thread sleeps in inotify, and notes a map's size whenever it is written to. It reads
 * no lines. Anyone can make files in /tmp, so its wake-ups, descriptors and notes are bounded.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "resolve/helper-thread.h"
#include "resolve/map-watch.h"

/* The thread wakes once in an interval on average, and so many times at once. */
#define WAKE_INTERVAL	(10 * NSEC_PER_MSEC)
#define WAKE_BURST	50
/* How long after a write the thread is running. */
#define WAKE_LATENCY	NSEC_PER_MSEC
/* A file's times are up to one jiffy behind. */
#define MAX_JIFFY	(10 * NSEC_PER_MSEC)
#define STDIO_BLOCK	4096
/* Of maps whose processes have not been sampled. */
#define MAX_MAPS	1024
#define MAX_NOTES	(1 << 22)

enum { WATCH_DIRECTORY, WATCH_MAP };

/* The lines up to @size, from the previous note's on, were made at this time. */
struct note {
	u64			size;
	struct time_range	made;
};

struct watched_map {
	int		handle;
	ino_t		inode;
	u32		generation;
	struct note	*notes;
	size_t		nr_notes;
	size_t		room;
};

struct watched_directory {
	int	handle;
};

struct map_watch {
	struct helper_thread	helper;
	int			inotify;
	pthread_mutex_t		lock;		/* for all that follows */
	struct map		watches;	/* by inotify's number, and kind */
	struct map		directories;	/* by mount namespace and root */
	struct map		maps;		/* by directory and PID */
	struct arena		arena;
	size_t			nr_notes;
};

/* The file's last write, on the monotonic clock. */
static u64 write_time(const struct stat *st)
{
	struct timespec wall;
	s64 age;

	clock_gettime(CLOCK_REALTIME, &wall);
	age = (wall.tv_sec - st->st_mtim.tv_sec) * NSEC_PER_SEC;
	age += wall.tv_nsec - st->st_mtim.tv_nsec;
	return now() - MIN((u64)MAX(age, 0), now());
}

static void add_note(struct map_watch *watch, struct watched_map *map, struct note note)
{
	if (watch->nr_notes >= MAX_NOTES && map->nr_notes) {
		map->notes[map->nr_notes - 1].size = note.size;
		map->notes[map->nr_notes - 1].made.latest = note.made.latest;
		return;
	}
	map->notes = xgrow(map->notes, &map->room, map->nr_notes + 1, sizeof(note));
	map->notes[map->nr_notes++] = note;
	watch->nr_notes++;
}

static void begin_anew(struct map_watch *watch, struct watched_map *map)
{
	const u64 time = now();

	watch->nr_notes -= map->nr_notes;
	map->nr_notes = 0;
	map->generation++;
	add_note(watch, map, (struct note){ 0, { time, time } });
}

/* @since is when the file is last known to have been as it was, or 0. */
static void note_size(struct map_watch *watch, struct watched_map *map, u64 since)
{
	struct note last = {};
	struct stat st;
	u64 written;

	if (fstat(map->handle, &st))
		return;
	if (map->nr_notes && (u64)st.st_size < map->notes[map->nr_notes - 1].size)
		begin_anew(watch, map);
	if (map->nr_notes)
		last = map->notes[map->nr_notes - 1];
	if ((u64)st.st_size == last.size)
		return;
	written = write_time(&st);
	/*
	 * A JIT that writes whole blocks has kept its lines in a buffer since its last write.
	 * And if the thread woke late, there may have been other writes before the last.
	 */
	if (!(last.size % STDIO_BLOCK) || written + MAX_JIFFY < since)
		since = 0;
	since = MAX(MIN(since, written), last.made.latest);
	add_note(watch, map, (struct note){ st.st_size, { since, now() } });
}

/* Returns inotify's number for the watch, or -1. */
static int add_watch(struct map_watch *watch, int handle, u32 events)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", handle);
	return inotify_add_watch(watch->inotify, path, events);
}

/* Takes over @handle as the map of @pid. If it is -1, the file that was the map stays so. */
static struct watched_map *watch_file(struct map_watch *watch, struct watched_directory *directory,
				      int pid, int handle)
{
	struct watched_map *map = map_get(&watch->maps, (uintptr_t)directory, pid);
	struct stat st;

	if (handle < 0)
		return map;
	if (fstat(handle, &st) || (map && map->inode == st.st_ino)) {
		close(handle);
		return map;
	}
	if (map) {
		close(map->handle);
		begin_anew(watch, map);
	} else {
		map = arena_alloc(&watch->arena, sizeof(*map));
		map_set(&watch->maps, (uintptr_t)directory, pid, map);
	}
	map->handle = handle;
	map->inode = st.st_ino;
	if (S_ISREG(st.st_mode))
		map_set(&watch->watches, add_watch(watch, handle, IN_MODIFY), WATCH_MAP, map);
	note_size(watch, map, 0);
	return map;
}

static void open_map(struct map_watch *watch, struct watched_directory *directory, int pid)
{
	char name[32];

	snprintf(name, sizeof(name), "perf-%d.map", pid);
	watch_file(watch, directory, pid,
		   openat(directory->handle, name, O_PATH | O_NOFOLLOW | O_CLOEXEC));
}

/* The PID in the name of a map, or 0. */
static int pid_in_name(const char *name)
{
	int pid, end = 0;

	if (sscanf(name, "perf-%9d.map%n", &pid, &end) != 1 || !end || name[end])
		return 0;
	return MAX(pid, 0);
}

static void take_event(struct map_watch *watch, const struct inotify_event *event, u64 since)
{
	struct watched_directory *directory = map_get(&watch->watches, event->wd, WATCH_DIRECTORY);
	struct watched_map *map = map_get(&watch->watches, event->wd, WATCH_MAP);
	int pid = event->len ? pid_in_name(event->name) : 0;

	if (event->mask & IN_Q_OVERFLOW) {
		for (size_t at = 0; (map = map_next(&watch->maps, &at));)
			note_size(watch, map, since);
	} else if (map) {
		note_size(watch, map, since);
	} else if (directory && pid && watch->maps.used < MAX_MAPS) {
		open_map(watch, directory, pid);
	}
}

static void take_events(struct map_watch *watch, u64 since)
{
	union {
		struct inotify_event	first;
		char			bytes[16 * (sizeof(struct inotify_event) + NAME_MAX)];
	} events;
	ssize_t len;

	pthread_mutex_lock(&watch->lock);
	do {
		len = read(watch->inotify, &events, sizeof(events));
		for (ssize_t at = 0; at < len;) {
			const struct inotify_event *event = (void *)events.bytes + at;

			take_event(watch, event, since);
			at += sizeof(*event) + event->len;
		}
	} while (len > (ssize_t)sizeof(events) / 2);
	pthread_mutex_unlock(&watch->lock);
}

static void *watch_maps(void *data)
{
	struct map_watch *watch = data;
	struct pollfd pending = { watch->inotify, POLLIN, 0 };
	u64 since = 0, next_wake = 0, time;

	/* The sooner it wakes, the closer the times. Where this is refused, note_size() copes. */
	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 });
	for (;;) {
		if (!poll(&pending, 1, 0)) {
			if (!helper_thread_wait(&watch->helper, watch->inotify, -1))
				return NULL;
			since = MAX(since, now() - WAKE_LATENCY);
		}
		time = now();
		take_events(watch, since);
		since = time;

		next_wake = MAX(next_wake, time) + WAKE_INTERVAL;
		if (next_wake > time + WAKE_BURST * WAKE_INTERVAL) {
			if (!helper_thread_wait(&watch->helper, -1, WAKE_INTERVAL / NSEC_PER_MSEC))
				return NULL;
			next_wake = time + (WAKE_BURST + 1) * WAKE_INTERVAL;
		}
	}
}

/* Takes over @handle. Several namespaces may share one directory. */
static struct watched_directory *add_directory(struct map_watch *watch, int handle)
{
	const u32 events = IN_CREATE | IN_MOVED_TO | IN_ONLYDIR;
	int number = handle < 0 ? -1 : add_watch(watch, handle, events);
	struct watched_directory *directory = map_get(&watch->watches, number, WATCH_DIRECTORY);

	if (number < 0 || directory) {
		if (handle >= 0)
			close(handle);
		return directory;
	}
	directory = arena_alloc(&watch->arena, sizeof(*directory));
	directory->handle = handle;
	map_set(&watch->watches, number, WATCH_DIRECTORY, directory);
	map_set(&watch->directories, (uintptr_t)directory, 0, directory);
	return directory;
}

/* The lines that running JITs have written so far are older than any sample. */
static void open_present_maps(struct map_watch *watch)
{
	struct watched_directory *tmp = add_directory(watch, open("/tmp", O_PATH | O_CLOEXEC));
	DIR *listing = tmp ? opendir("/tmp") : NULL;
	const struct dirent *entry;

	if (!listing)
		return;
	while ((entry = readdir(listing)) && watch->maps.used < MAX_MAPS) {
		int pid = pid_in_name(entry->d_name);

		if (pid && (!kill(pid, 0) || errno == EPERM))
			open_map(watch, tmp, pid);
	}
	closedir(listing);
}

static void free_tables(struct map_watch *watch)
{
	struct watched_directory *directory;
	struct watched_map *map;

	for (size_t at = 0; (map = map_next(&watch->maps, &at));) {
		close(map->handle);
		free(map->notes);
	}
	for (size_t at = 0; (directory = map_next(&watch->directories, &at));) {
		if (directory->handle >= 0)
			close(directory->handle);
		directory->handle = -1;
	}
	if (watch->inotify >= 0)
		close(watch->inotify);
	map_free(&watch->watches);
	map_free(&watch->directories);
	map_free(&watch->maps);
	arena_free(&watch->arena);
	free(watch);
}

struct map_watch *map_watch_new(void)
{
	struct map_watch *watch = xcalloc(1, sizeof(*watch));

	pthread_mutex_init(&watch->lock, NULL);
	watch->inotify = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	open_present_maps(watch);
	if (watch->inotify >= 0 && helper_thread_start(&watch->helper, watch_maps, watch))
		return watch;
	free_tables(watch);
	return NULL;
}

void map_watch_free(struct map_watch *watch)
{
	if (!watch)
		return;
	helper_thread_stop(&watch->helper);
	free_tables(watch);
}

bool map_watch_add(struct map_watch *watch, struct namespaces *namespaces,
		   const struct object *object)
{
	const struct object_key *key = &object->key;
	struct watched_directory *directory;
	char *path;

	pthread_mutex_lock(&watch->lock);
	directory = map_get(&watch->directories, key->mnt_ns, (uintptr_t)key->root);
	if (!directory) {
		path = xasprintf("%s/tmp", key->root);
		directory = add_directory(watch, namespace_find(namespaces, object, path, 0));
		free(path);
	}
	if (directory) {
		map_set(&watch->directories, key->mnt_ns, (uintptr_t)key->root, directory);
		open_map(watch, directory, key->pid);
	}
	pthread_mutex_unlock(&watch->lock);
	return directory;
}

static void copy_map(struct map_watch *watch, struct watched_directory *directory, int pid,
		     const struct watched_map *theirs)
{
	struct watched_map *map = map_get(&watch->maps, (uintptr_t)directory, pid);

	if (!map)
		map = watch_file(watch, directory, pid, fcntl(theirs->handle, F_DUPFD_CLOEXEC, 0));
	if (!map || map->inode != theirs->inode)
		return;
	watch->nr_notes -= map->nr_notes;
	map->nr_notes = 0;
	for (size_t i = 0; i < theirs->nr_notes; i++)
		add_note(watch, map, theirs->notes[i]);
}

void map_watch_inherit(struct map_watch *watch, const struct object *object, struct map_watch *from,
		       const struct object *old)
{
	const struct object_key *key = &object->key;
	struct watched_directory *directory, *theirs;
	const struct watched_map *map;

	pthread_mutex_lock(&from->lock);
	pthread_mutex_lock(&watch->lock);
	theirs = map_get(&from->directories, key->mnt_ns, (uintptr_t)old->key.root);
	directory = theirs ? add_directory(watch, fcntl(theirs->handle, F_DUPFD_CLOEXEC, 0)) : NULL;
	if (directory) {
		map_set(&watch->directories, key->mnt_ns, (uintptr_t)key->root, directory);
		map = map_get(&from->maps, (uintptr_t)theirs, key->pid);
		if (map)
			copy_map(watch, directory, key->pid, map);
	}
	pthread_mutex_unlock(&watch->lock);
	pthread_mutex_unlock(&from->lock);
}

bool map_watch_find(struct map_watch *watch, const struct object *object, struct map_state *state)
{
	const struct object_key *key = &object->key;
	struct watched_directory *directory;
	struct watched_map *map;

	pthread_mutex_lock(&watch->lock);
	directory = map_get(&watch->directories, key->mnt_ns, (uintptr_t)key->root);
	map = map_get(&watch->maps, (uintptr_t)directory, key->pid);
	if (map) {
		note_size(watch, map, 0);
		*state = (struct map_state){
			.map		= map,
			.handle		= fcntl(map->handle, F_DUPFD_CLOEXEC, 0),
			.size		= map->nr_notes ? map->notes[map->nr_notes - 1].size : 0,
			.generation	= map->generation,
		};
	}
	pthread_mutex_unlock(&watch->lock);
	return map;
}

struct time_range map_watch_time(struct map_watch *watch, const struct watched_map *map,
				 u64 offset)
{
	struct time_range made = { 0, now() };
	size_t low = 0, high;

	pthread_mutex_lock(&watch->lock);
	for (high = map->nr_notes; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (map->notes[middle].size < offset)
			low = middle + 1;
		else
			high = middle;
	}
	if (low < map->nr_notes)
		made = map->notes[low].made;
	pthread_mutex_unlock(&watch->lock);
	return made;
}
