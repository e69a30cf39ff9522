/* SPDX-License-Identifier: GPL-2.0 */
/* The structures of entries.h, for code that cannot have them from ftrace's private trace.h. */
#ifndef _SYSPROF_FORMAT_H
#define _SYSPROF_FORMAT_H

#include <linux/trace_events.h>

#define __field(type, name)		type name;
#define __array(type, name, length)	type name[length];
#define __dynamic_array(type, name)	type name[];
#define F_STRUCT(fields...)		fields
#define FTRACE_ENTRY(name, struct_name, id, fields, print)	\
	struct struct_name {					\
		struct trace_entry ent;				\
		fields						\
	}
#define FTRACE_ENTRY_DUP(name, struct_name, id, fields, print)	struct struct_name

#include "entries.h"

#undef __field
#undef __array
#undef __dynamic_array
#undef FTRACE_ENTRY
#undef FTRACE_ENTRY_DUP

#endif /* _SYSPROF_FORMAT_H */
