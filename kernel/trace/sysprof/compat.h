/* SPDX-License-Identifier: GPL-2.0 */
/* The sources are written for Linux 6.12. All differences of other versions are here. */
#ifndef _SYSPROF_COMPAT_H
#define _SYSPROF_COMPAT_H

#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0)
#include <linux/cpu.h>
#include <linux/highmem.h>
#include <linux/hugetlb.h>
#include <linux/magic.h>
#include <linux/pagemap.h>
#include <linux/ring_buffer.h>
#include <linux/slab.h>

#include <asm/unaligned.h>

DEFINE_LOCK_GUARD_0(cpus_read_lock, cpus_read_lock(), cpus_read_unlock())
DEFINE_FREE(kvfree, void *, kvfree(_T))

#define TRACE_SEQ_BUFFER_SIZE			PAGE_SIZE
#define ring_buffer_unlock_commit(buffer)	ring_buffer_unlock_commit(buffer, NULL)
#define inode_get_ctime_sec(inode)		((inode)->i_ctime.tv_sec)
#define inode_get_ctime_nsec(inode)		((inode)->i_ctime.tv_nsec)
#define file_user_path(file)			(&(file)->f_path)
#define file_user_inode(file)			d_inode((file)->f_path.dentry)
#define filemap_get_folio(mapping, index) \
	(filemap_get_folio(mapping, index) ?: ERR_PTR(-ENOENT))
#define is_file_hugepages(file)	(file_inode(file)->i_sb->s_magic == HUGETLBFS_MAGIC)
/* For bytes that lie in one page. */
#define memcpy_from_folio(to, folio, offset, len) \
	memcpy_from_page(to, folio_page(folio, (offset) / PAGE_SIZE), offset_in_page(offset), len)
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0) || LINUX_VERSION_CODE >= KERNEL_VERSION(6, 14, 0)
#define TWAF_NO_ALLOC	0
#endif

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 15, 0)
#include <linux/cred.h>
#include <linux/hex.h>
#include <linux/prandom.h>

#define hrtimer_init(timer, clock, mode) hrtimer_setup(timer, hrtimer_dummy_timeout, clock, mode)
#define next_pseudo_random32(seed)	((u32)(seed) * 1664525 + 1013904223)
#ifndef task_euid
#define task_euid(task)			task_cred_xxx(task, euid)
#endif
#endif

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 17, 0)
#include <linux/workqueue.h>

#define system_unbound_wq	system_dfl_wq
#endif

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 19, 0)
#define TRACE_ITER_RAW		TRACE_ITER(RAW)
#define TRACE_ITER_HEX		TRACE_ITER(HEX)
#define TRACE_ITER_BIN		TRACE_ITER(BIN)
#define TRACE_ITER_FIELDS	TRACE_ITER(FIELDS)
#define TRACE_ITER_CONTEXT_INFO	TRACE_ITER(CONTEXT_INFO)
#endif

#endif /* _SYSPROF_COMPAT_H */
