// SPDX-License-Identifier: GPL-2.0
/* Turns a tick's addresses and IDs into a named sample, by the trace's metadata. */
#include <stdlib.h>

#include "model/merge.h"
#include "model/names.h"
#include "resolve/guest.h"
#include "resolve/namespace.h"

/* A user stack, outermost frame last, and the stack at each of its frames. */
struct recent_stack {
	u32			space;
	unsigned int		nr;
	u64			frames[MAX_TICK_DEPTH];
	const struct stack	*stacks[MAX_TICK_DEPTH];
};

struct names {
	struct metadata		*metadata;
	struct resolver		*resolver;
	struct map		symbols;	/* frames, by module and name */
	struct object		*kernel;
	struct object		*nothing;
	/* Each CPU's latest user stack, whose callers its next one often has. */
	struct recent_stack	*recent[MAX_CPUS];
};

struct names *names_new(struct metadata *metadata)
{
	struct names *names = xcalloc(1, sizeof(*names));

	names->metadata = metadata;
	names->resolver = metadata->sink->resolver;
	names->nothing = resolver_object(names->resolver, (struct object_key){});
	return names;
}

void names_free(struct names *names)
{
	for (u32 cpu = 0; cpu < MAX_CPUS; cpu++)
		free(names->recent[cpu]);
	map_free(&names->symbols);
	free(names);
}

const struct frame *names_symbol(struct names *names, const char *name, size_t len,
				 const char *module, size_t module_len)
{
	struct resolver *resolver = names->resolver;
	struct frame frame = {
		.name = intern_bytes(&resolver->strings, name, len), .kind = FRAME_KERNEL,
		.has_symbol = true, .offset = OFFSET_UNKNOWN,
	};
	const char *path = module_len ? intern_bytes(&resolver->strings, module, module_len) : NULL;
	struct map *named = &names->symbols;
	const struct frame *found = map_get(named, (uintptr_t)path, (uintptr_t)frame.name);

	if (found)
		return found;
	frame.object = resolver_object(resolver, (struct object_key){
		.type = path ? OBJECT_MODULE : OBJECT_KERNEL, .path = path,
	});
	found = resolver_frame(resolver, &frame);
	map_set(named, (uintptr_t)path, (uintptr_t)frame.name, (void *)found);
	return found;
}

/* The classic stream prints a 32-bit address with its sign extended. */
static u64 word_sized(const struct names *names, u64 addr)
{
	return (names->metadata->machine->word ?: names->metadata->word) == 4 ? (u32)addr : addr;
}

static const struct frame *kernel_frame(struct names *names, u64 addr, bool is_return)
{
	struct known_module *module = metadata_module(names->metadata, addr);
	const struct machine *machine = names->metadata->machine;

	if (module) {
		const struct traced_module *traced = &module->traced;

		if (!module->object)
			module->object = resolver_object(names->resolver, (struct object_key){
				.type		= traced->init ? OBJECT_MODULE_INIT : OBJECT_MODULE,
				.machine	= machine,
				.path		= traced->name,
				.build_id	= traced->build_id,
				.start		= traced->start,
				.size		= traced->size,
			});
		return resolve(names->resolver, module->object, addr - traced->start, is_return,
			       FRAME_KERNEL);
	}
	if (!names->kernel || names->kernel->key.machine != machine)
		names->kernel = resolver_object(names->resolver, (struct object_key){
			.type = OBJECT_KERNEL, .machine = machine,
		});
	return resolve(names->resolver, names->kernel, addr - machine->stext, is_return,
		       FRAME_KERNEL);
}

struct object *names_object(struct names *names, const struct traced_space *space,
			    const struct traced_mapping *map, const struct thread *thread)
{
	struct object_key key = {
		.machine = names->metadata->machine,
		.root = space->root,
		.mnt_ns = space->mnt_ns,
	};
	struct object *object;

	/* JITs that map their code twice do so through a file with no name. */
	if (!*map->path || (!*map->build_id && (starts_with(map->path, "/memfd:") ||
						starts_with(map->path, "/dev/zero")))) {
		key.type = OBJECT_ANONYMOUS;
		key.pid = thread->ns_pid;
	} else if (!strcmp(map->path, "[vdso]")) {
		key = (struct object_key){
			.type = OBJECT_VDSO, .machine = key.machine, .path = map->path,
			.size = map->end - map->start, .narrow = map->start <= UINT32_MAX,
		};
	} else {
		key.type = OBJECT_FILE;
		key.path = map->path;
		key.build_id = map->build_id;
		key.start = map->offset;
		key.size = map->end - map->start;
		key.dev = map->dev;
		key.inode = map->inode;
	}
	object = resolver_object(names->resolver, key);
	object->pid = thread->pid;
	object->address = map->start;
	if (space->has_uid) {
		object->uid = space->uid;
		object->has_uid = true;
	}
	return object;
}

/* NULL if no mapping is known at the address. */
static const struct frame *user_frame(struct names *names, const struct known_space *space,
				      const struct sample *sample, u64 addr, bool is_return)
{
	struct known_mapping *map = space ? space->mappings : NULL;

	while (map && (addr < map->traced.start || addr >= map->traced.end))
		map = map->next;
	if (!map)
		return NULL;
	if (!map->object)
		map->object = names_object(names, &space->traced, &map->traced, sample->thread);
	if (map->object->key.type != OBJECT_ANONYMOUS)
		addr += map->traced.offset - map->traced.start;
	return resolve_at(names->resolver, map->object, addr, is_return, sample->time);
}

/* How many callers, from the outermost on, the tick shares with the one before. */
static unsigned int shared_callers(const struct recent_stack *recent, const u64 *frames,
				   unsigned int nr)
{
	const u64 *old = recent->frames + MAX_TICK_DEPTH, *new = frames + nr;
	unsigned int most = MIN(nr - 1, recent->nr), same = 0;

	if (!memcmp(old - most, new - most, most * sizeof(*new)))
		return most;
	while (*--old == *--new)
		same++;
	return same;
}

static bool user_stack(struct names *names, const struct tick *tick, bool last_chance,
		       struct sample *sample)
{
	const u64 *frames = tick->frames + tick->nr_kernel;
	struct known_space *space = metadata_space(names->metadata, tick->space);
	unsigned int left = tick->nr_user, at = MAX_TICK_DEPTH;
	const struct frame *native[MAX_TICK_DEPTH];
	struct recent_stack *recent;
	bool lasting = true;

	if (tick->space && !last_chance && (!space || !space->described))
		return false;
	if (!names->recent[tick->cpu])
		names->recent[tick->cpu] = xcalloc(1, sizeof(*recent));
	recent = names->recent[tick->cpu];
	recent->nr = recent->space == tick->space && !tick->list ?
		     shared_callers(recent, frames, left) : 0;
	recent->space = tick->space;
	left -= recent->nr;
	at -= recent->nr;
	sample->stack = recent->nr ? recent->stacks[at] : NULL;

	while (left--) {
		u64 addr = word_sized(names, frames[left]);
		const struct frame *frame = user_frame(names, space, sample, addr, left);

		/* Where execution stopped need not be in a mapping; a caller always is. */
		if (!frame && tick->space && !last_chance &&
		    (left || tick->nr_user > 1 || tick->user_stop == STOP_ROOT))
			return false;
		/* The same address may be another function's by the next sample. */
		lasting &= frame && frame->object->key.type != OBJECT_ANONYMOUS;
		frame = frame ?: resolve(names->resolver, names->nothing, addr, left,
					 FRAME_USER);
		native[left] = frame;
		if (tick->list)
			continue;
		sample->stack = resolver_push(names->resolver, sample->stack, frame);
		if (left && lasting) {
			recent->frames[--at] = frames[left];
			recent->stacks[at] = sample->stack;
			recent->nr++;
		}
	}
	if (tick->list)
		merge_list(names->resolver, tick, native, sample);
	return true;
}

static void guest_stack(struct names *names, const struct tick *tick, struct sample *sample)
{
	const u64 *user = tick->frames + tick->nr_kernel;
	struct resolver *resolver = names->resolver;
	struct object *space = resolver_object(resolver, (struct object_key){
		.type = OBJECT_GUEST_USER, .pid = tick->vm, .start = tick->root,
	});
	struct object *kernel = resolver_object(resolver, (struct object_key){
		.type = OBJECT_GUEST_KERNEL, .pid = tick->vm,
	});
	struct thread thread = *sample->thread;

	for (unsigned int i = tick->nr_user; i--;) {
		u64 offset;
		struct object *object = guest_program(resolver->guests, space, user, tick->nr_user,
						      user[i], &offset);

		sample->stack = resolver_push(resolver, sample->stack,
					      resolve(resolver, object, offset, i,
						      FRAME_GUEST_USER));
	}
	for (unsigned int i = tick->nr_kernel; i--;)
		sample->stack = resolver_push(resolver, sample->stack,
					      resolve(resolver, kernel, tick->frames[i], i,
						      FRAME_GUEST_KERNEL));

	thread.context = CONTEXT_GUEST;
	thread.vm = tick->vm;
	thread.vcpu = tick->vcpu;
	thread.vm_name = resolver->live ? guest_vm_name(resolver->guests, tick->vm) : NULL;
	sample->thread = resolver_thread(resolver, thread);
}

static const struct thread *name_thread(struct names *names, const struct tick *tick,
					struct known_thread *known)
{
	struct resolver *resolver = names->resolver;
	const struct traced_thread *traced;
	const struct thread *named;
	const char *cgroup;

	if (!known)
		return resolver_thread(resolver, (struct thread){
			.comm = tick->comm ?: intern_format(&resolver->strings, "%d", tick->tid),
			.pid = tick->tid, .tid = tick->tid, .ns_pid = tick->tid,
		});
	if (known->named)
		return known->named;
	traced = &known->traced;
	cgroup = metadata_cgroup(names->metadata, traced->cgroup);
	if (!cgroup && resolver->live)
		cgroup = cgroup_of_thread(&resolver->strings, traced->tid);
	named = resolver_thread(resolver, (struct thread){
		.comm = traced->comm, .cgroup = cgroup, .pid = traced->tgid, .tid = traced->tid,
		.ns_pid = traced->ns_tgid,
	});
	/* The cgroup's path comes with the first address space in it. */
	if (cgroup || !traced->cgroup || resolver->live)
		known->named = named;
	return named;
}

bool names_sample(struct names *names, const struct tick *tick, struct known_thread *thread,
		  bool last_chance, struct sample *sample)
{
	thread = thread ?: metadata_first_thread(names->metadata, tick->tid);
	if (!last_chance && (!thread || !names->metadata->machine->word))
		return false;
	*sample = (struct sample){
		.time		= tick->time,
		.thread		= name_thread(names, tick, thread),
		.cpu		= tick->cpu,
		.weight		= tick->weight ?: 1,
		.kernel_stop	= tick->kernel_stop,
		.user_stop	= tick->user_stop,
		.state		= tick_state(tick),
	};
	if (tick->flags & TICK_GUEST) {
		guest_stack(names, tick, sample);
		return true;
	}
	if (tick->nr_user && !user_stack(names, tick, last_chance, sample))
		return false;
	for (unsigned int i = tick->nr_kernel; i--;) {
		const struct frame *frame = tick->named ? tick->named[i] : NULL;

		frame = frame ?: kernel_frame(names, word_sized(names, tick->frames[i]), i);
		sample->stack = resolver_push(names->resolver, sample->stack, frame);
	}
	return true;
}
