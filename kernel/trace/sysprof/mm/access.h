/* SPDX-License-Identifier: GPL-2.0 */
/* A deferred walk's access to a sampled task's memory and files. */
#ifndef _SYSPROF_ACCESS_H
#define _SYSPROF_ACCESS_H

#include <linux/gfp.h>
#include <linux/types.h>

/* Escaped, a path must still fit in one line of text. */
#define SYSPROF_PATH_MAX	1024

/* Memory taken for a sampled task is charged to it, and never worth killing for. */
#define SYSPROF_GFP		(GFP_KERNEL_ACCOUNT | __GFP_NORETRY | __GFP_NOWARN)

struct address_space;
struct file;
struct task_struct;

/**
 * struct sysprof_access - whose memory is read, and how patiently
 * @task: the sampled task; current->mm is its address space
 * @may_wait: wait for locks and file systems, as only a live task can afford to
 * @blocked: something failed only because it would have had to wait. The walk's
 *	result is then worthless, but a later try may get further.
 */
struct sysprof_access {
	struct task_struct	*task;
	bool			may_wait;
	bool			blocked;
};

bool sysprof_mmap_read_lock(struct sysprof_access *access);
bool sysprof_mmap_write_lock(struct sysprof_access *access);
bool sysprof_fault_in(struct sysprof_access *access, unsigned long addr);
bool sysprof_read_memory(struct sysprof_access *access, unsigned long addr, void *buf, size_t len);
struct folio *sysprof_cached_folio(struct address_space *pages, pgoff_t index);
int sysprof_read_file(struct sysprof_access *access, struct file *file, u64 offset, void *buf,
		      size_t len);

#endif /* _SYSPROF_ACCESS_H */
