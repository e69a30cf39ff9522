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

#define EVENT(event, entry_kind) {						\
	.kind = (entry_kind), .class.fields_array = event##_fields,		\
	.call.name = #event, .call.print_fmt = event##_format,			\
}

static struct sysprof_event events[] = {
	EVENT(sysprof_sample, SYSPROF_ENTRY_SAMPLE),
	EVENT(sysprof_kernel, SYSPROF_ENTRY_KERNEL),
	EVENT(sysprof_thread, SYSPROF_ENTRY_THREAD),
	EVENT(sysprof_space, SYSPROF_ENTRY_SPACE),
	EVENT(sysprof_mapping, SYSPROF_ENTRY_MAPPING),
	EVENT(sysprof_cpu, SYSPROF_ENTRY_CPU),
	EVENT(sysprof_overhead, SYSPROF_ENTRY_OVERHEAD),
};

static struct sysprof_trace_info trace_info;
/* Every event has its ID. Any of them starts a recording, which writes them all. */
static bool events_complete;

static int event_reg(struct trace_event_call *call, enum trace_reg action, void *file)
{
	switch (action) {
	case TRACE_REG_REGISTER:
		/* Pairs with sysprof_events_add(). */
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

static int __init add_event(struct sysprof_event *event)
{
	int err;

	event->class.system = "sysprof";
	event->class.reg = event_reg;
	event->class.raw_init = trace_event_raw_init;
	INIT_LIST_HEAD(&event->class.fields);
	event->call.class = &event->class;
	event->call.event.funcs = &event_funcs;
	err = trace_add_event_call(&event->call);
	if (err)
		return err;
	/* With this, a trigger or a probe that names the event pins the module. */
	event->call.module = THIS_MODULE;
	trace_info.types[event->kind] = event->call.event.type;
	return 0;
}

/**
 * sysprof_events_add - give every instance the events
 *
 * ftrace itself removes the events of a module that goes, or fails to load.
 *
 * Context: Process. May sleep.
 * Return: 0, or a negative errno.
 */
int __init sysprof_events_add(void)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(events); i++) {
		int err = add_event(&events[i]);

		if (err)
			return err;
	}
	/* Pairs with event_reg(). */
	smp_store_release(&events_complete, true);
	return 0;
}
