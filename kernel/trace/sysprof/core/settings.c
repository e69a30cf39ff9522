// SPDX-License-Identifier: GPL-2.0
/* The settings by name, with their defaults and bounds, for both front ends. */
#include <linux/threads.h>
#include <linux/time64.h>

#include "settings.h"

const char * const sysprof_mode_names[SYSPROF_NR_MODES] = {
	[SYSPROF_MODE_CPU]	= "cpu",
	[SYSPROF_MODE_WALL]	= "wall",
	[SYSPROF_MODE_OFF_CPU]	= "off-cpu",
};

#define SETTING(file, field, ...) \
	{ .name = file, .offset = offsetof(struct sysprof_settings, field), __VA_ARGS__ }

const struct sysprof_setting sysprof_setting_list[] = {
	SETTING("sysprof_sample_period", period_us, .floor = 100, .max = 10 * USEC_PER_SEC,
		.public = true),
	SETTING("sysprof_mode", mode, .max = SYSPROF_NR_MODES - 1, .words = sysprof_mode_names),
	SETTING("sysprof_ancestor", ancestor, .max = PID_MAX_LIMIT),
	SETTING("sysprof_max_depth", max_depth, .min = 1, .max = SYSPROF_MAX_DEPTH),
	SETTING("sysprof_jitter", jitter, .max = 1),
#ifdef CONFIG_SYSPROF_EH_FRAME
	SETTING("sysprof_eh_frame", eh_frame, .max = 1),
#endif
#ifdef CONFIG_CGROUPS
	SETTING("sysprof_cgroup", cgroup, .max = ULONG_MAX),
#endif
#ifdef CONFIG_SYSPROF_GUEST
	SETTING("sysprof_guest_depth", guest_depth, .max = SYSPROF_MAX_DEPTH),
	SETTING("sysprof_guest_vm", guest_vm, .max = PID_MAX_LIMIT),
#endif
	{}
};

/**
 * sysprof_setting_find - look a setting up
 * @name: the name of its file
 *
 * Return: The setting, or NULL.
 */
const struct sysprof_setting *sysprof_setting_find(const char *name)
{
	const struct sysprof_setting *setting;

	for (setting = sysprof_setting_list; setting->name; setting++)
		if (!strcmp(setting->name, name))
			return setting;
	return NULL;
}

/**
 * sysprof_setting_parse - change a setting
 * @setting: which
 * @settings: where
 * @text: the new value, which may have white space around it
 *
 * Return: 0, or -EINVAL.
 */
int sysprof_setting_parse(const struct sysprof_setting *setting, struct sysprof_settings *settings,
			  const char *text)
{
	unsigned long *field = (void *)settings + setting->offset;
	char copy[SYSPROF_VALUE_SIZE];
	unsigned long value;

	if (strscpy(copy, text, sizeof(copy)) < 0)
		return -EINVAL;
	/* A word that is not found gives an error number, which is above any maximum. */
	if (setting->words)
		value = match_string(setting->words, setting->max + 1, strim(copy));
	else if (kstrtoul(strim(copy), 10, &value))
		return -EINVAL;
	if (value < setting->min || value > setting->max)
		return -EINVAL;
	WRITE_ONCE(*field, max(value, setting->floor));
	return 0;
}

/**
 * sysprof_setting_format - write a setting's value as a line of text
 * @setting: which
 * @settings: from where
 * @text: room for %SYSPROF_VALUE_SIZE bytes
 *
 * Return: The length of the line.
 */
int sysprof_setting_format(const struct sysprof_setting *setting,
			   const struct sysprof_settings *settings, char *text)
{
	const unsigned long *field = (const void *)settings + setting->offset;
	unsigned long value = READ_ONCE(*field);

	if (setting->words)
		return scnprintf(text, SYSPROF_VALUE_SIZE, "%s\n", setting->words[value]);
	return scnprintf(text, SYSPROF_VALUE_SIZE, "%lu\n", value);
}
