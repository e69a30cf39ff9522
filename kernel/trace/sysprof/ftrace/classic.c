// SPDX-License-Identifier: GPL-2.0
/* The classic stream: one entry of three numbers for each frame. */
#include "../../trace.h"
#include "../output/packed.h"
#include "classic.h"

static bool write_special(struct sysprof_writer *writer, pid_t pid, long arg1, long arg2, long arg3)
{
	struct special_entry *field;

	field = sysprof_reserve(writer, SYSPROF_ENTRY_SPECIAL, sizeof(*field), pid);
	if (!field)
		return false;
	field->arg1 = arg1;
	field->arg2 = arg2;
	field->arg3 = arg3;
	sysprof_commit(writer);
	writer->room -= sizeof(*field);
	return true;
}

/**
 * sysprof_write_classic - write a sample, and whatever is needed to explain it
 * @writer: this CPU's
 * @sample: the sample
 *
 * If an entry does not get in, neither does the end, so readers drop the rest.
 *
 * Context: Interrupts off.
 * Return: False if the buffer is full or shut.
 */
bool sysprof_write_classic(struct sysprof_writer *writer, struct sysprof_sample *sample)
{
	const struct sysprof_stack *kernel = &sample->kernel, *user = &sample->user.stack;
	const unsigned long *places = sample->user.places;
	pid_t pid = sample->thread.tid;
	unsigned int i;

	if (!sysprof_write_context(writer, sample) ||
	    !write_special(writer, pid, SYSPROF_BEGIN, 0, pid))
		return false;
	if (sample->flags & SYSPROF_GUEST)
		return write_special(writer, pid, SYSPROF_END, pid, 0);

	for (i = 0; i < kernel->nr; i++)
		if (!write_special(writer, pid, SYSPROF_KERNEL_FRAME, kernel->frames[i], 0))
			return false;
	for (i = 0; i < user->nr; i++)
		if (!write_special(writer, pid, SYSPROF_USER_FRAME, user->frames[i],
				   i && places ? places[i] : 0))
			return false;
	if ((kernel->stop == SYSPROF_DEPTH || user->stop == SYSPROF_DEPTH) &&
	    !write_special(writer, pid, SYSPROF_OVERFLOW, -1, -1))
		return false;
	return write_special(writer, pid, SYSPROF_END, pid, kernel->nr + user->nr - !!user->nr);
}
