// SPDX-License-Identifier: GPL-2.0
/*
 * Follows a list of frames in the current address space, by offsets that root has given.
 *
 * A code object can be freed, and another made at its address, before a reader gets
 * to look at it. So each frame has a digest of what names its code, which the reader
 * works out again. No contents leave the kernel.
 *
 * The program owns every word that is read here, and other threads may change them
 * meanwhile. A loop or a lie costs it the budget, and its own frames.
 */
#include <linux/kernel.h>
#include <linux/uaccess.h>

#include "list.h"

#define WORD	sizeof(u64)

/**
 * struct list_walk - a walk
 * @shape: of the list
 * @base: what its addresses count from
 * @left: the words that may still be read
 * @stop: the first failure, after which every read gives 0
 * @fault: the address that could not be read
 * @recent: the last string that each text has led to. Callers often share one.
 */
struct list_walk {
	const struct sysprof_list_shape	*shape;
	unsigned long			base;
	int				left;
	enum sysprof_stop		stop;
	unsigned long			fault;
	struct {
		u64			string;
		u64			digest;
	}				recent[SYSPROF_MAX_TEXTS];
};

static noinline void fail(struct list_walk *walk, unsigned long addr)
{
	if (!walk->stop) {
		walk->stop = walk->left < 0 ? SYSPROF_BUDGET : SYSPROF_UNREADABLE;
		walk->fault = walk->left < 0 || addr % WORD ? 0 : addr;
	}
	walk->left = 0;
}

/* The one way in which the walk reads memory. */
static __always_inline u64 load(struct list_walk *walk, unsigned long addr)
{
	u64 word;

	if (likely(--walk->left >= 0 && !(addr % WORD) &&
		   !get_user(word, (const u64 __user *)addr)))
		return word;
	fail(walk, addr);
	return 0;
}

/* The low bits of a pointer may be flags. */
static u64 load_pointer(struct list_walk *walk, unsigned long addr)
{
	return ALIGN_DOWN(load(walk, addr), WORD);
}

/* The bytes from @addr to the end of its word. */
static u64 load_part(struct list_walk *walk, unsigned long addr)
{
	return load(walk, ALIGN_DOWN(addr, WORD)) >> addr % WORD * BITS_PER_BYTE;
}

static u64 mix(u64 digest, u64 word)
{
	digest = (digest ^ word) * 0x9e3779b97f4a7c15ULL;
	return digest ^ digest >> 32;
}

static u64 digest_text(struct list_walk *walk, const struct sysprof_text_shape *text, u64 string)
{
	u64 size = load(walk, string + text->length) * text->unit, digest = size;
	u64 at = ALIGN_DOWN(size - min_t(u64, size, text->most), WORD);

	for (; size - at >= WORD && !walk->stop; at += WORD)
		digest = mix(digest, load(walk, string + text->data + at));
	if (size - at < WORD && size != at)
		digest = mix(digest, load(walk, string + text->data + at) &
				     (BIT_ULL((size - at) * BITS_PER_BYTE) - 1));
	return digest;
}

static u64 digest_code(struct list_walk *walk, u64 code)
{
	const struct sysprof_list_shape *shape = walk->shape;
	u64 digest, done = U64_MAX;

	if (load(walk, code + shape->type) != walk->base + shape->type_value)
		return 0;
	digest = (u32)load_part(walk, code + shape->number);
	for (unsigned int i = 0; i < shape->nr_texts; i++) {
		const struct sysprof_text_shape *text = &shape->texts[i];
		u64 string;

		if (text->pointer == done)
			continue;
		string = load_pointer(walk, code + text->pointer);
		if (!string || string != walk->recent[i].string) {
			if ((load_part(walk, string + text->form) & text->mask) != text->value)
				continue;
			walk->recent[i].string = string;
			walk->recent[i].digest = digest_text(walk, text, string);
		}
		digest = mix(digest, walk->recent[i].digest);
		done = text->pointer;
	}
	return digest | 1;
}

/* A thread may have more than one record, of which the first with any frames counts. */
static u64 find_top_frame(struct list_walk *walk, unsigned long thread_pointer)
{
	const struct sysprof_list_shape *shape = walk->shape;
	u64 group, thread, frame;

	for (group = load_pointer(walk, walk->base + shape->root); group;
	     group = load_pointer(walk, group + shape->next_group)) {
		for (thread = load_pointer(walk, group + shape->first_thread); thread;
		     thread = load_pointer(walk, thread + shape->next_thread)) {
			if (thread_pointer - load(walk, thread + shape->thread_key) >
			    shape->key_slack)
				continue;
			frame = load_pointer(walk, thread + shape->top);
			if (frame && shape->top_inner >= 0)
				frame = load_pointer(walk, frame + shape->top_inner);
			if (frame)
				return frame;
		}
	}
	return 0;
}

/**
 * sysprof_list_walk - record a thread's frames
 * @list: the result
 * @max: the room in it
 * @shape: how to find them
 * @base: where the start of the program's file would be mapped
 * @thread_pointer: the thread's
 *
 * Context: Any, with page faults disabled.
 * Return: An address that could not be read, and may be worth bringing in; or 0.
 */
unsigned long sysprof_list_walk(struct sysprof_list *list, unsigned int max,
				const struct sysprof_list_shape *shape, unsigned long base,
				unsigned long thread_pointer)
{
	struct list_walk walk = { .shape = shape, .base = base, .left = SYSPROF_LIST_BUDGET };
	u64 frame = find_top_frame(&walk, thread_pointer);
	struct sysprof_listed *next = list->frames;

	for (; frame && next < list->frames + max; next++) {
		next->code = load_pointer(&walk, frame + shape->code);
		next->position = load(&walk, frame + shape->position) - next->code;
		next->marked = (u8)load_part(&walk, frame + shape->mark) == shape->mark_value;
		next->digest = next > list->frames && next->code == next[-1].code ?
			       next[-1].digest : next->code ? digest_code(&walk, next->code) : 0;
		if (walk.stop)
			break;
		frame = load_pointer(&walk, frame + shape->caller);
	}

	list->tag = shape->tag;
	list->nr = next - list->frames;
	if (walk.stop || frame)
		list->stop = walk.stop ?: SYSPROF_DEPTH;
	else
		list->stop = list->nr ? SYSPROF_ROOT : SYSPROF_OK;
	return walk.fault;
}
