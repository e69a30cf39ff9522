// SPDX-License-Identifier: GPL-2.0
/*
 * This runs while the profiled work does, so it decodes as little as it can: the
 * entries are this machine's, and their fields are read in place.
 */
#include <stdlib.h>
#include <sys/sysmacros.h>

#include "decode/packed.h"
#include "record/cgroup.h"
#include "record/holder.h"
#include "record/interpreters.h"
#include "resolve/guest.h"
#include "resolve/image.h"

/* Where the fields lie in each entry. */
struct layouts {
	struct {
		int type;
	} kernel;
	struct {
		int type, flags, data;
	} sample;
	struct {
		int type, tid, tgid, ns_tgid, cgroup;
	} thread;
	struct {
		int type, space, mnt_ns, uid, paths;
	} space;
	struct {
		int type, tid, space, start, end, offset, major, minor, inode;
		int build_id, build_id_len, path;
		int word;	/* the size of @start and @end */
	} mapping;
	int list_type;
	struct list_format list;
};

struct holder {
	struct trace	*trace;
	struct entries	*entries;
	struct resolver	*resolver;
	struct interpreters *interpreters;
	struct layouts	at;
	struct arena	arena;
	struct map	threads;	/* &struct traced_thread, by ID */
	struct map	spaces;		/* &struct traced_space, by number */
	struct map	files;		/* those that are held, by inode and version */
	struct map	cgroups;	/* those whose paths are known, by ID */
	u64		last_new_file;
};

/* A field that an older tracer lacks is at 0. */
static int field_offset(struct tep_event *event, const char *name)
{
	const struct tep_format_field *field = tep_find_any_field(event, name);

	return field ? field->offset : 0;
}

static void find_layouts(struct layouts *at, struct tep_handle *tep)
{
	struct tep_event *event = tep_find_event_by_name(tep, NULL, "sysprof_sample");

	at->sample.type = event->id;
	at->sample.flags = field_offset(event, "flags");
	at->sample.data = field_offset(event, "data");

	at->kernel.type = tep_find_event_by_name(tep, NULL, "sysprof_kernel")->id;

	event = tep_find_event_by_name(tep, NULL, "sysprof_thread");
	at->thread.type = event->id;
	at->thread.tid = field_offset(event, "tid");
	at->thread.tgid = field_offset(event, "tgid");
	at->thread.ns_tgid = field_offset(event, "ns_tgid");
	at->thread.cgroup = field_offset(event, "cgroup");

	event = tep_find_event_by_name(tep, NULL, "sysprof_space");
	at->space.type = event->id;
	at->space.space = field_offset(event, "space");
	at->space.mnt_ns = field_offset(event, "mnt_ns");
	at->space.uid = field_offset(event, "uid");
	at->space.paths = field_offset(event, "paths");

	event = tep_find_event_by_name(tep, NULL, "sysprof_mapping");
	at->mapping.type = event->id;
	at->mapping.tid = field_offset(event, "common_pid");
	at->mapping.space = field_offset(event, "space");
	at->mapping.start = field_offset(event, "start");
	at->mapping.end = field_offset(event, "end");
	at->mapping.word = tep_get_header_page_size(tep);
	at->mapping.offset = field_offset(event, "offset");
	at->mapping.major = field_offset(event, "major");
	at->mapping.minor = field_offset(event, "minor");
	at->mapping.inode = field_offset(event, "inode");
	at->mapping.build_id = field_offset(event, "build_id");
	at->mapping.build_id_len = field_offset(event, "build_id_len");
	at->mapping.path = field_offset(event, "path");

	event = tep_find_event_by_name(tep, NULL, "sysprof_list");
	at->list_type = list_format_init(&at->list, event) ? event->id : -1;
}

struct holder *holder_new(const struct decoder *decoder, int lists)
{
	struct holder *holder = xcalloc(1, sizeof(*holder));

	holder->trace = decoder->trace;
	holder->entries = decoder->entries;
	holder->resolver = decoder->trace->resolver;
	holder->interpreters = interpreters_new(holder->resolver, lists);
	holder->last_new_file = now();
	find_layouts(&holder->at, decoder->description->tep);
	return holder;
}

void holder_free(struct holder *holder)
{
	if (!holder)
		return;
	interpreters_free(holder->interpreters);
	map_free(&holder->threads);
	map_free(&holder->spaces);
	map_free(&holder->files);
	map_free(&holder->cgroups);
	arena_free(&holder->arena);
	free(holder);
}

void holder_expect_file(struct holder *holder)
{
	holder->last_new_file = now();
}

/* New programs come in bursts, and may be gone soon. So waits grow from the last one. */
int holder_wait_ms(const struct holder *holder)
{
	u64 quiet_ms = (now() - holder->last_new_file) / NSEC_PER_MSEC;

	return MIN(MAX(quiet_ms, HOLDER_MIN_WAIT_MS),
		   (u64)interpreters_wait_ms(holder->interpreters));
}

char *holder_news(struct holder *holder)
{
	return interpreters_news(holder->interpreters);
}

static u64 native_number(const u8 *bytes, size_t size)
{
	return get_number(bytes, size, __BYTE_ORDER == __BIG_ENDIAN);
}

static void *find_or_add(struct holder *holder, struct map *map, u32 key, size_t size)
{
	void *value = map_get(map, key, 0);

	if (!value) {
		value = arena_alloc(&holder->arena, size);
		map_set(map, key, 0, value);
	}
	return value;
}

/* The entries give a cgroup's path only if an address space was first sampled in it. */
static void hold_cgroup(struct holder *holder, u64 id, int tid)
{
	const char *path;

	if (!id || map_get(&holder->cgroups, id, 0))
		return;
	map_set(&holder->cgroups, id, 0, holder);
	path = cgroup_path(&holder->resolver->strings, id, tid);
	if (path)
		metadata_add_cgroup(&holder->trace->metadata, id, path);
}

static void take_thread(struct holder *holder, const u8 *entry)
{
	const struct layouts *at = &holder->at;
	int tid = native_number(entry + at->thread.tid, sizeof(int));
	struct traced_thread *thread = find_or_add(holder, &holder->threads, tid, sizeof(*thread));

	thread->tgid = native_number(entry + at->thread.tgid, sizeof(int));
	thread->ns_tgid = native_number(entry + at->thread.ns_tgid, sizeof(int));
	hold_cgroup(holder, native_number(entry + at->thread.cgroup, sizeof(u64)), tid);
}

static void take_space(struct holder *holder, const u8 *entry, size_t size)
{
	const struct layouts *at = &holder->at;
	u32 number = native_number(entry + at->space.space, sizeof(u32));
	struct traced_space *space = find_or_add(holder, &holder->spaces, number, sizeof(*space));
	const char *cgroup = (const char *)entry + at->space.paths, *root;
	const char *end = (const char *)entry + size;

	root = MIN(cgroup + strnlen(cgroup, end - cgroup) + 1, end);
	space->root = intern_bytes(&holder->resolver->strings, root, strnlen(root, end - root));
	space->mnt_ns = native_number(entry + at->space.mnt_ns, sizeof(u32));
	space->uid = native_number(entry + at->space.uid, sizeof(u32));
	space->has_uid = at->space.uid;
}

static struct traced_mapping read_mapping(struct holder *holder, const u8 *entry, size_t size)
{
	struct strings *strings = &holder->resolver->strings;
	const struct layouts *at = &holder->at;
	const char *path = (const char *)entry + at->mapping.path;
	size_t path_len = strnlen(path, size - at->mapping.path);
	char build_id[2 * MAX_BUILD_ID + 1];

	format_hex(build_id, entry + at->mapping.build_id,
		   MIN(entry[at->mapping.build_id_len], MAX_BUILD_ID));
	return (struct traced_mapping){
		.path		= intern_bytes(strings, path, path_len),
		.build_id	= intern(strings, build_id),
		.start		= native_number(entry + at->mapping.start, at->mapping.word),
		.end		= native_number(entry + at->mapping.end, at->mapping.word),
		.offset		= native_number(entry + at->mapping.offset, sizeof(u64)),
		.inode		= native_number(entry + at->mapping.inode, sizeof(u64)),
		.dev		= makedev(native_number(entry + at->mapping.major, sizeof(u32)),
					  native_number(entry + at->mapping.minor, sizeof(u32))),
	};
}

static void take_mapping(struct holder *holder, const u8 *entry, size_t size)
{
	const struct layouts *at = &holder->at;
	u64 inode = native_number(entry + at->mapping.inode, sizeof(u64));
	u64 version = hash_words(native_number(entry + at->mapping.build_id, sizeof(u64)),
				 native_number(entry + at->mapping.major, sizeof(u32)) << 32 |
				 native_number(entry + at->mapping.minor, sizeof(u32)));
	const struct traced_thread *thread;
	const struct traced_space *space;
	struct traced_mapping mapping;
	struct object *object;

	/* The common case: another process has a file that is held already. */
	if (map_get(&holder->files, inode, version))
		return;
	thread = map_get(&holder->threads, native_number(entry + at->mapping.tid, sizeof(int)), 0);
	space = map_get(&holder->spaces, native_number(entry + at->mapping.space, sizeof(u32)), 0);
	if (!thread || !space)
		return;
	mapping = read_mapping(holder, entry, size);
	object = names_object(holder->trace->names, space, &mapping,
			      &(struct thread){ .pid = thread->tgid, .ns_pid = thread->ns_tgid });
	if (resolver_hold(holder->resolver, object) && object->key.type == OBJECT_FILE) {
		map_set(&holder->files, inode, version, object);
		holder->last_new_file = now();
		interpreters_take_file(holder->interpreters, object);
	}
}

static void take_list(struct holder *holder, const u8 *entry, size_t size)
{
	struct list_part part;
	const struct traced_thread *thread = list_decode(&holder->at.list, entry, size, &part) ?
					     map_get(&holder->threads, part.tid, 0) : NULL;

	if (thread)
		interpreters_take_list(holder->interpreters, thread->tgid, &part);
}

/* The resolver remembers a VM's name once it has been asked for it. */
static void take_guest_sample(struct holder *holder, const u8 *entry, size_t size)
{
	const struct layouts *at = &holder->at;
	bool is_deferred = entry[at->sample.flags] & TICK_DEFERRED;
	size_t vm_at = at->sample.data + (is_deferred ? sizeof(u64) : 0);

	if (vm_at + sizeof(int) <= size)
		guest_vm_name(holder->resolver->guests, native_number(entry + vm_at, sizeof(int)));
}

void holder_take_entry(void *data, u32 cpu, u64 time, const u8 *entry, size_t size)
{
	struct holder *holder = data;
	const struct layouts *at = &holder->at;
	int type = native_number(entry, sizeof(u16));

	(void)cpu;
	(void)time;
	if (type == at->sample.type) {
		if (size > (size_t)at->sample.data && entry[at->sample.flags] & TICK_GUEST)
			take_guest_sample(holder, entry, size);
	} else if (type == at->list_type) {
		take_list(holder, entry, size);
	} else if (type == at->thread.type && size >= at->thread.ns_tgid + sizeof(int)) {
		take_thread(holder, entry);
	} else if (type == at->space.type && size > (size_t)at->space.paths) {
		take_space(holder, entry, size);
	} else if (type == at->mapping.type && size > (size_t)at->mapping.path) {
		take_mapping(holder, entry, size);
	} else if (type == at->kernel.type && !holder->trace->metadata.machine->word) {
		/* The machine is a part of each object's identity. */
		entries_preview_kernel(holder->entries, entry, size);
	}
}
