// SPDX-License-Identifier: GPL-2.0
/*
 * Such a capture has addresses and mappings, and perhaps build IDs and kallsyms.
 * Its stacks come from perf, which does not say why a walk ended.
 */
#include <stdlib.h>

#include "input/native-survey.h"
#include "input/native.h"
#include "model/capture-format.h"

/* Sysprof lists data files too, so this is a little over the default vm.max_map_count. */
#define MAX_MAPPINGS	65536
/* In hexadecimal digits. The kernel reports 20 bytes at most. */
#define MIN_ID_LENGTH	8
#define MAX_ID_LENGTH	40

struct process {
	const char		*name;
	struct native_mapping	*mappings;	/* the latest first; shared after a fork */
	unsigned int		nr_mappings;
};

struct native_mapping {
	u64			start;
	struct object		*object;
	struct native_mapping	*next;
};

struct native {
	struct sink		*sink;
	struct resolver		*resolver;
	struct arena		arena;
	struct map		processes;
	struct map		jitmap;
	struct map		found;		/* mappings, by list and address */
	int			fd;
	struct survey		survey;
	struct object		*kernel;	/* NULL before the survey */
	bool			has_build_ids;
	bool			has_unverified;
	struct native_mapping	unmapped;
};

struct native *native_new(struct sink *sink, int fd)
{
	struct native *native = xcalloc(1, sizeof(*native));

	native->sink = sink;
	native->resolver = sink->resolver;
	native->unmapped.object = resolver_object(sink->resolver, (struct object_key){});
	native->fd = fd;
	return native;
}

void native_free(struct native *native)
{
	if (!native)
		return;
	if (native->kernel)
		native->resolver->embedded = NULL;
	symtab_free(&native->survey.kallsyms);
	map_free(&native->processes);
	map_free(&native->jitmap);
	map_free(&native->found);
	arena_free(&native->arena);
	free(native);
}

static const char *kernel_symbol(void *kallsyms, u64 addr)
{
	const struct symbol *symbol = symtab_find(kallsyms, addr);

	return symbol ? symbol->name : NULL;
}

/* Not before the first sample, by which time it is known that the capture is not ours. */
static void begin_samples(struct native *native)
{
	struct resolver *resolver = native->resolver;
	struct survey *survey = &native->survey;

	native->sink->stopped |= survey_capture(survey, native->fd);
	native->sink->totals->lost += survey->lost;
	native->kernel = resolver_object(resolver, (struct object_key){
		.type		= OBJECT_KERNEL,
		.machine	= resolver_machine(resolver,
						   (struct machine){ .stext = survey->stext }),
	});
	resolver->embedded = kernel_symbol;
	resolver->embedded_data = &survey->kallsyms;
}

static struct process *process_of(struct native *native, int pid)
{
	struct process *process = map_get(&native->processes, pid, 0);

	if (!process) {
		process = arena_alloc(&native->arena, sizeof(*process));
		process->name = intern_format(&native->resolver->strings, "%d", pid);
		map_set(&native->processes, pid, 0, process);
	}
	return process;
}

/* After the file's name may come "@" and its build ID. The library checks the frame's last null. */
static const char *build_id_of(struct native *native, const SysprofCaptureMap *map)
{
	const char *id = map->filename + strlen(map->filename) + 1;
	size_t len;

	if (id >= (const char *)map + map->frame.len || *id++ != '@')
		return NULL;
	len = strspn(id, "0123456789abcdef");
	/* Sysprof 48's sampler can put stray bytes here. */
	if (id[len] || len % 2 || len < MIN_ID_LENGTH || len > MAX_ID_LENGTH)
		return NULL;
	native->has_build_ids = true;
	return intern(&native->resolver->strings, id);
}

static bool take_map(struct native *native, const SysprofCaptureMap *map)
{
	struct native_mapping *mapping;
	struct process *process;

	if (!map || map->filename[0] != '/' || map->filename[1] == '/')
		return map;
	process = process_of(native, map->frame.pid);
	if (process->nr_mappings++ == MAX_MAPPINGS) {
		native->sink->stopped =
			fail("the capture is over the limit of %d mappings in one process",
			     MAX_MAPPINGS);
		return false;
	}
	mapping = arena_alloc(&native->arena, sizeof(*mapping));
	mapping->start = map->start;
	mapping->object = resolver_object(native->resolver, (struct object_key){
		.type = OBJECT_FILE, .path = intern(&native->resolver->strings, map->filename),
		.start = map->offset, .size = map->end - map->start,
		.build_id = build_id_of(native, map),
	});
	mapping->object->foreign = true;
	mapping->next = process->mappings;
	process->mappings = mapping;
	return true;
}

static bool take_process(struct native *native, const SysprofCaptureProcess *process)
{
	if (process)
		process_of(native, process->frame.pid)->name =
			intern(&native->resolver->strings, process->cmdline);
	return process;
}

static bool take_fork(struct native *native, const SysprofCaptureFork *fork)
{
	if (fork)
		*process_of(native, fork->child_pid) = *process_of(native, fork->frame.pid);
	return fork;
}

static bool take_jitmap(struct native *native, const SysprofCaptureJitmap *jitmap)
{
	const char *at = jitmap ? (const char *)jitmap->data : NULL;
	const char *end = jitmap ? (const char *)jitmap + jitmap->frame.len : NULL;
	u64 address;

	for (u32 i = 0; jitmap && i < jitmap->n_jitmaps && end - at > (long)sizeof(address); i++) {
		size_t len = strnlen(at + sizeof(address), end - at - sizeof(address));

		memcpy(&address, at, sizeof(address));
		map_set(&native->jitmap, address, 0,
			(void *)intern_bytes(&native->resolver->strings, at + sizeof(address),
					     len));
		at += sizeof(address) + len + 1;
	}
	return jitmap;
}

static const struct native_mapping *mapping_at(struct native *native,
						const struct process *process, u64 addr)
{
	struct native_mapping *map = map_get(&native->found, (uintptr_t)process->mappings, addr);

	if (map)
		return map;
	for (map = process->mappings; map && addr - map->start >= map->object->key.size;)
		map = map->next;
	map = map ?: &native->unmapped;
	map_set(&native->found, (uintptr_t)process->mappings, addr, map);
	return map;
}

static const struct frame *kernel_frame(struct native *native, u64 addr, bool is_return)
{
	const struct symbol *symbol = symtab_find(&native->survey.kallsyms, addr - is_return);
	struct resolver *resolver = native->resolver;
	struct object_key module = { .type = OBJECT_MODULE };

	if (!symbol || !symbol->name || !symbol->module)
		return resolve(resolver, native->kernel, addr - native->survey.stext, is_return,
			       FRAME_KERNEL);
	/* The capture does not say where a module begins. */
	module.path = intern(&resolver->strings, symbol->module);
	return resolver_frame(resolver, &(struct frame){
		.name = intern(&resolver->strings, symbol->name), .offset = OFFSET_UNKNOWN,
		.object = resolver_object(resolver, module), .kind = FRAME_KERNEL,
		.has_symbol = true,
	});
}

static const struct frame *frame_at(struct native *native, const struct process *process,
				    u64 mark, u64 addr, bool is_return)
{
	const char *name = map_get(&native->jitmap, addr, 0);
	enum frame_kind kind = mark == MARK_KERNEL ? FRAME_KERNEL : FRAME_USER;
	struct object *object = mark == MARK_KERNEL ? native->kernel : native->unmapped.object;

	if (name)
		return resolver_frame(native->resolver, &(struct frame){
			.name = name, .object = object, .offset = OFFSET_UNKNOWN, .kind = kind,
			.has_symbol = true,
		});
	if (mark == MARK_KERNEL)
		return kernel_frame(native, addr, is_return);
	if (mark == MARK_USER) {
		const struct native_mapping *map = mapping_at(native, process, addr);

		object = map->object;
		addr += object->key.start - map->start;
	}
	return resolve(native->resolver, object, addr, is_return, kind);
}

static bool take_sample(struct native *native, const SysprofCaptureSample *frame)
{
	const struct frame *frames[MAX_STACK_DEPTH];
	struct sample sample = { .user_stop = STOP_UNKNOWN };
	const struct process *process;
	bool is_return = false;
	u64 mark = MARK_USER;
	unsigned int nr = 0;

	if (!frame)
		return false;
	if (!native->kernel)
		begin_samples(native);
	process = process_of(native, frame->frame.pid);
	for (unsigned int i = 0; i < frame->n_addrs && nr < MAX_STACK_DEPTH; i++) {
		u64 addr = frame->addrs[i];

		if (addr >= MARK_LOWEST)
			mark = addr;
		else
			frames[nr++] = frame_at(native, process, mark, addr, is_return);
		is_return = addr < MARK_LOWEST;
	}
	while (nr--) {
		native->has_unverified |= frames[nr]->unverified && !frame_in_kernel(frames[nr]);
		sample.stack = resolver_push(native->resolver, sample.stack, frames[nr]);
	}
	sample.period = native->survey.period;
	sample.time = frame->frame.time;
	sample.cpu = MIN(MAX(frame->frame.cpu, 0), MAX_CPUS - 1);
	sample.thread = resolver_thread(native->resolver, (struct thread){
		.comm = process->name, .pid = frame->frame.pid, .ns_pid = frame->frame.pid,
		.tid = frame->tid > 0 ? frame->tid : frame->frame.pid,
	});
	sink_sample(native->sink, &sample);
	return true;
}

bool native_take(struct native *native, SysprofCaptureReader *reader, int type)
{
	switch (type) {
	case SYSPROF_CAPTURE_FRAME_SAMPLE:
		return take_sample(native, sysprof_capture_reader_read_sample(reader));
	case SYSPROF_CAPTURE_FRAME_MAP:
		return take_map(native, sysprof_capture_reader_read_map(reader));
	case SYSPROF_CAPTURE_FRAME_PROCESS:
		return take_process(native, sysprof_capture_reader_read_process(reader));
	case SYSPROF_CAPTURE_FRAME_FORK:
		return take_fork(native, sysprof_capture_reader_read_fork(reader));
	case SYSPROF_CAPTURE_FRAME_JITMAP:
		return take_jitmap(native, sysprof_capture_reader_read_jitmap(reader));
	default:
		return sysprof_capture_reader_skip(reader);
	}
}

void native_warn(const struct native *native, const char *name)
{
	if (!native->has_build_ids)
		warning("%s has no build IDs, so the names in its programs are unverified", name);
	else if (native->has_unverified)
		warning("%s has no build IDs for some programs, whose names are unverified", name);
}
