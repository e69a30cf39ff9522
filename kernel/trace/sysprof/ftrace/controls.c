// SPDX-License-Identifier: GPL-2.0
/* The tracer's files in each instance's directory. */
#include <linux/poll.h>
#include <linux/seq_buf.h>
#include <linux/seq_file.h>

#include "../unwind/lists.h"
#include "buffer.h"
#include "instance.h"

/* The inode's data must be the trace array, which open() has to find and pin. */
static struct sysprof_instance *file_instance(struct file *file)
{
	struct trace_array *tr = file_inode(file)->i_private;

	return tr->sysprof;
}

static const struct sysprof_setting *file_setting(struct file *file)
{
	return sysprof_setting_find(file->f_path.dentry->d_name.name);
}

/* kstrtoul_from_user() would ignore what is too long, or follows a null. */
static int copy_value(char *text, const char __user *buf, size_t count)
{
	if (count >= SYSPROF_VALUE_SIZE)
		return -EINVAL;
	if (copy_from_user(text, buf, count))
		return -EFAULT;
	text[count] = '\0';
	return strlen(text) == count ? 0 : -EINVAL;
}

static ssize_t setting_read(struct file *file, char __user *buf, size_t count, loff_t *pos)
{
	struct sysprof_session *session = &file_instance(file)->session;
	char text[SYSPROF_VALUE_SIZE];
	int len = sysprof_setting_format(file_setting(file), &session->settings, text);

	return simple_read_from_buffer(buf, count, pos, text, len);
}

static ssize_t setting_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	struct sysprof_session *session = &file_instance(file)->session;
	char text[SYSPROF_VALUE_SIZE];
	int err;

	err = copy_value(text, buf, count);
	if (!err)
		err = sysprof_session_set(session, file_setting(file), text);
	if (err)
		return err;
	*pos += count;
	return count;
}

static const struct file_operations setting_fops = {
	.open		= tracing_open_generic_tr,
	.read		= setting_read,
	.write		= setting_write,
	.llseek		= default_llseek,
	.release	= tracing_release_generic_tr,
};

static ssize_t packed_read(struct file *file, char __user *buf, size_t count, loff_t *pos)
{
	const char *text = READ_ONCE(file_instance(file)->packed) ? "1\n" : "0\n";

	return simple_read_from_buffer(buf, count, pos, text, strlen(text));
}

static ssize_t packed_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	char text[SYSPROF_VALUE_SIZE];
	int err = copy_value(text, buf, count);
	unsigned long value;

	if (err)
		return err;
	if (kstrtoul(strim(text), 10, &value) || value > 1)
		return -EINVAL;
	sysprof_instance_set_packed(file_instance(file), value);
	*pos += count;
	return count;
}

static const struct file_operations packed_fops = {
	.open		= tracing_open_generic_tr,
	.read		= packed_read,
	.write		= packed_write,
	.llseek		= default_llseek,
	.release	= tracing_release_generic_tr,
};

static ssize_t lists_read(struct file *file, char __user *buf, size_t count, loff_t *pos)
{
	char text[2 * SYSPROF_VALUE_SIZE];

	file->private_data = (void *)(unsigned long)sysprof_objects_made();
	return simple_read_from_buffer(buf, count, pos, text,
				       sysprof_lists_format(text, sizeof(text)));
}

static ssize_t lists_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	char *text __free(kfree) = NULL;

	if (count >= SYSPROF_LIST_TEXT_SIZE)
		return -EINVAL;
	text = memdup_user_nul(buf, count);
	if (IS_ERR(text))
		return PTR_ERR(no_free_ptr(text));
	return sysprof_lists_add(text) ?: count;
}

/* As in sysfs: urgent if the contents have changed since they were last read. */
static __poll_t lists_poll(struct file *file, struct poll_table_struct *table)
{
	poll_wait(file, &sysprof_new_objects, table);
	return (unsigned long)file->private_data != sysprof_objects_made() ? EPOLLPRI : 0;
}

static const struct file_operations lists_fops = {
	.open		= tracing_open_generic_tr,
	.read		= lists_read,
	.write		= lists_write,
	.poll		= lists_poll,
	.llseek		= default_llseek,
	.release	= tracing_release_generic_tr,
};

static int stats_show(struct seq_file *m, void *unused)
{
	struct trace_array *tr = m->private;
	struct seq_buf text;
	char *room;
	size_t size = seq_get_buf(m, &room);
	int err;

	seq_buf_init(&text, room, size);
	err = sysprof_session_print_stats(&tr->sysprof->session, &text);
	seq_commit(m, seq_buf_has_overflowed(&text) ? -1 : seq_buf_used(&text));
	return err;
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
	const struct sysprof_setting *setting;

	if (!sysprof_instance_get(tr, &sysprof_tracer_ops)) {
		pr_warn("Could not allocate the sysprof tracer's files\n");
		return;
	}
	for (setting = sysprof_setting_list; setting->name; setting++)
		trace_create_file(setting->name, setting->public ? 0644 : TRACE_MODE_WRITE, dir, tr,
				  &setting_fops);
	trace_create_file("sysprof_packed", TRACE_MODE_WRITE, dir, tr, &packed_fops);
	if (IS_ENABLED(CONFIG_SYSPROF_LISTS))
		trace_create_file("sysprof_lists", TRACE_MODE_WRITE, dir, tr, &lists_fops);
	trace_create_file("sysprof_stats", TRACE_MODE_READ, dir, tr, &stats_fops);
}
