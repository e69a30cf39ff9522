// SPDX-License-Identifier: GPL-2.0
/* Interns objects, threads, frames and stacks, and names each frame once. */
#include <stdlib.h>

#include "resolve/demangle.h"
#include "resolve/finder.h"
#include "resolve/guest.h"
#include "resolve/kernel.h"

struct resolver *resolver_new(const struct name_options *options)
{
	struct resolver *resolver = xcalloc(1, sizeof(*resolver));

	resolver->options = options;
	resolver->finder = finder_new(resolver);
	resolver->kernel = kernel_names_new(resolver);
	resolver->guests = resolver->kernel ? guest_names_new(resolver) : NULL;
	if (resolver->guests)
		return resolver;
	resolver_free(resolver);
	return NULL;
}

void resolver_free(struct resolver *resolver)
{
	struct object *object;

	for (size_t at = 0; (object = map_next(&resolver->objects, &at));)
		symtab_free(&object->symbols);
	guest_names_free(resolver->guests);
	kernel_names_free(resolver->kernel);
	finder_free(resolver->finder);
	map_free(&resolver->objects);
	map_free(&resolver->frames);
	map_free(&resolver->stacks);
	map_free(&resolver->threads);
	arena_free(&resolver->arena);
	strings_free(&resolver->strings);
	free(resolver);
}

void resolver_go_live(struct resolver *resolver)
{
	resolver->live = true;
	kernel_names_preload(resolver->kernel);
}

static void default_empty(struct resolver *resolver, const char **string)
{
	*string = *string ?: intern(&resolver->strings, "");
}

const struct machine *resolver_machine(struct resolver *resolver, struct machine machine)
{
	const char *key;
	void *copy;

	default_empty(resolver, &machine.arch);
	default_empty(resolver, &machine.release);
	default_empty(resolver, &machine.build_id);
	key = intern_bytes(&resolver->strings, &machine, sizeof(machine));
	copy = map_get(&resolver->frames, (uintptr_t)key, 0);
	if (!copy) {
		copy = arena_copy(&resolver->arena, &machine, sizeof(machine));
		map_set(&resolver->frames, (uintptr_t)key, 0, copy);
	}
	return copy;
}

static const char *label_of(struct resolver *resolver, const struct object_key *key)
{
	switch (key->type) {
	case OBJECT_KERNEL:
	case OBJECT_GUEST_KERNEL:
		return intern(&resolver->strings, "[kernel]");
	case OBJECT_MODULE:
	case OBJECT_MODULE_INIT:
		return intern_format(&resolver->strings, "[%s]", key->path);
	default:
		return key->path;
	}
}

struct object *resolver_object(struct resolver *resolver, struct object_key key)
{
	struct object *object;
	const char *bytes;

	key.machine = key.machine ?: resolver_machine(resolver, (struct machine){});
	default_empty(resolver, &key.path);
	default_empty(resolver, &key.root);
	default_empty(resolver, &key.build_id);
	bytes = intern_bytes(&resolver->strings, &key, sizeof(key));
	object = map_get(&resolver->objects, (uintptr_t)bytes, 0);
	if (object)
		return object;

	object = arena_alloc(&resolver->arena, sizeof(*object));
	object->key = key;
	object->resolver = resolver;
	object->label = label_of(resolver, &key);
	object->id = resolver->objects.used;
	map_set(&resolver->objects, (uintptr_t)bytes, 0, object);
	return object;
}

const struct thread *resolver_thread(struct resolver *resolver, struct thread new)
{
	struct thread *thread;
	const char *bytes;

	default_empty(resolver, &new.comm);
	default_empty(resolver, &new.cgroup);
	default_empty(resolver, &new.vm_name);
	bytes = intern_bytes(&resolver->strings, &new,
			     offsetof(struct thread, context) + sizeof(new.context));
	thread = map_get(&resolver->threads, (uintptr_t)bytes, 0);
	if (!thread) {
		new.id = resolver->threads.used;
		thread = arena_copy(&resolver->arena, &new, sizeof(new));
		map_set(&resolver->threads, (uintptr_t)bytes, 0, thread);
	}
	return thread;
}

static struct frame *frame_new(struct resolver *resolver, const struct frame *model)
{
	struct frame *frame = arena_copy(&resolver->arena, model, sizeof(*model));

	frame->id = resolver->nr_frames++;
	frame->file = frame->file ?: frame->object->label;
	return frame;
}

const struct frame *resolver_frame(struct resolver *resolver, const struct frame *named)
{
	const u64 fields[] = {
		(uintptr_t)named->name, (uintptr_t)named->source, (uintptr_t)named->object,
		named->offset, named->line,
		named->kind << 4 | named->is_return << 3 | named->has_symbol << 2 |
		named->inlined << 1 | named->unverified,
	};
	const char *key = intern_bytes(&resolver->strings, fields, sizeof(fields));
	struct frame *frame = map_get(&resolver->frames, (uintptr_t)key, 0);

	if (!frame) {
		frame = frame_new(resolver, named);
		map_set(&resolver->frames, (uintptr_t)key, 0, frame);
	}
	return frame;
}

static const char *demangle(struct resolver *resolver, const char *name)
{
	char *plain = resolver->options->mangled ? NULL : demangled(name);

	name = intern(&resolver->strings, plain ?: name);
	free(plain);
	return name;
}

static void set_source(struct resolver *resolver, struct frame *frame, const struct place *place)
{
	bool wanted = resolver->options->lines && place->source;

	frame->source = wanted ? intern(&resolver->strings, place->source) : NULL;
	frame->line = wanted ? place->line : 0;
}

static void add_places(struct resolver *resolver, struct frame *frame, struct image *image,
		       u64 addr)
{
	struct place places[MAX_INLINED];
	unsigned int nr = image_places(image, addr, places);

	set_source(resolver, frame, &places[--nr]);
	while (resolver->options->inlines && nr--) {
		frame->inner = frame_new(resolver, frame);
		frame = frame->inner;
		frame->name = demangle(resolver, places[nr].name);
		frame->has_symbol = true;
		frame->inlined = true;
		set_source(resolver, frame, &places[nr]);
	}
}

static void look_up(struct resolver *resolver, struct object *object, u64 offset,
		    struct lookup *found)
{
	const struct symbol *symbol;

	switch (object->key.type) {
	case OBJECT_ANONYMOUS:
		finder_read_perf_map(resolver->finder, object);
		symbol = symtab_find(&object->symbols, offset);
		found->name = symbol ? symbol->name : NULL;
		break;
	case OBJECT_KERNEL:
	case OBJECT_MODULE:
	case OBJECT_MODULE_INIT:
		kernel_look_up(resolver->kernel, object, offset, found);
		break;
	case OBJECT_GUEST_KERNEL:
		found->name = guest_kernel_symbol(resolver->guests, object->key.pid, offset);
		break;
	case OBJECT_FILE:
	case OBJECT_VDSO:
		finder_look_up(resolver->finder, object, offset, found);
		break;
	}
}

static const char *nameless(struct resolver *resolver, const struct object *object, u64 offset)
{
	const struct object_key *key = &object->key;

	if (key->type == OBJECT_KERNEL) {
		offset += key->machine->stext;
		offset = key->machine->word == 4 ? (u32)offset : offset;
	} else if (*key->path) {
		return intern_format(&resolver->strings, "%s+0x%" PRIx64, basename(object->label),
				     offset);
	}
	return intern_format(&resolver->strings, "0x%" PRIx64, offset);
}

static void name_frame(struct resolver *resolver, struct frame *frame)
{
	struct object *object = frame->object;
	u64 offset = frame->offset, start;
	struct lookup found = {}, exact = {};

	if (machine_is_mips(object->key.machine))
		offset &= ~UINT64_C(1);
	/* A call that never returns may be the last instruction of its function. */
	look_up(resolver, object, offset - frame->is_return, &found);
	if (!found.name && found.image && image_function_start(found.image, found.addr, &start)) {
		offset -= frame->is_return + found.addr - start;
	} else if (!found.name && frame->is_return) {
		/* Not a return address after all: a signal stopped it at its first instruction. */
		look_up(resolver, object, offset, &exact);
		found = exact.name ? exact : found;
	}

	frame->has_symbol = found.name;
	frame->unverified = found.name && object->unverified;
	frame->name = found.name ? demangle(resolver, found.name) :
				   nameless(resolver, object, offset);
	if (found.image && (resolver->options->inlines || resolver->options->lines))
		add_places(resolver, frame, found.image, found.addr);
}

const struct frame *resolve(struct resolver *resolver, struct object *object, u64 offset,
			    bool is_return, enum frame_kind kind)
{
	/* The other keys of this map are pointers, which never have the top bit. */
	u64 key = UINT64_C(1) << 63 | (u64)object->id << 8 | kind << 1 | is_return;
	struct frame *frame = map_get(&resolver->frames, key, offset);

	if (frame)
		return frame;
	frame = frame_new(resolver, &(struct frame){
		.object = object, .offset = offset, .is_return = is_return, .kind = kind,
	});
	name_frame(resolver, frame);
	map_set(&resolver->frames, key, offset, frame);
	return frame;
}

struct image *frame_image(const struct frame *frame)
{
	struct object *object = frame->object;
	bool was_quiet = quiet_warnings;
	struct image *image;

	if (object->key.type != OBJECT_FILE || frame->offset == OFFSET_UNKNOWN)
		return NULL;
	quiet_warnings = true;
	image = finder_open(object->resolver->finder, object);
	quiet_warnings = was_quiet;
	return image;
}

const char *frame_source(const struct frame *frame, u32 *line)
{
	struct resolver *resolver = frame->object->resolver;
	struct place places[MAX_INLINED];
	struct image *image;
	unsigned int at;
	u64 addr;

	*line = frame->line;
	if (frame->source || resolver->live)
		return frame->source;
	image = frame_image(frame);
	if (!image || !image_address(image, &frame->object->key, frame_place(frame), &addr))
		return NULL;
	at = image_places(image, addr, places) - 1;
	while (frame->inlined && at && demangle(resolver, places[--at].name) != frame->name)
		;
	*line = places[at].source ? places[at].line : 0;
	return places[at].source;
}

const struct stack *resolver_push(struct resolver *resolver, const struct stack *caller,
				  const struct frame *frame)
{
	for (; frame; frame = frame->inner) {
		u32 depth = caller ? caller->depth : 0;
		struct stack *stack;

		/* Inlined frames give way, since the tracer's own always fit. */
		if (depth >= (frame->inlined ? MAX_STACK_DEPTH / 2 : MAX_STACK_DEPTH))
			break;
		stack = map_get(&resolver->stacks, (uintptr_t)caller, (uintptr_t)frame);
		if (!stack) {
			stack = arena_alloc(&resolver->arena, sizeof(*stack));
			*stack = (struct stack){ caller, frame, depth + 1, resolver->stacks.used };
			map_set(&resolver->stacks, (uintptr_t)caller, (uintptr_t)frame, stack);
		}
		caller = stack;
	}
	return caller;
}
