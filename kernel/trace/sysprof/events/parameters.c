// SPDX-License-Identifier: GPL-2.0
/*
 * The module's files, in /sys/module/sysprof/parameters. They have the names and the
 * values of the tracer's files in an instance.
 */
#include <linux/module.h>
#include <linux/seq_buf.h>
#include <linux/slab.h>

#include "../unwind/lists.h"
#include "recording.h"

#define PREFIX	"sysprof_"

static int shared_set(const char *text, const struct kernel_param *param)
{
	return sysprof_setting_parse(sysprof_setting_find(param->name), &sysprof_shared_settings,
				     text);
}

static int shared_get(char *text, const struct kernel_param *param)
{
	return sysprof_setting_format(sysprof_setting_find(param->name), &sysprof_shared_settings,
				      text);
}

static const struct kernel_param_ops shared_ops = {
	.set = shared_set,
	.get = shared_get,
};

module_param_cb(sysprof_sample_period, &shared_ops, NULL, 0644);
MODULE_PARM_DESC(sysprof_sample_period, "Microseconds between samples");
module_param_cb(sysprof_mode, &shared_ops, NULL, 0640);
MODULE_PARM_DESC(sysprof_mode, "What is sampled: cpu, wall or off-cpu");
module_param_cb(sysprof_ancestor, &shared_ops, NULL, 0640);
MODULE_PARM_DESC(sysprof_ancestor, "Sample only the descendants of this process");
module_param_cb(sysprof_max_depth, &shared_ops, NULL, 0640);
MODULE_PARM_DESC(sysprof_max_depth, "The most frames in a sample");
module_param_cb(sysprof_jitter, &shared_ops, NULL, 0640);
MODULE_PARM_DESC(sysprof_jitter, "Vary the time between samples");
module_param_cb(sysprof_eh_frame, &shared_ops, NULL, 0640);
MODULE_PARM_DESC(sysprof_eh_frame, "Walk user stacks by their tables, not by frame pointer");
#ifdef CONFIG_CGROUPS
module_param_cb(sysprof_cgroup, &shared_ops, NULL, 0640);
MODULE_PARM_DESC(sysprof_cgroup, "Sample only below the cgroup of this ID");
#endif

/* @pair is NAME=VALUE, where the name has no prefix. */
static int parse_pair(struct sysprof_settings *settings, char *pair)
{
	const struct sysprof_setting *setting;
	char name[32];

	snprintf(name, sizeof(name), PREFIX "%s", strsep(&pair, "="));
	setting = sysprof_setting_find(name);
	return setting && pair ? sysprof_setting_parse(setting, settings, pair) : -EINVAL;
}

static int private_set(const char *text, const struct kernel_param *param)
{
	char *copy __free(kfree) = kstrdup(text, GFP_KERNEL);
	struct sysprof_settings settings = SYSPROF_DEFAULT_SETTINGS;
	char *rest = copy, *pair;

	/* Given to insmod, it would belong to a process that starts nothing. */
	if (THIS_MODULE->state != MODULE_STATE_LIVE)
		return -EINVAL;
	if (!copy)
		return -ENOMEM;
	while ((pair = strsep(&rest, " \t\r\n")))
		if (*pair && parse_pair(&settings, pair))
			return -EINVAL;
	return sysprof_recording_prepare(&settings);
}

static const struct kernel_param_ops private_ops = {
	.set = private_set,
};

module_param_cb(sysprof_private, &private_ops, NULL, 0200);
MODULE_PARM_DESC(sysprof_private, "Settings for the next recording that the writer starts");

static int lists_set(const char *text, const struct kernel_param *param)
{
	return strlen(text) < SYSPROF_LIST_TEXT_SIZE ? sysprof_lists_add(text) : -EINVAL;
}

static int lists_get(char *page, const struct kernel_param *param)
{
	return sysprof_lists_format(page, PAGE_SIZE);
}

static const struct kernel_param_ops lists_ops = {
	.set = lists_set,
	.get = lists_get,
};

module_param_cb(sysprof_lists, &lists_ops, NULL, 0640);
MODULE_PARM_DESC(sysprof_lists, "Describes the list of frames that an interpreter keeps");

static int stats_set(const char *text, const struct kernel_param *param)
{
	return -EPERM;
}

static int stats_get(char *page, const struct kernel_param *param)
{
	struct seq_buf text;
	int err;

	seq_buf_init(&text, page, PAGE_SIZE);
	err = sysprof_recording_print_stats(&text);
	return err ? err : seq_buf_used(&text);
}

static const struct kernel_param_ops stats_ops = {
	.set = stats_set,
	.get = stats_get,
};

module_param_cb(sysprof_stats, &stats_ops, NULL, 0440);
MODULE_PARM_DESC(sysprof_stats, "The counts of the reader's recording, or of the latest");
