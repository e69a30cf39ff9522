// SPDX-License-Identifier: GPL-2.0
/* Makes a trail of the frames that a replay has found. */
#include <linux/kernel.h>
#include <linux/sysprof_trail.h>

/**
 * sysprof_trail_lay - work out what each step of a trail depends on
 * @trail: with frames in its @pcs and @sps
 * @table: the recent steps, as the replay had them
 * @owner: the replay's
 * @nr: the steps between those frames
 *
 * Context: Interrupts off.
 */
void sysprof_trail_lay(struct sysprof_trail *trail, const struct sysprof_recent *table, u32 owner,
		       unsigned int nr)
{
	struct sysprof_stack_word *word = trail->words + ARRAY_SIZE(trail->words);
	const struct sysprof_recent *step;
	unsigned long fp = 0, marks = 0;

	trail->owner = owner;
	trail->nr = nr;
	trail->nr_to_save = 0;
	trail->unshared = 0;
	trail->end_sp = trail->sps[nr];

	while (nr--) {
		unsigned long cfa = trail->sps[nr + 1];

		sysprof_recent_find(table, owner, trail->pcs[nr], &step);
		if (step->fp_off && !trail->nr_to_save) {
			trail->nr_to_save = nr + 1;
			trail->fp_at = cfa + step->fp_off;
		}
		if (step->fp_off && fp) {
			*--word = (struct sysprof_stack_word){ cfa + step->fp_off, fp };
			fp = 0;
		}
		*--word = (struct sysprof_stack_word){ cfa + step->ra_off, trail->pcs[nr + 1] };
		if (step->size & SYSPROF_RECENT_ON_FP)
			fp = cfa - (step->size - SYSPROF_RECENT_ON_FP);
		marks |= step->mark;
		trail->joints[nr] = (struct sysprof_joint){ fp, marks, word };
	}
	trail->sps[trail->nr] = ULONG_MAX;
}
