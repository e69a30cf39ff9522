/* SPDX-License-Identifier: GPL-2.0 */
/* What the user can choose. */
#ifndef _SYSPROF_SETTINGS_H
#define _SYSPROF_SETTINGS_H

#include "../unwind/stack.h"

/* What is sampled. The values appear in traces. */
enum sysprof_mode {
	SYSPROF_MODE_CPU,
	SYSPROF_MODE_WALL,
	SYSPROF_MODE_OFF_CPU,
	SYSPROF_NR_MODES
};

extern const char * const sysprof_mode_names[SYSPROF_NR_MODES];

/**
 * struct sysprof_settings - a session's settings; read with READ_ONCE()
 * @mode: an &enum sysprof_mode
 * @period_us: the mean time between ticks
 * @max_depth: the most frames in a sample
 * @jitter: vary the time between ticks
 * @eh_frame: use the rule finder, where frame pointers are the alternative
 * @cgroup: sample only below the cgroup of this ID, unless 0
 * @ancestor: sample only the descendants of the process with this PID, unless 0
 * @guest_depth: the most frames in a guest's sample; 0 leaves guests alone
 * @guest_vm: look only into the VM with this PID, unless 0
 * @frame_places: the front end also wants the stack address of each user frame
 */
struct sysprof_settings {
	unsigned long	mode;
	unsigned long	period_us;
	unsigned long	max_depth;
	unsigned long	jitter;
	unsigned long	eh_frame;
	unsigned long	cgroup;
	unsigned long	ancestor;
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
 * @words: the names of its values, unless they are numbers
 * @public: anyone may read it
 */
struct sysprof_setting {
	const char	*name;
	size_t		offset;
	unsigned long	min;
	unsigned long	max;
	unsigned long	floor;
	const char * const *words;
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
