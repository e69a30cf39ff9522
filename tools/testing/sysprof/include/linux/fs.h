/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/fs.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_FS_H
#define _SYSPROF_HOST_LINUX_FS_H

#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

#include <linux/types.h>

#define FMODE_READ	1

struct inode {
	mode_t	i_mode;
};

struct file_operations {
	const void	*read;
	const void	*read_iter;
};

struct file {
	const struct file_operations	*f_op;
	struct inode			inode;
	unsigned int			f_mode;
	int				fd;
};

#define file_inode(file)	(&(file)->inode)

static inline ssize_t kernel_read(struct file *file, void *buf, size_t len, loff_t *pos)
{
	return pread(file->fd, buf, len, *pos);
}

#endif /* _SYSPROF_HOST_LINUX_FS_H */
