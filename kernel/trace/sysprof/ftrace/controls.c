// SPDX-License-Identifier: GPL-2.0
/* The tracer's files in each instance's directory. */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "tracer.h"

/**
 * struct knob - a file that holds one number
 * @name: its name
 * @mode: its permissions
 * @offset: the number's place in &struct sysprof_settings
 * @min: less is refused
 * @max: more is refused
 * @floor: less, if not refused, is raised to this
 * @present: this kernel has a use for it
 */
struct knob {
	const char	*name;
	umode_t		mode;
	size_t		offset;
	unsigned long	min;
	unsigned long	max;
	unsigned long	floor;
	bool		present;
};

#define KNOB(file, field, ...) {					\
	.name = "sysprof_" file, .offset = offsetof(struct sysprof_settings, field), \
	__VA_ARGS__							\
}

static const struct knob knobs[] = {
	KNOB("sample_period", period_us, .mode = 0644, .floor = 100, .max = 10 * USEC_PER_SEC,
	     .present = true),
	KNOB("max_depth", max_depth, .min = 1, .max = SYSPROF_MAX_DEPTH, .present = true),
	KNOB("packed", packed, .max = 1, .present = true),
	KNOB("jitter", jitter, .max = 1, .present = true),
	KNOB("eh_frame", eh_frame, .max = 1, .present = IS_ENABLED(CONFIG_SYSPROF_EH_FRAME)),
	KNOB("cgroup", cgroup, .max = ULONG_MAX, .present = IS_ENABLED(CONFIG_CGROUPS)),
	KNOB("guest_depth", guest_depth, .max = SYSPROF_MAX_DEPTH,
	     .present = IS_ENABLED(CONFIG_SYSPROF_GUEST)),
	KNOB("guest_vm", guest_vm, .max = PID_MAX_LIMIT,
	     .present = IS_ENABLED(CONFIG_SYSPROF_GUEST)),
};

static struct sysprof_session *file_session(struct file *file)
{
	struct trace_array *tr = file_inode(file)->i_private;

	return &tr->sysprof->session;
}

/* The inode's data must be the instance, which open() has to find and pin. */
static const struct knob *file_knob(struct file *file)
{
	const struct knob *knob = knobs;

	while (strcmp(knob->name, file->f_path.dentry->d_name.name))
		knob++;
	return knob;
}

static unsigned long *knob_value(struct file *file)
{
	return (void *)&file_session(file)->settings + file_knob(file)->offset;
}

static ssize_t knob_read(struct file *file, char __user *buf, size_t count, loff_t *pos)
{
	char text[24];
	int len = scnprintf(text, sizeof(text), "%lu\n", READ_ONCE(*knob_value(file)));

	return simple_read_from_buffer(buf, count, pos, text, len);
}

static ssize_t knob_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	const struct knob *knob = file_knob(file);
	unsigned long val;
	char text[32];

	/* kstrtoul_from_user() would ignore what is too long, or follows a null. */
	if (count >= sizeof(text))
		return -EINVAL;
	if (copy_from_user(text, buf, count))
		return -EFAULT;
	text[count] = '\0';
	if (strlen(text) != count || kstrtoul(strim(text), 10, &val) ||
	    val < knob->min || val > knob->max)
		return -EINVAL;

	WRITE_ONCE(*knob_value(file), max(val, knob->floor));
	sysprof_session_sync(file_session(file), cpu_possible_mask);
	*pos += count;
	return count;
}

static const struct file_operations knob_fops = {
	.open		= tracing_open_generic_tr,
	.read		= knob_read,
	.write		= knob_write,
	.llseek		= default_llseek,
	.release	= tracing_release_generic_tr,
};

static const char * const count_names[SYSPROF_NR_COUNTS] = {
	[SYSPROF_SAMPLES]		= "samples",
	[SYSPROF_IDLE]			= "idle",
	[SYSPROF_FILTERED]		= "filtered",
	[SYSPROF_MISSED]		= "missed",
	[SYSPROF_THROTTLED]		= "throttled",
	[SYSPROF_LOST]			= "lost",
	[SYSPROF_PENDING]		= "pending",
	[SYSPROF_IN_USER]		= "user",
	[SYSPROF_IN_KERNEL]		= "kernel",
	[SYSPROF_IN_SOFTIRQ]		= "softirq",
	[SYSPROF_IN_GUEST_USER]		= "guest_user",
	[SYSPROF_IN_GUEST_KERNEL]	= "guest_kernel",
	[SYSPROF_TICKS]			= "ticks",
	[SYSPROF_LATE]			= "late",
	[SYSPROF_OVERHEAD]		= "overhead",
	[SYSPROF_WAS_DEFERRED]		= "deferred",
	[SYSPROF_USER_STACKS]		= "user_stacks",
	[SYSPROF_USER_STACKS_WHOLE]	= "user_stacks_whole",
};

static void show_vm(struct seq_file *m, u32 vm, const u64 *counts)
{
	static const char * const names[SYSPROF_NR_VM_COUNTS] = {
		[SYSPROF_VM_KERNEL]	= "kernel",
		[SYSPROF_VM_USER]	= "user",
		[SYSPROF_VM_LOST]	= "lost",
		[SYSPROF_VM_UNREADABLE]	= "unreadable",
		[SYSPROF_VM_PROTECTED]	= "protected",
	};
	unsigned int i;

	if (!memchr_inv(counts, 0, SYSPROF_NR_VM_COUNTS * sizeof(*counts)))
		return;
	for (i = 0; i < SYSPROF_NR_VM_COUNTS; i++)
		seq_printf(m, "vm_%u_%s %llu\n", vm, names[i], counts[i]);
}

static int stats_show(struct seq_file *m, void *unused)
{
	struct sysprof_stats *stats __free(kfree) = kmalloc(sizeof(*stats), GFP_KERNEL);
	struct trace_array *tr = m->private;
	struct sysprof_session *session = &tr->sysprof->session;
	int i;

	if (!stats)
		return -ENOMEM;
	sysprof_session_stats(session, stats);
	for (i = 0; i < SYSPROF_NR_COUNTS; i++)
		seq_printf(m, "%s %llu\n", count_names[i], stats->counts[i]);
	for (i = SYSPROF_ROOT; i < SYSPROF_NR_STOPS; i++)
		seq_printf(m, "stop_%s %llu\n", sysprof_stop_names[i], stats->stops[i]);
	for (i = 0; i < SYSPROF_MAX_VMS; i++)
		show_vm(m, READ_ONCE(session->vms[i]), stats->vms[i]);
	return 0;
}

static int stats_open(struct inode *inode, struct file *file)
{
	struct trace_array *tr = inode->i_private;
	int err = tracing_check_open_get_tr(tr);

	if (err)
		return err;
	err = single_open(file, stats_show, tr);
	if (err)
		trace_array_put(tr);
	return err;
}

static int stats_release(struct inode *inode, struct file *file)
{
	trace_array_put(inode->i_private);
	return single_release(inode, file);
}

static const struct file_operations stats_fops = {
	.open		= stats_open,
	.read		= seq_read,
	.llseek		= seq_lseek,
	.release	= stats_release,
};

/**
 * sysprof_create_files - add the tracer's files to an instance
 * @tr: the instance
 * @dir: its directory
 *
 * Context: Process. May sleep.
 */
void sysprof_create_files(struct trace_array *tr, struct dentry *dir)
{
	const struct knob *knob;

	if (!sysprof_instance_get(tr)) {
		pr_warn("Could not allocate the sysprof tracer's files\n");
		return;
	}
	for (knob = knobs; knob < knobs + ARRAY_SIZE(knobs); knob++)
		if (knob->present)
			trace_create_file(knob->name, knob->mode ?: TRACE_MODE_WRITE, dir, tr,
					  &knob_fops);
	trace_create_file("sysprof_stats", TRACE_MODE_READ, dir, tr, &stats_fops);
}
