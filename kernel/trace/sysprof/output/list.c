// SPDX-License-Identifier: GPL-2.0
/* Writes the frames of a program's own list, in entries that go before their sample. */
#include "format.h"
#include "list.h"

/* As text, so many fit in the shortest line that any kernel allows. */
#define FRAMES_PER_ENTRY	64U

/**
 * sysprof_write_list - write a sample's list
 * @writer: this CPU's
 * @sample: one with %SYSPROF_LISTED
 *
 * Context: Interrupts off.
 * Return: False if the buffer is full or shut.
 */
bool sysprof_write_list(struct sysprof_writer *writer, const struct sysprof_sample *sample)
{
	const struct sysprof_list *list = &sample->user.list;
	unsigned int first = 0;

	do {
		unsigned int nr = min(list->nr - first, FRAMES_PER_ENTRY);
		size_t size = nr * sizeof(*list->frames);
		struct sysprof_list_entry *field;

		field = sysprof_reserve(writer, SYSPROF_ENTRY_LIST, struct_size(field, data, size),
					sample->thread.tid);
		if (!field)
			return false;
		field->tag = list->tag;
		field->first = first;
		field->nr = nr;
		field->stop = first + nr == list->nr ? list->stop : SYSPROF_OK;
		memcpy(field->data, list->frames + first, size);
		sysprof_commit(writer);
		writer->room -= size;
		first += nr;
	} while (first < list->nr);
	return true;
}
