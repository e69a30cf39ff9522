// SPDX-License-Identifier: GPL-2.0
/* Remembers a trace's metadata, for its samples to be named by. */
#include "model/metadata.h"

/* The tracer tells 128 apart; anonymous ones are written again as they grow. */
#define MAX_MAPPINGS	4096
#define MAX_MODULES	4096
/* kallsyms does not say where the last function of a module ends. */
#define MAX_FUNCTION	(16 << 10)

void metadata_init(struct metadata *metadata, struct sink *sink)
{
	struct resolver *resolver = sink->resolver;

	metadata->sink = sink;
	metadata->machine = resolver_machine(resolver, (struct machine){});
	metadata->softirq.named = resolver_thread(resolver, (struct thread){
		.comm = intern(&resolver->strings, "[softirq]"), .context = CONTEXT_SOFTIRQ,
	});
	metadata->overhead.named = resolver_thread(resolver, (struct thread){
		.comm = intern(&resolver->strings, "[sysprof]"), .context = CONTEXT_OVERHEAD,
	});
}

void metadata_free(struct metadata *metadata)
{
	map_free(&metadata->threads);
	map_free(&metadata->first_threads);
	map_free(&metadata->spaces);
	map_free(&metadata->cgroups);
	arena_free(&metadata->arena);
}

void metadata_use_kallsyms(struct metadata *metadata, const struct symtab *kallsyms, u64 stext)
{
	metadata->kallsyms = kallsyms;
	metadata->given.stext = stext;
	metadata->given.etext = kallsyms->etext;
}

void metadata_add_kernel(struct metadata *metadata, struct machine machine)
{
	metadata->lacks_modules = !machine.stext;
	if (!machine.stext) {
		machine.stext = metadata->given.stext;
		machine.etext = metadata->given.etext;
	}
	if (!*machine.build_id)
		machine.build_id = metadata->given.build_id;
	metadata->machine = resolver_machine(metadata->sink->resolver, machine);
}

static bool same_thread(const struct known_thread *known, const struct traced_thread *b)
{
	const struct traced_thread *a = &known->traced;

	return a->comm == b->comm && a->cgroup == b->cgroup && a->tgid == b->tgid &&
	       a->ns_tgid == b->ns_tgid;
}

void metadata_add_thread(struct metadata *metadata, u32 cpu, const struct traced_thread *thread)
{
	struct known_thread *known = map_get(&metadata->threads, thread->tid, cpu);

	if (!known || !same_thread(known, thread)) {
		known = arena_alloc(&metadata->arena, sizeof(*known));
		known->traced = *thread;
		map_set(&metadata->threads, thread->tid, cpu, known);
	}
	if (!map_get(&metadata->first_threads, thread->tid, 0))
		map_set(&metadata->first_threads, thread->tid, 0, known);
	metadata->latest[cpu] = known;
}

struct known_thread *metadata_thread(struct metadata *metadata, const struct tick *tick)
{
	struct known_thread **latest = &metadata->latest[tick->cpu];

	if (tick->overhead)
		return &metadata->overhead;
	if (tick->flags & TICK_SOFTIRQ)
		return &metadata->softirq;
	if (!*latest || (*latest)->traced.tid != tick->tid)
		*latest = map_get(&metadata->threads, tick->tid, tick->cpu);
	return *latest;
}

static struct known_space *add_space(struct metadata *metadata, u32 id)
{
	struct known_space *space = map_get(&metadata->spaces, id, 0);

	if (!space) {
		space = arena_alloc(&metadata->arena, sizeof(*space));
		map_set(&metadata->spaces, id, 0, space);
	}
	return space;
}

void metadata_add_cgroup(struct metadata *metadata, u64 cgroup, const char *path)
{
	map_set(&metadata->cgroups, cgroup, 0, (void *)path);
}

void metadata_add_space(struct metadata *metadata, const struct traced_space *traced)
{
	struct known_space *space = add_space(metadata, traced->space);

	space->traced = *traced;
	space->described = true;
	metadata_add_cgroup(metadata, traced->cgroup, traced->cgroup_path);
}

/* No kernel writes such a trace, and each further one would make every sample slower. */
static void over_limit(struct metadata *metadata, int limit, const char *what)
{
	if (!metadata->sink->stopped)
		metadata->sink->stopped =
			fail("the trace is over the limit of %d %s", limit, what);
}

void metadata_add_mapping(struct metadata *metadata, const struct traced_mapping *traced)
{
	struct known_space *space = add_space(metadata, traced->space);
	struct known_mapping *map;

	for (map = space->mappings; map; map = map->next) {
		if (map->traced.start == traced->start && map->traced.path == traced->path &&
		    (map->traced.end == traced->end || !*traced->path)) {
			map->traced.end = MAX(map->traced.end, traced->end);
			return;
		}
	}
	if (space->nr_mappings == MAX_MAPPINGS)
		return over_limit(metadata, MAX_MAPPINGS, "mappings in one process");
	space->nr_mappings++;
	map = arena_alloc(&metadata->arena, sizeof(*map));
	*map = (struct known_mapping){ .traced = *traced, .next = space->mappings };
	space->mappings = map;
}

void metadata_add_module(struct metadata *metadata, const struct traced_module *traced)
{
	struct known_module **link = &metadata->modules, *module;

	while ((module = *link)) {
		const struct traced_module *old = &module->traced;

		if (old->start == traced->start && old->size == traced->size &&
		    old->name == traced->name && old->build_id == traced->build_id)
			return;
		if (old->start < traced->start + traced->size &&
		    traced->start < old->start + old->size) {
			*link = module->next;
			metadata->nr_modules--;
		} else {
			link = &module->next;
		}
	}
	if (metadata->nr_modules == MAX_MODULES)
		return over_limit(metadata, MAX_MODULES, "modules");
	metadata->nr_modules++;
	module = arena_alloc(&metadata->arena, sizeof(*module));
	*module = (struct known_module){ .traced = *traced, .next = metadata->modules };
	metadata->modules = module;
}

struct known_thread *metadata_first_thread(const struct metadata *metadata, int tid)
{
	return map_get(&metadata->first_threads, tid, 0);
}

struct known_space *metadata_space(const struct metadata *metadata, u32 space)
{
	return map_get(&metadata->spaces, space, 0);
}

const char *metadata_cgroup(const struct metadata *metadata, u64 cgroup)
{
	return map_get(&metadata->cgroups, cgroup, 0);
}

static bool in_module(const struct symbol *symbol, const char *name)
{
	return symbol->module && !strcmp(symbol->module, name);
}

/* A module's code is a run of its symbols. */
static void add_module_around(struct metadata *metadata, const struct symbol *symbol)
{
	const struct symbol *all = metadata->kallsyms->symbols, *first = symbol, *last = symbol;
	struct strings *strings = &metadata->sink->resolver->strings;
	u64 end;

	while (first > all && in_module(first - 1, symbol->module))
		first--;
	while (last + 1 < all + metadata->kallsyms->nr && in_module(last + 1, symbol->module))
		last++;
	end = MIN(last->end, last->start + MAX_FUNCTION);
	metadata_add_module(metadata, &(struct traced_module){
		.name = intern(strings, symbol->module), .build_id = intern(strings, ""),
		.start = first->start, .size = end - first->start,
	});
}

static struct known_module *find_module(const struct metadata *metadata, u64 addr)
{
	struct known_module *module = metadata->modules;

	while (module && addr - module->traced.start >= module->traced.size)
		module = module->next;
	return module;
}

struct known_module *metadata_module(struct metadata *metadata, u64 addr)
{
	struct known_module *module = find_module(metadata, addr);
	const struct symbol *symbol;

	if (module || !metadata->lacks_modules || !metadata->kallsyms ||
	    (addr >= metadata->given.stext && addr < metadata->given.etext))
		return module;
	symbol = symtab_find(metadata->kallsyms, addr);
	if (!symbol || !symbol->module)
		return NULL;
	add_module_around(metadata, symbol);
	return find_module(metadata, addr);
}
