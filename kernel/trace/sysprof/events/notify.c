// SPDX-License-Identifier: GPL-2.0
/* Wakes those who poll the parameter sysprof_lists, when a new file has been sampled. */
#include <linux/module.h>
#include <linux/sysfs.h>

#include "../mm/object.h"
#include "notify.h"

static struct wait_queue_entry waiter;

static int pass_on(struct wait_queue_entry *entry, unsigned int mode, int flags, void *key)
{
	sysfs_notify_dirent(entry->private);
	return 0;
}

int __init sysprof_notify_init(void)
{
	struct kernfs_node *dir = sysfs_get_dirent(THIS_MODULE->mkobj.kobj.sd, "parameters");

	if (!dir)
		return -ENOENT;
	init_waitqueue_func_entry(&waiter, pass_on);
	waiter.private = sysfs_get_dirent(dir, "sysprof_lists");
	sysfs_put(dir);
	if (!waiter.private)
		return -ENOENT;
	add_wait_queue(&sysprof_new_objects, &waiter);
	return 0;
}

void sysprof_notify_exit(void)
{
	remove_wait_queue(&sysprof_new_objects, &waiter);
	sysfs_put(waiter.private);
}
