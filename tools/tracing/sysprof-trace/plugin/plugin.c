// SPDX-License-Identifier: GPL-2.0
/*
 * A libtraceevent plugin, so that trace-cmd report prints packed stacks. Kernel
 * frames are named from the symbols in the file. User frames are named from the
 * mapped file, if this machine has one with the traced build ID.
 */
#include <stdlib.h>
#include <trace-seq.h>

#include "decode/entries.h"
#include "input/source.h"

#define __export __attribute__((__visibility__("default")))

/*
 * trace-cmd prints one entry at a time, so a trace that holds none back names each.
 * The built-in tracer and the module each have one, since a file can have both.
 */
static struct plugin {
	struct name_options	options;
	struct source		*source;
	struct sink		sink;
	struct decoder {
		struct trace	*trace;
		struct entries	*entries;
	}			tracer, module;
	struct trace_seq	*out;
} plugin;

static void print_frames(struct trace_seq *out, const struct stack **stack, bool kernel,
			 enum stop stop)
{
	const char *gap = "";

	trace_seq_printf(out, " %s=%s [", kernel ? "kernel" : "user", stop_name(stop));
	for (; *stack && frame_in_kernel((*stack)->frame) == kernel; *stack = (*stack)->caller) {
		char *name = printable((*stack)->frame->name);

		trace_seq_printf(out, "%s%s", gap, name);
		gap = " ";
		free(name);
	}
	trace_seq_putc(out, ']');
}

static int print_sample(const struct sample *sample, void *data)
{
	static const char * const contexts[] = { "task", "softirq", "guest" };
	const struct thread *thread = sample->thread;
	const struct stack *stack = sample->stack;

	(void)data;
	if (thread->context == CONTEXT_OVERHEAD)
		return 0;
	trace_seq_printf(plugin.out, "context=%s",
			 sample_waits(sample) ? state_name(sample->state) :
						contexts[thread->context]);
	if (sample->weight > 1)
		trace_seq_printf(plugin.out, " weight=%u", sample->weight);
	if (thread->context == CONTEXT_GUEST)
		trace_seq_printf(plugin.out, " vm=%d vcpu=%d", thread->vm, thread->vcpu);
	print_frames(plugin.out, &stack, true, sample->kernel_stop);
	print_frames(plugin.out, &stack, false, sample->user_stop);
	return 0;
}

static void start(struct tep_handle *tep)
{
	plugin.source = source_new(&plugin.options);
	sink_begin(&plugin.sink, plugin.source, print_sample, NULL);
	plugin.sink.resolver->embedded = entries_symbol;
	plugin.sink.resolver->embedded_data = tep;
}

/* Returns 1 to have the entry printed from its format, as metadata is. */
static int handle(struct trace_seq *out, struct tep_record *record, struct tep_event *event,
		  void *context)
{
	struct decoder *decoder = context;

	if (!plugin.source)
		start(event->tep);
	if (!decoder->trace) {
		decoder->trace = trace_new(&plugin.sink);
		decoder->entries = entries_new(decoder->trace, event->tep);
	}
	if (!decoder->entries || record->cpu < 0 || record->cpu >= MAX_CPUS)
		return 1;
	plugin.out = out;
	entries_take(decoder->entries, record->cpu, record->ts, record->data, record->size);
	trace_flush(decoder->trace);
	return !!strcmp(event->name, "sysprof_sample");
}

/* @change registers a handler, or takes it away. */
static void change_handlers(struct tep_handle *tep, typeof(tep_register_event_handler) change)
{
	for (const char * const *name = entry_names; *name; name++) {
		if (!strcmp(*name, "special") || !strcmp(*name, "sysprof_context"))
			continue;
		change(tep, -1, "ftrace", *name, handle, &plugin.tracer);
		change(tep, -1, "sysprof", *name, handle, &plugin.module);
	}
}

static void end_decoder(struct decoder *decoder)
{
	if (decoder->entries)
		entries_free(decoder->entries);
	if (decoder->trace)
		trace_end(decoder->trace);
}

__export int TEP_PLUGIN_LOADER(struct tep_handle *tep)
{
	change_handlers(tep, tep_register_event_handler);
	return 0;
}

__export void TEP_PLUGIN_UNLOADER(struct tep_handle *tep)
{
	change_handlers(tep, tep_unregister_event_handler);
	end_decoder(&plugin.tracer);
	end_decoder(&plugin.module);
	if (plugin.source)
		source_free(plugin.source);
	plugin = (struct plugin){};
}
