// SPDX-License-Identifier: GPL-2.0
/* Remembers a trace's announcements, and names its samples by them. */
#include <stdlib.h>

#include "model/trace.h"
#include "resolve/guest.h"
#include "resolve/namespace.h"

/* The tracer tells 128 apart; anonymous ones are announced again as they grow. */
#define MAX_MAPPINGS	4096
#define MAX_MODULES	4096

struct known_thread {
	struct traced_thread	traced;
	const struct thread	*named;
};

struct known_space {
	struct traced_space	traced;
	bool			announced;
	struct known_mapping	*mappings;
	unsigned int		nr_mappings;
};

struct known_mapping {
	struct traced_mapping	traced;
	struct object		*object;
	struct known_mapping	*next;
};

struct known_module {
	struct traced_module	traced;
	struct object		*object;
	struct known_module	*next;
};

/* A user stack, outermost frame last, and the stack at each of its frames. */
struct recent_stack {
	u32			space;
	unsigned int		nr;
	u64			frames[MAX_TICK_DEPTH];
	const struct stack	*stacks[MAX_TICK_DEPTH];
};

struct trace_names {
	struct arena		arena;
	struct map		threads;	/* the latest, by thread and CPU */
	struct map		first_threads;	/* by thread */
	struct map		spaces;
	struct map		cgroups;	/* paths, by ID */
	struct map		symbols;	/* frames, by module and name */
	struct known_module	*modules;	/* the latest first */
	unsigned int		nr_modules;
	struct object		*kernel;
	struct object		*nothing;
	struct known_thread	softirq;
	struct known_thread	overhead;
};

struct trace_names *names_new(struct trace *trace)
{
	struct trace_names *names = xcalloc(1, sizeof(*names));
	struct resolver *resolver = trace->resolver;

	names->nothing = resolver_object(resolver, (struct object_key){});
	names->softirq.named = resolver_thread(resolver, (struct thread){
		.comm = intern(&resolver->strings, "[softirq]"), .context = CONTEXT_SOFTIRQ,
	});
	names->overhead.named = resolver_thread(resolver, (struct thread){
		.comm = intern(&resolver->strings, "[sysprof]"), .context = CONTEXT_OVERHEAD,
	});
	return names;
}

void names_free(struct trace_names *names)
{
	map_free(&names->threads);
	map_free(&names->first_threads);
	map_free(&names->spaces);
	map_free(&names->cgroups);
	map_free(&names->symbols);
	arena_free(&names->arena);
	free(names);
}

static bool same_thread(const struct known_thread *known, const struct traced_thread *b)
{
	const struct traced_thread *a = &known->traced;

	return a->comm == b->comm && a->cgroup == b->cgroup && a->tgid == b->tgid &&
	       a->ns_tgid == b->ns_tgid;
}

void names_thread(struct trace *trace, u32 cpu, const struct traced_thread *thread)
{
	struct trace_names *names = trace->names;
	struct known_thread *known = map_get(&names->threads, thread->tid, cpu);

	if (!known || !same_thread(known, thread)) {
		known = arena_alloc(&names->arena, sizeof(*known));
		known->traced = *thread;
		map_set(&names->threads, thread->tid, cpu, known);
	}
	if (!map_get(&names->first_threads, thread->tid, 0))
		map_set(&names->first_threads, thread->tid, 0, known);
	trace_cpu(trace, cpu)->thread = known;
}

struct known_thread *names_find_thread(struct trace *trace, const struct tick *tick)
{
	struct trace_cpu *cpu = trace_cpu(trace, tick->cpu);

	if (tick->overhead)
		return &trace->names->overhead;
	if (tick->flags & TICK_SOFTIRQ)
		return &trace->names->softirq;
	if (!cpu->thread || cpu->thread->traced.tid != tick->tid)
		cpu->thread = map_get(&trace->names->threads, tick->tid, tick->cpu);
	return cpu->thread;
}

static struct known_space *add_space(struct trace_names *names, u32 id)
{
	struct known_space *space = map_get(&names->spaces, id, 0);

	if (!space) {
		space = arena_alloc(&names->arena, sizeof(*space));
		map_set(&names->spaces, id, 0, space);
	}
	return space;
}

void names_space(struct trace *trace, const struct traced_space *traced)
{
	struct known_space *space = add_space(trace->names, traced->space);

	space->traced = *traced;
	space->announced = true;
	map_set(&trace->names->cgroups, traced->cgroup, 0, (void *)traced->cgroup_path);
}

/* No kernel writes such a trace, and each further one would make every sample slower. */
static void over_limit(struct trace *trace, int limit, const char *what)
{
	if (!trace->sink->stopped)
		trace->sink->stopped = fail("the trace is over the limit of %d %s", limit, what);
}

void names_mapping(struct trace *trace, const struct traced_mapping *traced)
{
	struct known_space *space = add_space(trace->names, traced->space);
	struct known_mapping *map;

	for (map = space->mappings; map; map = map->next) {
		if (map->traced.start == traced->start && map->traced.path == traced->path &&
		    (map->traced.end == traced->end || !*traced->path)) {
			map->traced.end = MAX(map->traced.end, traced->end);
			return;
		}
	}
	if (space->nr_mappings == MAX_MAPPINGS)
		return over_limit(trace, MAX_MAPPINGS, "mappings in one process");
	space->nr_mappings++;
	map = arena_alloc(&trace->names->arena, sizeof(*map));
	*map = (struct known_mapping){ .traced = *traced, .next = space->mappings };
	space->mappings = map;
}

void names_module(struct trace *trace, const struct traced_module *traced)
{
	struct trace_names *names = trace->names;
	struct known_module **link = &names->modules, *module;

	while ((module = *link)) {
		const struct traced_module *old = &module->traced;

		if (old->start == traced->start && old->size == traced->size &&
		    old->name == traced->name && old->build_id == traced->build_id)
			return;
		if (old->start < traced->start + traced->size &&
		    traced->start < old->start + old->size) {
			*link = module->next;
			names->nr_modules--;
		} else {
			link = &module->next;
		}
	}
	if (names->nr_modules == MAX_MODULES)
		return over_limit(trace, MAX_MODULES, "modules");
	names->nr_modules++;
	module = arena_alloc(&names->arena, sizeof(*module));
	*module = (struct known_module){ .traced = *traced, .next = names->modules };
	names->modules = module;
}

const struct frame *names_symbol(struct trace *trace, const char *name, size_t len,
				 const char *module, size_t module_len)
{
	struct resolver *resolver = trace->resolver;
	struct frame frame = {
		.name = intern_bytes(&resolver->strings, name, len), .kind = FRAME_KERNEL,
		.has_symbol = true, .offset = OFFSET_UNKNOWN,
	};
	const char *path = module_len ? intern_bytes(&resolver->strings, module, module_len) : NULL;
	struct map *named = &trace->names->symbols;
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
static u64 native(const struct trace *trace, u64 addr)
{
	return (trace->machine->word ?: trace->word) == 4 ? (u32)addr : addr;
}

static const struct frame *kernel_frame(struct trace *trace, u64 addr, bool is_return)
{
	struct trace_names *names = trace->names;
	const struct machine *machine = trace->machine;

	for (struct known_module *module = names->modules; module; module = module->next) {
		const struct traced_module *traced = &module->traced;

		if (addr - traced->start >= traced->size)
			continue;
		if (!module->object)
			module->object = resolver_object(trace->resolver, (struct object_key){
				.type		= traced->init ? OBJECT_MODULE_INIT : OBJECT_MODULE,
				.machine	= machine,
				.path		= traced->name,
				.build_id	= traced->build_id,
				.start		= traced->start,
				.size		= traced->size,
			});
		return resolve(trace->resolver, module->object, addr - traced->start, is_return,
			       FRAME_KERNEL);
	}
	if (!names->kernel || names->kernel->key.machine != machine)
		names->kernel = resolver_object(trace->resolver, (struct object_key){
			.type = OBJECT_KERNEL, .machine = machine,
		});
	return resolve(trace->resolver, names->kernel, addr - machine->stext, is_return,
		       FRAME_KERNEL);
}

static struct object *mapped_object(struct trace *trace, const struct known_space *space,
				    const struct traced_mapping *map, const struct thread *thread)
{
	struct object_key key = {
		.machine = trace->machine,
		.root = space->traced.root,
		.mnt_ns = space->traced.mnt_ns,
	};
	struct object *object;

	/* JITs that map their code twice do so through a file with no name. */
	if (!*map->path || (!*map->build_id && (starts_with(map->path, "/memfd:") ||
						starts_with(map->path, "/dev/zero")))) {
		key.type = OBJECT_ANONYMOUS;
		key.pid = thread->ns_pid;
	} else if (!strcmp(map->path, "[vdso]")) {
		key = (struct object_key){
			.type = OBJECT_VDSO, .machine = trace->machine, .path = map->path,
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
	object = resolver_object(trace->resolver, key);
	object->pid = thread->pid;
	object->address = map->start;
	if (space->traced.has_uid) {
		object->uid = space->traced.uid;
		object->has_uid = true;
	}
	return object;
}

/* NULL if nothing has been announced at the address. */
static const struct frame *user_frame(struct trace *trace, const struct known_space *space,
				      const struct thread *thread, u64 addr, bool is_return)
{
	struct known_mapping *map = space ? space->mappings : NULL;

	while (map && (addr < map->traced.start || addr >= map->traced.end))
		map = map->next;
	if (!map)
		return NULL;
	if (!map->object)
		map->object = mapped_object(trace, space, &map->traced, thread);
	if (map->object->key.type != OBJECT_ANONYMOUS)
		addr += map->traced.offset - map->traced.start;
	return resolve(trace->resolver, map->object, addr, is_return, FRAME_USER);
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

static bool user_stack(struct trace *trace, const struct tick *tick, bool last_chance,
		       struct sample *sample)
{
	struct trace_cpu *cpu = trace_cpu(trace, tick->cpu);
	const u64 *frames = tick->frames + tick->nr_kernel;
	struct known_space *space = map_get(&trace->names->spaces, tick->space, 0);
	unsigned int left = tick->nr_user, at = MAX_TICK_DEPTH;
	struct recent_stack *recent;
	bool all_mapped = true;

	if (tick->space && !last_chance && (!space || !space->announced))
		return false;
	if (!cpu->recent)
		cpu->recent = xcalloc(1, sizeof(*cpu->recent));
	recent = cpu->recent;
	recent->nr = recent->space == tick->space ? shared_callers(recent, frames, left) : 0;
	recent->space = tick->space;
	left -= recent->nr;
	at -= recent->nr;
	sample->stack = recent->nr ? recent->stacks[at] : NULL;

	while (left--) {
		u64 addr = native(trace, frames[left]);
		const struct frame *frame = user_frame(trace, space, sample->thread, addr, left);

		/* Where execution stopped need not be in a mapping; a caller always is. */
		if (!frame && tick->space && !last_chance &&
		    (left || tick->nr_user > 1 || tick->user_stop == STOP_ROOT))
			return false;
		all_mapped &= !!frame;
		frame = frame ?: resolve(trace->resolver, trace->names->nothing, addr, left,
					 FRAME_USER);
		sample->stack = resolver_push(trace->resolver, sample->stack, frame);
		if (left && all_mapped) {
			recent->frames[--at] = frames[left];
			recent->stacks[at] = sample->stack;
			recent->nr++;
		}
	}
	return true;
}

static void guest_stack(struct trace *trace, const struct tick *tick, struct sample *sample)
{
	const u64 *user = tick->frames + tick->nr_kernel;
	struct resolver *resolver = trace->resolver;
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

static const struct thread *name_thread(struct trace *trace, const struct tick *tick,
					struct known_thread *known)
{
	struct resolver *resolver = trace->resolver;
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
	cgroup = map_get(&trace->names->cgroups, traced->cgroup, 0);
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

bool names_sample(struct trace *trace, const struct tick *tick, struct known_thread *thread,
		  bool last_chance, struct sample *sample)
{
	thread = thread ?: map_get(&trace->names->first_threads, tick->tid, 0);
	if (!last_chance && (!thread || !trace->machine->word))
		return false;
	*sample = (struct sample){
		.time		= tick->time,
		.thread		= name_thread(trace, tick, thread),
		.cpu		= tick->cpu,
		.weight		= tick->weight ?: 1,
		.kernel_stop	= tick->kernel_stop,
		.user_stop	= tick->user_stop,
	};
	if (tick->flags & TICK_GUEST) {
		guest_stack(trace, tick, sample);
		return true;
	}
	if (tick->nr_user && !user_stack(trace, tick, last_chance, sample))
		return false;
	for (unsigned int i = tick->nr_kernel; i--;) {
		const struct frame *frame = tick->named ? tick->named[i] : NULL;

		frame = frame ?: kernel_frame(trace, native(trace, tick->frames[i]), i);
		sample->stack = resolver_push(trace->resolver, sample->stack, frame);
	}
	return true;
}
