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
		named->is_runtime << 8 | named->kind << 4 | named->is_return << 3 |
		named->has_symbol << 2 | named->inlined << 1 | named->unverified,
	};
	const char *key = intern_bytes(&resolver->strings, fields, sizeof(fields));
	struct frame *frame = map_get(&resolver->frames, (uintptr_t)key, 0);

	if (!frame) {
		frame = frame_new(resolver, named);
		map_set(&resolver->frames, (uintptr_t)key, 0, frame);
	}
	return frame;
}

const struct frame *resolver_runtime_frame(struct resolver *resolver, const struct frame *frame)
{
	struct frame *copy = map_get(&resolver->frames, (uintptr_t)frame, 0);

	if (!copy) {
		copy = frame_new(resolver, frame);
		copy->is_runtime = true;
		if (frame->inner)
			copy->inner = (struct frame *)resolver_runtime_frame(resolver,
									     frame->inner);
		map_set(&resolver->frames, (uintptr_t)frame, 0, copy);
	}
	return copy;
}

static const struct stack *push_one(struct resolver *resolver, const struct stack *caller,
				    const struct frame *frame)
{
	struct stack *stack = map_get(&resolver->stacks, (uintptr_t)caller, (uintptr_t)frame);
	const struct stack *brief = caller ? caller->brief : NULL;

	if (stack)
		return stack;
	stack = arena_alloc(&resolver->arena, sizeof(*stack));
	*stack = (struct stack){
		.caller = caller, .frame = frame, .depth = caller ? caller->depth + 1 : 1,
		.id = resolver->stacks.used,
	};
	map_set(&resolver->stacks, (uintptr_t)caller, (uintptr_t)frame, stack);
	if (frame->is_runtime)
		stack->brief = brief;
	else
		stack->brief = brief == caller ? stack : push_one(resolver, brief, frame);
	return stack;
}

const struct stack *resolver_push(struct resolver *resolver, const struct stack *caller,
				  const struct frame *frame)
{
	for (; frame; frame = frame->inner) {
		/* Inlined frames give way, since the tracer's own always fit. */
		if (caller && caller->depth >= MAX_STACK_DEPTH / (frame->inlined ? 2 : 1))
			break;
		caller = push_one(resolver, caller, frame);
	}
	return caller;
}
