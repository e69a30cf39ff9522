/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ring-buffer entries. This is a part of trace_entries.h, and of the module's
 * events, and is read several times over. Documentation/trace/sysprof-format.rst
 * says what the fields mean; saved traces depend on it.
 */

FTRACE_ENTRY(special, special_entry, TRACE_SPECIAL,
	     F_STRUCT(__field(long, arg1)
		      __field(long, arg2)
		      __field(long, arg3)),
	     F_printk("# %ld %ld %ld", __entry->arg1, __entry->arg2, __entry->arg3));

#undef SYSPROF_SAMPLE_FIELDS
#define SYSPROF_SAMPLE_FIELDS			\
	F_STRUCT(__field(u32, space)		\
		 __field(u16, nr_kernel)	\
		 __field(u16, nr_user)		\
		 __field(u8, kernel_stop)	\
		 __field(u8, user_stop)		\
		 __field(u8, flags)		\
		 __field(u8, widths)		\
		 __field(u32, weight)		\
		 __dynamic_array(u8, data))

FTRACE_ENTRY(sysprof_sample, sysprof_sample_entry, TRACE_SYSPROF_SAMPLE,
	     SYSPROF_SAMPLE_FIELDS,
	     F_printk("space=%u weight=%u flags=%u nr_kernel=%u nr_user=%u",
		      __entry->space, __entry->weight, __entry->flags, __entry->nr_kernel,
		      __entry->nr_user));

FTRACE_ENTRY_DUP(sysprof_context, sysprof_sample_entry, TRACE_SYSPROF_CONTEXT,
		 SYSPROF_SAMPLE_FIELDS,
		 F_printk("space=%u weight=%u flags=%u kernel_stop=%u user_stop=%u",
			  __entry->space, __entry->weight, __entry->flags, __entry->kernel_stop,
			  __entry->user_stop));

FTRACE_ENTRY(sysprof_kernel, sysprof_kernel_entry, TRACE_SYSPROF_KERNEL,
	     F_STRUCT(__field(unsigned long, stext)
		      __field(u8, version)
		      __field(u8, word)
		      __field(u8, big_endian)
		      __field(u8, build_id_len)
		      __array(u8, build_id, 20)
		      __array(char, machine, 16)
		      __field(unsigned long, etext)
		      __dynamic_array(char, release)),
	     F_printk("version=%u word=%u stext=%lx machine=%s release=%s",
		      __entry->version, __entry->word, __entry->stext,
		      __entry->machine, __entry->release));

FTRACE_ENTRY(sysprof_module, sysprof_module_entry, TRACE_SYSPROF_MODULE,
	     F_STRUCT(__field(unsigned long, start)
		      __field(u32, size)
		      __field(u8, init)
		      __field(u8, build_id_len)
		      __array(u8, build_id, 20)
		      __dynamic_array(char, name)),
	     F_printk("start=%lx size=%x init=%u name=%s",
		      __entry->start, __entry->size, __entry->init, __entry->name));

FTRACE_ENTRY(sysprof_thread, sysprof_thread_entry, TRACE_SYSPROF_THREAD,
	     F_STRUCT(__field(u64, cgroup)
		      __field(int, tid)
		      __field(int, tgid)
		      __field(int, ns_tgid)
		      __array(char, comm, 16)),
	     F_printk("tid=%d tgid=%d ns_tgid=%d cgroup=%llu comm=%s",
		      __entry->tid, __entry->tgid, __entry->ns_tgid, __entry->cgroup,
		      __entry->comm));

FTRACE_ENTRY(sysprof_space, sysprof_space_entry, TRACE_SYSPROF_SPACE,
	     F_STRUCT(__field(u64, cgroup)
		      __field(u32, space)
		      __field(u32, mnt_ns)
		      __field(u32, uid)
		      __dynamic_array(char, paths)),
	     F_printk("space=%u mnt_ns=%u cgroup=%llu cgroup_path=%s",
		      __entry->space, __entry->mnt_ns, __entry->cgroup, __entry->paths));

FTRACE_ENTRY(sysprof_mapping, sysprof_mapping_entry, TRACE_SYSPROF_MAPPING,
	     F_STRUCT(__field(u64, offset)
		      __field(u64, inode)
		      __field(unsigned long, start)
		      __field(unsigned long, end)
		      __field(u32, space)
		      __field(u32, major)
		      __field(u32, minor)
		      __field(u8, flags)
		      __field(u8, build_id_len)
		      __array(u8, build_id, 20)
		      __dynamic_array(char, path)),
	     F_printk("space=%u start=%lx end=%lx offset=%llx path=%s",
		      __entry->space, __entry->start, __entry->end, __entry->offset,
		      __entry->path));

FTRACE_ENTRY(sysprof_cpu, sysprof_cpu_entry, TRACE_SYSPROF_CPU,
	     F_STRUCT(__field(u64, samples)
		      __field(u64, softirq)
		      __field(u64, idle)
		      __field(u64, filtered)
		      __field(u64, missed)
		      __field(u64, throttled)
		      __field(u64, lost)
		      __field(u32, period)
		      __field(u32, mode)
		      __field(u64, waits_lost)),
	     F_printk("period=%u samples=%llu idle=%llu filtered=%llu throttled=%llu lost=%llu",
		      __entry->period, __entry->samples, __entry->idle, __entry->filtered,
		      __entry->throttled, __entry->lost));

FTRACE_ENTRY(sysprof_overhead, sysprof_overhead_entry, TRACE_SYSPROF_OVERHEAD,
	     F_STRUCT(__field(u32, weight)),
	     F_printk("weight=%u", __entry->weight));

FTRACE_ENTRY(sysprof_list, sysprof_list_entry, TRACE_SYSPROF_LIST,
	     F_STRUCT(__field(u32, tag)
		      __field(u16, first)
		      __field(u8, nr)
		      __field(u8, stop)
		      __dynamic_array(u8, data)),
	     F_printk("tag=%u first=%u nr=%u stop=%u",
		      __entry->tag, __entry->first, __entry->nr, __entry->stop));
