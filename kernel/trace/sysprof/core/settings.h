/* SPDX-License-Identifier: GPL-2.0 */
/* What the user can choose. */
#ifndef _SYSPROF_SETTINGS_H
#define _SYSPROF_SETTINGS_H

#include "../unwind/stack.h"

/**
 * struct sysprof_settings - a session's settings; read with READ_ONCE()
 * @period_us: the mean time between ticks
 * @max_depth: the most frames in a sample
 * @jitter: vary the time between ticks
 * @eh_frame: use the rule finder, where frame pointers are the alternative
 * @cgroup: sample only below the cgroup of this ID, unless 0
 * @guest_depth: the most frames in a guest's sample; 0 leaves guests alone
 * @guest_vm: look only into the VM with this PID, unless 0
 * @frame_places: the front end also wants the stack address of each user frame
 */
struct sysprof_settings {
	unsigned long	period_us;
	unsigned long	max_depth;
	unsigned long	jitter;
	unsigned long	eh_frame;
	unsigned long	cgroup;
	unsigned long	guest_depth;
	unsigned long	guest_vm;
	bool		frame_places;
};

#define SYSPROF_DEFAULT_SETTINGS {					\
	.period_us	= 1000,						\
	.max_depth	= SYSPROF_MAX_DEPTH,				\
	.guest_depth	= SYSPROF_MAX_DEPTH,				\
	.jitter		= 1,						\
	.eh_frame	= IS_ENABLED(CONFIG_SYSPROF_EH_FRAME),		\
}

/**
 * struct sysprof_setting - one of them, as a file presents it
 * @name: the file's name
 * @offset: the value's place in &struct sysprof_settings
 * @min: less is refused
 * @max: more is refused
 * @floor: less, if not refused, is raised to this
 * @public: anyone may read it
 */
struct sysprof_setting {
	const char	*name;
	size_t		offset;
	unsigned long	min;
	unsigned long	max;
	unsigned long	floor;
	bool		public;
};

/* Room for any value as text. */
#define SYSPROF_VALUE_SIZE	32

/* Ends with an entry that has no name. */
extern const struct sysprof_setting sysprof_setting_list[];

const struct sysprof_setting *sysprof_setting_find(const char *name);
int sysprof_setting_parse(const struct sysprof_setting *setting, struct sysprof_settings *settings,
			  const char *text);
int sysprof_setting_format(const struct sysprof_setting *setting,
			   const struct sysprof_settings *settings, char *text);

#endif /* _SYSPROF_SETTINGS_H */
