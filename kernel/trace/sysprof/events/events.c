// SPDX-License-Identifier: GPL-2.0
/*
 * The entries as trace events of the system "sysprof".
 *
 * They are built by hand because TRACE_EVENT() tells nobody in which instance an
 * event is enabled, and a class's own reg() is told.
 */
#include <linux/module.h>
#include <linux/stringify.h>

#include "../output/format.h"
#include "../output/text.h"
#include "events.h"
#include "prefix.h"
#include "recording.h"

/* entries.h once more, for each event's format file. */
#define FIELD(c_type, type_text, field, bytes) {				\
	.type = type_text, .name = #field, .size = (bytes),			\
	.align = __alignof__(c_type), .is_signed = is_signed_type(c_type),	\
	.filter_type = FILTER_OTHER
#define __field(type, name)		FIELD(type, #type, name, sizeof(type)) },
#define __dynamic_array(type, name)	FIELD(type, #type "[]", name, 0) },
#define __array(type, name, length) \
	FIELD(type, #type "[" #length "]", name, sizeof(type[length])), .len = (length) },
#define __entry				REC
#define F_printk(format, args...)	__stringify(format) ", " __stringify(args)
#define FTRACE_ENTRY(name, struct_name, id, fields, print)			\
	static __maybe_unused char name##_format[] = print;			\
	static __maybe_unused struct trace_event_fields name##_fields[] = { fields {} }
#define FTRACE_ENTRY_DUP(name, struct_name, id, fields, print)	struct struct_name

#include "../output/entries.h"

struct sysprof_event {
	enum sysprof_entry_kind		kind;
	struct trace_event_class	class;
	struct trace_event_call		call;
};

static struct sysprof_trace_info trace_info;
/* The module is ready. Any event then starts a recording, which writes them all. */
static bool events_complete;

static int event_reg(struct trace_event_call *call, enum trace_reg action, void *file)
{
	switch (action) {
	case TRACE_REG_REGISTER:
		/* Pairs with sysprof_events_open(). */
		if (!smp_load_acquire(&events_complete))
			return -EAGAIN;
		return sysprof_recording_get(file, &trace_info);
	case TRACE_REG_UNREGISTER:
		sysprof_recording_put(file);
		return 0;
	default:
		return -EOPNOTSUPP;
	}
}

static enum print_line_t event_text(struct trace_iterator *iter, int flags,
				    struct trace_event *event)
{
	enum sysprof_entry_kind kind = container_of(event, struct sysprof_event, call.event)->kind;

	sysprof_mend_prefix(iter, kind);
	return sysprof_print_entry(iter, kind);
}

static struct trace_event_functions event_funcs = {
	.trace = event_text,
};

#define DEFINE_SYSPROF_EVENT(entry, entry_kind)					\
	static struct sysprof_event entry##_event = {				\
		.kind			= (entry_kind),				\
		.class.system		= "sysprof",				\
		.class.reg		= event_reg,				\
		.class.raw_init		= trace_event_raw_init,			\
		.class.fields_array	= entry##_fields,			\
		.class.fields		= LIST_HEAD_INIT(entry##_event.class.fields), \
		.call.class		= &entry##_event.class,			\
		.call.name		= #entry,				\
		.call.event.funcs	= &event_funcs,				\
		.call.print_fmt		= entry##_format,			\
	}

DEFINE_SYSPROF_EVENT(sysprof_sample, SYSPROF_ENTRY_SAMPLE);
DEFINE_SYSPROF_EVENT(sysprof_kernel, SYSPROF_ENTRY_KERNEL);
DEFINE_SYSPROF_EVENT(sysprof_thread, SYSPROF_ENTRY_THREAD);
DEFINE_SYSPROF_EVENT(sysprof_space, SYSPROF_ENTRY_SPACE);
DEFINE_SYSPROF_EVENT(sysprof_mapping, SYSPROF_ENTRY_MAPPING);
DEFINE_SYSPROF_EVENT(sysprof_cpu, SYSPROF_ENTRY_CPU);
DEFINE_SYSPROF_EVENT(sysprof_overhead, SYSPROF_ENTRY_OVERHEAD);
DEFINE_SYSPROF_EVENT(sysprof_list, SYSPROF_ENTRY_LIST);

/*
 * ftrace adds the events in this section as the module comes, and removes them as it goes.
 * trace_add_event_call() would need event_mutex, which is not exported.
 */
static struct trace_event_call *calls[] __used __aligned(sizeof(void *))
	__section("_ftrace_events") = {
	&sysprof_sample_event.call, &sysprof_kernel_event.call, &sysprof_thread_event.call,
	&sysprof_space_event.call, &sysprof_mapping_event.call, &sysprof_cpu_event.call,
	&sysprof_overhead_event.call, &sysprof_list_event.call,
};

/**
 * sysprof_events_open - let the events be enabled
 *
 * Return: 0, or -ENODEV if ftrace has refused any of them.
 */
int __init sysprof_events_open(void)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(calls); i++) {
		struct sysprof_event *event = container_of(calls[i], struct sysprof_event, call);

		if (!event->call.event.type)
			return -ENODEV;
		trace_info.types[event->kind] = event->call.event.type;
	}
	/* Pairs with event_reg(). */
	smp_store_release(&events_complete, true);
	return 0;
}
