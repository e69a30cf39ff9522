// SPDX-License-Identifier: GPL-2.0
/*
 * The shapes that root has described, each for one file. They serve all instances,
 * and last until the last of those stops. The table only grows meanwhile, so a walk
 * takes no lock.
 */
#include <linux/bitfield.h>
#include <linux/kdev_t.h>
#include <linux/mutex.h>
#include <linux/slab.h>

#include "lists.h"

#define MAX_LISTS	255

/* In a layout's note: the table's length when it was searched, and what was found. */
#define NOTE_LENGTH	GENMASK(7, 0)
#define NOTE_LIST	GENMASK(15, 8)	/* counted from 1 */
#define NOTE_RANGE	GENMASK(31, 16)

struct described_list {
	u64				ino;
	dev_t				dev;
	struct sysprof_list_shape	shape;
};

/* Guards changes to all below. */
static DEFINE_MUTEX(lists_mutex);
static struct described_list *lists[MAX_LISTS];
static bool lists_open;
unsigned int sysprof_nr_lists __read_mostly;

static bool parse_texts(struct sysprof_list_shape *shape, const char *line)
{
	while (*skip_spaces(line)) {
		struct sysprof_text_shape *text = &shape->texts[shape->nr_texts];
		int len = 0;

		if (shape->nr_texts++ == SYSPROF_MAX_TEXTS ||
		    sscanf(line, " text=%u:%u:%u:%u:%u:%u:%u:%u%n", &text->pointer, &text->form,
			   &text->mask, &text->value, &text->length, &text->unit, &text->data,
			   &text->most, &len) != 8 || !len)
			return false;
		line += len;
	}
	return true;
}

static bool parse_list(struct described_list *list, const char *line)
{
	struct sysprof_list_shape *shape = &list->shape;
	unsigned int major, minor;
	int len = 0;

	if (sscanf(line, " file=%u:%u:%llu tag=%u root=%llx groups=%u:%u threads=%u:%u:%u%n",
		   &major, &minor, &list->ino, &shape->tag, &shape->root, &shape->next_group,
		   &shape->first_thread, &shape->next_thread, &shape->thread_key,
		   &shape->key_slack, &len) != 10 || !len)
		return false;
	list->dev = MKDEV(major, minor);
	line += len;
	len = 0;
	return sscanf(line, " top=%u:%d frame=%u:%u:%u mark=%u:%u type=%u:%llx number=%u%n",
		      &shape->top, &shape->top_inner, &shape->caller, &shape->code,
		      &shape->position, &shape->mark, &shape->mark_value, &shape->type,
		      &shape->type_value, &shape->number, &len) == 10 && len && list->ino &&
	       parse_texts(shape, line + len);
}

/* The latest for a file holds. Returns its index, counted from 1; or 0. */
static unsigned int find_list(unsigned int nr, dev_t dev, u64 ino)
{
	while (nr && (lists[nr - 1]->ino != ino || lists[nr - 1]->dev != dev))
		nr--;
	return nr;
}

/**
 * sysprof_lists_add - describe the list that one file's processes keep
 * @text: the description
 *
 * Context: Process. May sleep.
 * Return: 0, -EINVAL, -ENOMEM, -ENOSPC, or -ENODEV if nothing is being sampled.
 */
int sysprof_lists_add(const char *text)
{
	struct described_list *list __free(kfree) = kzalloc(sizeof(*list), GFP_KERNEL);
	unsigned int old;

	if (!list)
		return -ENOMEM;
	if (!parse_list(list, text))
		return -EINVAL;

	guard(mutex)(&lists_mutex);
	if (!lists_open)
		return -ENODEV;
	old = find_list(sysprof_nr_lists, list->dev, list->ino);
	if (old && !memcmp(lists[old - 1], list, sizeof(*list)))
		return 0;
	if (sysprof_nr_lists == MAX_LISTS)
		return -ENOSPC;
	lists[sysprof_nr_lists] = no_free_ptr(list);
	/* Pairs with sysprof_lists_find(). */
	smp_store_release(&sysprof_nr_lists, sysprof_nr_lists + 1);
	return 0;
}

/**
 * sysprof_lists_format - write what a reader of the control file gets
 * @text: where
 * @size: the room
 *
 * Return: The length.
 */
int sysprof_lists_format(char *text, size_t size)
{
	return scnprintf(text, size, "lists=%u files=%u\n", READ_ONCE(sysprof_nr_lists),
			 sysprof_objects_made());
}

static u32 search_layout(const struct sysprof_layout *layout, unsigned int nr)
{
	for (unsigned int i = 0; i < layout->nr; i++) {
		const struct sysprof_mapping *map = layout->ranges[i].mapping;
		unsigned int found = map->ino ? find_list(nr, map->dev, map->ino) : 0;

		if (found)
			return nr | FIELD_PREP(NOTE_LIST, found) | FIELD_PREP(NOTE_RANGE, i);
	}
	return nr;
}

/**
 * sysprof_lists_find - does an address space have a file with a list?
 * @layout: its mappings
 * @base: set to where the start of that file would be mapped
 *
 * Context: Interrupts off.
 * Return: The list's shape, or NULL.
 */
const struct sysprof_list_shape *sysprof_lists_find(const struct sysprof_layout *layout,
						    unsigned long *base)
{
	/* Pairs with sysprof_lists_add(). */
	unsigned int nr = smp_load_acquire(&sysprof_nr_lists);
	u32 note = READ_ONCE(layout->list_note);
	const struct sysprof_mapping *map;

	if (FIELD_GET(NOTE_LENGTH, note) != nr) {
		note = search_layout(layout, nr);
		WRITE_ONCE(((struct sysprof_layout *)layout)->list_note, note);
	}
	if (!FIELD_GET(NOTE_LIST, note))
		return NULL;
	map = layout->ranges[FIELD_GET(NOTE_RANGE, note)].mapping;
	*base = map->start - map->offset;
	return &lists[FIELD_GET(NOTE_LIST, note) - 1]->shape;
}

/**
 * sysprof_lists_open - allow lists to be described
 */
void sysprof_lists_open(void)
{
	guard(mutex)(&lists_mutex);
	lists_open = true;
}

/**
 * sysprof_lists_close - forget them all, and take no more
 *
 * Context: Process. May sleep.
 */
void sysprof_lists_close(void)
{
	unsigned int nr;

	guard(mutex)(&lists_mutex);
	lists_open = false;
	nr = xchg(&sysprof_nr_lists, 0);
	if (nr)
		synchronize_rcu();
	while (nr)
		kfree(lists[--nr]);
}
