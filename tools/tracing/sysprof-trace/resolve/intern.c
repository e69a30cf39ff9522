// SPDX-License-Identifier: GPL-2.0
/* Keeps one copy of each machine, object, thread, frame and stack. */
#include "resolve/intern.h"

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

struct frame *frame_new(struct resolver *resolver, const struct frame *model)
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
