// SPDX-License-Identifier: GPL-2.0
/*
 * Such a capture has addresses and mappings, and no build IDs. Its stacks come
 * from perf, which does not say why a walk ended.
 */
#include <stdlib.h>

#include "capture.h"
#include "read/foreign.h"

/* Sysprof lists data files too, so this is a little over the default vm.max_map_count. */
#define MAX_MAPPINGS	65536

struct process {
	const char		*name;
	struct foreign_mapping	*mappings;	/* the latest first; shared after a fork */
	unsigned int		nr_mappings;
};

struct foreign_mapping {
	u64			start;
	struct object		*object;
	struct foreign_mapping	*next;
};

struct foreign {
	struct sink		*sink;
	struct resolver		*resolver;
	struct arena		arena;
	struct map		processes;
	struct map		jitmap;
	struct map		found;		/* mappings, by list and address */
	struct object		*kernel;
	struct foreign_mapping	unmapped;
};

struct foreign *foreign_new(struct sink *sink)
{
	struct foreign *foreign = xcalloc(1, sizeof(*foreign));

	foreign->sink = sink;
	foreign->resolver = sink->resolver;
	foreign->unmapped.object = resolver_object(sink->resolver, (struct object_key){});
	foreign->kernel = resolver_object(sink->resolver,
					  (struct object_key){ .type = OBJECT_KERNEL });
	return foreign;
}

void foreign_free(struct foreign *foreign)
{
	if (!foreign)
		return;
	map_free(&foreign->processes);
	map_free(&foreign->jitmap);
	map_free(&foreign->found);
	arena_free(&foreign->arena);
	free(foreign);
}

static struct process *process_of(struct foreign *foreign, int pid)
{
	struct process *process = map_get(&foreign->processes, pid, 0);

	if (!process) {
		process = arena_alloc(&foreign->arena, sizeof(*process));
		process->name = intern_format(&foreign->resolver->strings, "%d", pid);
		map_set(&foreign->processes, pid, 0, process);
	}
	return process;
}

static bool take_map(struct foreign *foreign, const SysprofCaptureMap *map)
{
	struct foreign_mapping *mapping;
	struct process *process;

	if (!map || map->filename[0] != '/' || map->filename[1] == '/')
		return map;
	process = process_of(foreign, map->frame.pid);
	if (process->nr_mappings++ == MAX_MAPPINGS) {
		foreign->sink->stopped =
			fail("the capture is over the limit of %d mappings in one process",
			     MAX_MAPPINGS);
		return false;
	}
	mapping = arena_alloc(&foreign->arena, sizeof(*mapping));
	mapping->start = map->start;
	mapping->object = resolver_object(foreign->resolver, (struct object_key){
		.type = OBJECT_FILE, .path = intern(&foreign->resolver->strings, map->filename),
		.start = map->offset, .size = map->end - map->start,
	});
	mapping->object->foreign = true;
	mapping->next = process->mappings;
	process->mappings = mapping;
	return true;
}

static bool take_process(struct foreign *foreign, const SysprofCaptureProcess *process)
{
	if (process)
		process_of(foreign, process->frame.pid)->name =
			intern(&foreign->resolver->strings, process->cmdline);
	return process;
}

static bool take_fork(struct foreign *foreign, const SysprofCaptureFork *fork)
{
	if (fork)
		*process_of(foreign, fork->child_pid) = *process_of(foreign, fork->frame.pid);
	return fork;
}

static bool take_jitmap(struct foreign *foreign, const SysprofCaptureJitmap *jitmap)
{
	const char *at = jitmap ? (const char *)jitmap->data : NULL;
	const char *end = jitmap ? (const char *)jitmap + jitmap->frame.len : NULL;
	u64 address;

	for (u32 i = 0; jitmap && i < jitmap->n_jitmaps && end - at > (long)sizeof(address); i++) {
		size_t len = strnlen(at + sizeof(address), end - at - sizeof(address));

		memcpy(&address, at, sizeof(address));
		map_set(&foreign->jitmap, address, 0,
			(void *)intern_bytes(&foreign->resolver->strings, at + sizeof(address),
					     len));
		at += sizeof(address) + len + 1;
	}
	return jitmap;
}

static const struct foreign_mapping *mapping_at(struct foreign *foreign,
						const struct process *process, u64 addr)
{
	struct foreign_mapping *map = map_get(&foreign->found, (uintptr_t)process->mappings, addr);

	if (map)
		return map;
	for (map = process->mappings; map && addr - map->start >= map->object->key.size;)
		map = map->next;
	map = map ?: &foreign->unmapped;
	map_set(&foreign->found, (uintptr_t)process->mappings, addr, map);
	return map;
}

static const struct frame *frame_at(struct foreign *foreign, const struct process *process,
				    u64 mark, u64 addr, bool is_return)
{
	const char *name = map_get(&foreign->jitmap, addr, 0);
	enum frame_kind kind = mark == MARK_KERNEL ? FRAME_KERNEL : FRAME_USER;
	struct object *object = mark == MARK_KERNEL ? foreign->kernel : foreign->unmapped.object;

	if (name)
		return resolver_frame(foreign->resolver, &(struct frame){
			.name = name, .object = object, .offset = OFFSET_UNKNOWN, .kind = kind,
			.has_symbol = true,
		});
	if (mark == MARK_USER) {
		const struct foreign_mapping *map = mapping_at(foreign, process, addr);

		object = map->object;
		addr += object->key.start - map->start;
	}
	return resolve(foreign->resolver, object, addr, is_return, kind);
}

static bool take_sample(struct foreign *foreign, const SysprofCaptureSample *frame)
{
	const struct frame *frames[MAX_STACK_DEPTH];
	struct sample sample = { .user_stop = STOP_UNKNOWN };
	const struct process *process;
	bool is_return = false;
	u64 mark = MARK_USER;
	unsigned int nr = 0;

	if (!frame)
		return false;
	process = process_of(foreign, frame->frame.pid);
	for (unsigned int i = 0; i < frame->n_addrs && nr < MAX_STACK_DEPTH; i++) {
		u64 addr = frame->addrs[i];

		if (addr >= MARK_LOWEST)
			mark = addr;
		else
			frames[nr++] = frame_at(foreign, process, mark, addr, is_return);
		is_return = addr < MARK_LOWEST;
	}
	while (nr--)
		sample.stack = resolver_push(foreign->resolver, sample.stack, frames[nr]);
	sample.time = frame->frame.time;
	sample.cpu = MIN(MAX(frame->frame.cpu, 0), MAX_CPUS - 1);
	sample.thread = resolver_thread(foreign->resolver, (struct thread){
		.comm = process->name, .pid = frame->frame.pid, .ns_pid = frame->frame.pid,
		.tid = frame->tid > 0 ? frame->tid : frame->frame.pid,
	});
	sink_sample(foreign->sink, &sample);
	return true;
}

bool foreign_take(struct foreign *foreign, SysprofCaptureReader *reader, int type)
{
	switch (type) {
	case SYSPROF_CAPTURE_FRAME_SAMPLE:
		return take_sample(foreign, sysprof_capture_reader_read_sample(reader));
	case SYSPROF_CAPTURE_FRAME_MAP:
		return take_map(foreign, sysprof_capture_reader_read_map(reader));
	case SYSPROF_CAPTURE_FRAME_PROCESS:
		return take_process(foreign, sysprof_capture_reader_read_process(reader));
	case SYSPROF_CAPTURE_FRAME_FORK:
		return take_fork(foreign, sysprof_capture_reader_read_fork(reader));
	case SYSPROF_CAPTURE_FRAME_JITMAP:
		return take_jitmap(foreign, sysprof_capture_reader_read_jitmap(reader));
	default:
		return sysprof_capture_reader_skip(reader);
	}
}
