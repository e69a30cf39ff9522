// SPDX-License-Identifier: GPL-2.0
/* Names each frame once, from the source that suits its object. */
#include <stdlib.h>

#include "resolve/bounds.h"
#include "resolve/demangle.h"
#include "resolve/finder.h"
#include "resolve/guest.h"
#include "resolve/jit.h"
#include "resolve/kernel.h"
#include "resolve/lines.h"
#include "resolve/plt.h"
#include "resolve/resolver.h"
#include "resolve/running.h"
#include "resolve/scripts.h"
#include "resolve/vdso.h"

struct resolver *resolver_new(const struct name_options *options)
{
	struct resolver *resolver = xcalloc(1, sizeof(*resolver));

	resolver->options = options;
	resolver->scripts = xcalloc(1, sizeof(*resolver->scripts));
	resolver->running = running_kernel_new();
	resolver->finder = finder_new(resolver);
	resolver->jits = jit_names_new(resolver);
	resolver->kernel = kernel_names_new(resolver);
	resolver->guests = resolver->kernel ? guest_names_new(resolver) : NULL;
	if (resolver->guests)
		return resolver;
	resolver_free(resolver);
	return NULL;
}

void resolver_free(struct resolver *resolver)
{
	guest_names_free(resolver->guests);
	kernel_names_free(resolver->kernel);
	jit_names_free(resolver->jits);
	finder_free(resolver->finder);
	running_kernel_free(resolver->running);
	scripts_free(resolver->scripts);
	map_free(&resolver->objects);
	map_free(&resolver->frames);
	map_free(&resolver->generated);
	map_free(&resolver->stacks);
	map_free(&resolver->threads);
	arena_free(&resolver->arena);
	strings_free(&resolver->strings);
	free(resolver);
}

void resolver_go_live(struct resolver *resolver)
{
	resolver->live = true;
	jit_names_go_live(resolver->jits);
	resolver_poll(resolver);
}

void resolver_poll(struct resolver *resolver)
{
	kernel_names_poll(resolver->kernel);
}

/* Only a process can supply a vDSO of another word size than ours. */
static bool hold_vdso(struct resolver *resolver, struct object *object)
{
	if (object->key.narrow && !object->image)
		object->image = finder_open_fd(resolver->finder, vdso_of_process(object),
					       object->key.path);
	return object->image || !object->key.narrow;
}

void resolver_inherit(struct resolver *resolver, struct resolver *predecessor)
{
	resolver->predecessor = predecessor;
}

static void inherit_object(struct resolver *resolver, const struct object *object)
{
	struct resolver *predecessor = resolver->predecessor;
	struct object old = { .key = object->key, .resolver = predecessor };

	/* Files and JITs are known by these two, and by numbers. */
	old.key.root = intern(&predecessor->strings, object->key.root);
	old.key.build_id = intern(&predecessor->strings, object->key.build_id);
	if (object->key.type == OBJECT_FILE)
		finder_inherit(object, &old);
	else if (object->key.type == OBJECT_ANONYMOUS)
		jit_inherit(object, &old);
}

bool resolver_hold(struct resolver *resolver, struct object *object)
{
	if (resolver->predecessor)
		inherit_object(resolver, object);
	switch (object->key.type) {
	case OBJECT_FILE:
		return finder_hold(resolver->finder, object);
	case OBJECT_VDSO:
		return hold_vdso(resolver, object);
	case OBJECT_ANONYMOUS:
		return jit_hold(resolver->jits, object);
	default:
		return true;
	}
}

static void open_vdso(struct resolver *resolver, struct object *object)
{
	const struct machine *machine = object->key.machine;
	struct image *vmlinux;
	int fd;

	if (object->opened)
		return;
	object->opened = true;
	if (resolver->live)
		hold_vdso(resolver, object);
	if (object->image)
		return;
	fd = kernel_is_running(resolver, machine) ? vdso_of_self(object) : -1;
	vmlinux = fd < 0 ? kernel_vmlinux(resolver->kernel, machine) : NULL;
	if (vmlinux)
		fd = vdso_in_vmlinux(vmlinux, object);
	object->image = finder_open_fd(resolver->finder, fd, object->key.path);
}

static const char *demangle(struct resolver *resolver, const char *name)
{
	const char *suffix = strrchr(name, '@');
	char *plain;

	if (resolver->options->mangled)
		return intern(&resolver->strings, name);
	if (suffix && !strcmp(suffix, PLT_SUFFIX)) {
		plain = demangled(intern_bytes(&resolver->strings, name, suffix - name));
	} else {
		plain = demangled(name);
		suffix = "";
	}
	name = plain ? intern_format(&resolver->strings, "%s%s", plain, suffix) :
		       intern(&resolver->strings, name);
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
	switch (object->key.type) {
	case OBJECT_ANONYMOUS:
		found->name = jit_look_up(resolver->jits, object, offset, 0);
		break;
	case OBJECT_KERNEL:
	case OBJECT_MODULE:
	case OBJECT_MODULE_INIT:
		kernel_look_up(resolver->kernel, object, offset, found);
		break;
	case OBJECT_GUEST_KERNEL:
		found->name = guest_kernel_symbol(resolver->guests, object->key.pid, offset);
		break;
	case OBJECT_VDSO:
		open_vdso(resolver, object);
		finder_look_up(resolver->finder, object, offset, found);
		break;
	case OBJECT_FILE:
		finder_look_up(resolver->finder, object, offset, found);
		break;
	}
}

static const char *address_name(struct resolver *resolver, const struct object *object, u64 offset)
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

/* For kernel code that the trace does not describe, so that nothing says where it begins. */
static void move_to_module(struct resolver *resolver, struct frame *frame, const char *module)
{
	frame->object = resolver_object(resolver, (struct object_key){
		.type = OBJECT_MODULE, .path = intern(&resolver->strings, module),
	});
	frame->file = frame->object->label;
	frame->offset = OFFSET_UNKNOWN;
}

static void name_frame(struct resolver *resolver, struct frame *frame)
{
	struct object *object = frame->object;
	u64 offset = frame->offset;
	struct symbol bounds;
	struct lookup found = {}, exact = {};

	if (machine_is_mips(object->key.machine))
		offset &= ~UINT64_C(1);
	/* A call that never returns may be the last instruction of its function. */
	look_up(resolver, object, offset - frame->is_return, &found);
	if (!found.name && found.image && image_function(found.image, found.addr, &bounds)) {
		offset -= frame->is_return + found.addr - bounds.start;
	} else if (!found.name && frame->is_return) {
		/* Not a return address after all: a signal stopped it at its first instruction. */
		look_up(resolver, object, offset, &exact);
		found = exact.name ? exact : found;
	}

	frame->has_symbol = found.name;
	frame->unverified = found.name && object->unverified;
	frame->name = found.name ? demangle(resolver, found.name) :
				   address_name(resolver, object, offset);
	if (found.module)
		move_to_module(resolver, frame, found.module);
	if (found.image && (resolver->options->inlines || resolver->options->lines))
		add_places(resolver, frame, found.image, found.addr);
}

/* The other keys of the map of frames are pointers, which never have the top bit. */
static u64 frame_key(const struct object *object, bool is_return, enum frame_kind kind)
{
	return UINT64_C(1) << 63 | (u64)object->id << 8 | kind << 1 | is_return;
}

const struct frame *resolve(struct resolver *resolver, struct object *object, u64 offset,
			    bool is_return, enum frame_kind kind)
{
	u64 key = frame_key(object, is_return, kind);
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

const struct frame *resolve_at(struct resolver *resolver, struct object *object, u64 offset,
			       bool is_return, u64 time)
{
	struct frame model = { .object = object, .offset = offset, .is_return = is_return };
	const u64 key = frame_key(object, is_return, FRAME_USER);
	const struct frame *frame;
	const char *name;

	object->first_sampled = object->first_sampled ?: time;
	if (object->key.type != OBJECT_ANONYMOUS)
		return resolve(resolver, object, offset, is_return, FRAME_USER);

	name = jit_look_up(resolver->jits, object, frame_place(&model), time);
	/* One address has a frame for each function that has been there. */
	frame = map_get(&resolver->generated, (uintptr_t)name, hash_words(key, offset));
	if (frame && frame->object == object && frame->offset == offset &&
	    frame->is_return == is_return)
		return frame;
	model.has_symbol = name;
	model.name = name ? demangle(resolver, name) : address_name(resolver, object, offset);
	frame = resolver_frame(resolver, &model);
	map_set(&resolver->generated, (uintptr_t)name, hash_words(key, offset), (void *)frame);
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
	if (frame->object->key.type == OBJECT_SCRIPT && frame->has_symbol) {
		*line = frame->offset;
		return frame->file;
	}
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
