// SPDX-License-Identifier: GPL-2.0
/* Reads a Sysprof capture: one of ours, as capture.h describes it, or Sysprof's own. */
#include <stdlib.h>
#include <sys/stat.h>

#include "capture.h"
#include "read/fields.h"
#include "read/foreign.h"

#define PROGRESS_FRAMES	8192

/**
 * struct address - what an address of the jitmap stands for
 * @frame: the frame, or NULL for a marker
 * @renamed: @frame was looked up anew, and brings its own inlined frames
 * @kernel_stop: what a marker says of the walks
 * @user_stop: likewise
 */
struct address {
	const struct frame	*frame;
	bool			renamed;
	u8			kernel_stop;
	u8			user_stop;
};

/* A step through a stack, from the outermost address on. */
struct step {
	u64			address;
	const struct stack	*stack;
	u8			kernel_stop;
	u8			user_stop;
	bool			renamed;
};

struct capture {
	struct sink		*sink;
	struct resolver		*resolver;
	const char		*name;
	struct fields		fields;
	struct foreign		*foreign;	/* NULL if the capture is ours */
	struct arena		arena;
	struct map		objects;
	struct map		addresses;
	struct map		threads;
	struct totals		totals;		/* the latest in the file */
	bool			ended;
	/* Those of the sample before, which the next one mostly shares. */
	struct step		steps[UINT16_MAX / sizeof(u64) + 1];
	unsigned int		nr_steps;
};

static const char *get_string(struct capture *capture, const char *name)
{
	return field_string(&capture->fields, name, &capture->resolver->strings);
}

static void take_object(struct capture *capture, struct fields *fields)
{
	struct machine machine = {
		.arch		= get_string(capture, "machine"),
		.release	= get_string(capture, "release"),
		.build_id	= get_string(capture, "kernel_id"),
		.stext		= field_hex(fields, "stext"),
		.word		= field_dec(fields, "word"),
		.big_endian	= field_dec(fields, "big_endian"),
	};
	struct object_key key = {
		.machine	= resolver_machine(capture->resolver, machine),
		.path		= get_string(capture, "path"),
		.root		= get_string(capture, "root"),
		.build_id	= get_string(capture, "build_id"),
		.start		= field_hex(fields, "start"),
		.size		= field_hex(fields, "size"),
		.type		= field_dec(fields, "type"),
		.pid		= field_dec(fields, "pid"),
		.narrow		= field_dec(fields, "narrow"),
	};
	u64 id = field_dec(fields, "id");

	if (!fields->bad)
		map_set(&capture->objects, id, 0, resolver_object(capture->resolver, key));
}

/* The names in the file hold, unless the user asks for more than they give. */
static bool wants_new_name(const struct name_options *options, const struct frame *frame)
{
	if (frame->inlined || frame->offset == OFFSET_UNKNOWN)
		return false;
	if (options->inlines || options->lines || options->mangled)
		return true;
	if (frame->has_symbol)
		return false;
	/* Some JITs write their map only as they exit. */
	return frame->object->key.type == OBJECT_ANONYMOUS || options->nr_sysroots ||
	       options->vmlinux || options->kallsyms || options->guest_kallsyms.nr;
}

static void add_address(struct capture *capture, struct fields *fields, struct address address)
{
	u64 key = field_hex(fields, "address");

	if (!fields->bad)
		map_set(&capture->addresses, key, 0,
			arena_copy(&capture->arena, &address, sizeof(address)));
	capture->nr_steps = 0;
}

static void take_frame(struct capture *capture, struct fields *fields)
{
	struct resolver *resolver = capture->resolver;
	u64 flags = field_dec(fields, "flags"), kind = field_dec(fields, "kind");
	bool has_source = field_find(fields, "source");
	struct frame frame = {
		.name		= get_string(capture, "name"),
		.source		= has_source ? get_string(capture, "source") : NULL,
		.line		= has_source ? field_dec(fields, "line") : 0,
		.object		= map_get(&capture->objects, field_dec(fields, "object"), 0),
		.offset		= field_hex(fields, "offset"),
		.kind		= kind,
		.is_return	= flags & META_RETURN,
		.has_symbol	= flags & META_SYMBOL,
		.inlined	= flags & META_INLINED,
		.unverified	= flags & META_UNVERIFIED,
	};
	struct address address = {};

	if (fields->bad || !frame.object || kind >= NR_FRAME_KINDS)
		return;
	if (wants_new_name(resolver->options, &frame)) {
		address.frame = resolve(resolver, frame.object, frame.offset, frame.is_return,
					kind);
		address.renamed = address.frame->has_symbol || !frame.has_symbol;
	}
	if (!address.renamed)
		address.frame = resolver_frame(resolver, &frame);
	add_address(capture, fields, address);
}

static void take_marker(struct capture *capture, struct fields *fields)
{
	const struct field *kernel = field_get(fields, "kernel"), *user = field_get(fields, "user");

	add_address(capture, fields, (struct address){
		.kernel_stop	= stop_named(kernel->value, kernel->len),
		.user_stop	= stop_named(user->value, user->len),
	});
}

static void take_thread(struct capture *capture, struct fields *fields)
{
	struct thread thread = {
		.comm		= get_string(capture, "comm"),
		.cgroup		= get_string(capture, "cgroup"),
		.vm_name	= get_string(capture, "vm_name"),
		.pid		= field_dec(fields, "pid"),
		.tid		= field_dec(fields, "tid"),
		.ns_pid		= field_dec(fields, "ns_pid"),
		.vm		= field_dec(fields, "vm"),
		.vcpu		= field_dec(fields, "vcpu"),
		.context	= field_dec(fields, "context"),
	};

	if (!fields->bad)
		map_set(&capture->threads, thread.tid, 0,
			(void *)resolver_thread(capture->resolver, thread));
}

static void take_cpu(struct capture *capture, struct fields *fields)
{
	u64 cpu = field_dec(fields, "cpu");
	struct cpu_counts counts;

	get_counts(fields, &counts);
	if (!fields->bad && cpu < MAX_CPUS)
		*totals_cpu(&capture->totals, cpu) = counts;
}

static void take_totals(struct capture *capture, struct fields *fields)
{
	struct totals *totals = &capture->totals;

	totals->start = field_dec(fields, "start");
	totals->end = field_dec(fields, "end");
	totals->duration = field_dec(fields, "duration");
	totals->period = field_dec(fields, "period");
	totals->lost = field_dec(fields, "lost");
	totals->throttled = field_dec(fields, "throttled");
	totals->torn = field_dec(fields, "torn");
}

static void take_begin(struct capture *capture, struct fields *fields)
{
	u64 version = field_dec(fields, "version");

	foreign_free(capture->foreign);
	capture->foreign = NULL;
	if (version > CAPTURE_VERSION)
		capture->sink->stopped = fail("%s has format %" PRIu64
					      ", which needs a later sysprof-trace",
					      capture->name, version);
}

static void take_metadata(struct capture *capture, const SysprofCaptureMetadata *meta)
{
	static const struct {
		const char	*id;
		void		(*take)(struct capture *capture, struct fields *fields);
	} kinds[] = {
		{ META_FRAME, take_frame },	{ META_THREAD, take_thread },
		{ META_OBJECT, take_object },	{ META_MARKER, take_marker },
		{ META_CPU, take_cpu },		{ META_TOTALS, take_totals },
		{ META_BEGIN, take_begin },
	};

	capture->ended = !strncmp(meta->id, META_END, sizeof(meta->id));
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (!strncmp(meta->id, kinds[i].id, sizeof(meta->id)) &&
		    fields_parse(&capture->fields, meta->metadata))
			kinds[i].take(capture, &capture->fields);
	}
}

static bool take_step(struct capture *capture, struct step *step, u64 value)
{
	const struct address *address;

	step->address = value;
	if (value >= MARK_LOWEST)
		return true;
	address = map_get(&capture->addresses, value, 0);
	if (!address)
		return false;
	if (!address->frame) {
		step->kernel_stop = address->kernel_stop ?: step->kernel_stop;
		step->user_stop = address->user_stop ?: step->user_stop;
	} else if (!address->frame->inlined || !step->renamed) {
		step->stack = resolver_push(capture->resolver, step->stack, address->frame);
		step->renamed = address->renamed;
	}
	return true;
}

static void take_sample(struct capture *capture, const SysprofCaptureSample *frame)
{
	const struct thread *thread = map_get(&capture->threads, frame->tid, 0);
	unsigned int nr = frame->n_addrs, done = 0;
	struct step step = {};

	while (done < MIN(nr, capture->nr_steps) &&
	       capture->steps[done].address == frame->addrs[nr - 1 - done])
		done++;
	if (done)
		step = capture->steps[done - 1];
	while (done < nr && take_step(capture, &step, frame->addrs[nr - 1 - done]))
		capture->steps[done++] = step;
	capture->nr_steps = done;

	if (done < nr || !thread || frame->frame.cpu < 0 || frame->frame.cpu >= MAX_CPUS) {
		capture->sink->totals->torn++;
		return;
	}
	sink_sample(capture->sink, &(struct sample){
		.time = frame->frame.time, .thread = thread, .cpu = frame->frame.cpu,
		.stack = step.stack, .kernel_stop = step.kernel_stop, .user_stop = step.user_stop,
	});
}

static bool take_next(struct capture *capture, SysprofCaptureReader *reader,
		      const SysprofCaptureFrame *frame)
{
	int type = frame->type;
	const SysprofCaptureMetadata *meta;
	const SysprofCaptureSample *sample;

	/* The library would abort at the frame after it. */
	if (frame->len % SYSPROF_CAPTURE_ALIGN)
		return false;
	if (type == SYSPROF_CAPTURE_FRAME_METADATA) {
		meta = sysprof_capture_reader_read_metadata(reader);
		if (meta)
			take_metadata(capture, meta);
		return meta;
	}
	if (capture->foreign)
		return foreign_take(capture->foreign, reader, type);
	if (type != SYSPROF_CAPTURE_FRAME_SAMPLE)
		return sysprof_capture_reader_skip(reader);
	sample = sysprof_capture_reader_read_sample(reader);
	if (sample)
		take_sample(capture, sample);
	return sample;
}

static void add_totals(struct sink *sink, const struct totals *file)
{
	struct totals *sum = sink->totals;

	sink_time(sink, file->start);
	sink_time(sink, file->end);
	/* A capture that was made of several traces does not cover the time between them. */
	if (file->duration && file->duration < file->end - file->start)
		sink->settled = file->end - file->start - file->duration;
	sum->lost += file->lost;
	sum->throttled += file->throttled;
	sum->torn += file->torn;
	sum->period = file->period ?: sum->period;
	for (u32 cpu = 0; cpu < file->nr_cpus; cpu++)
		add_counts(totals_cpu(sum, cpu), &file->cpus[cpu], 1);
}

int read_capture(struct sink *sink, struct input *input)
{
	u64 done = sizeof(SysprofCaptureFileHeader), count = 0;
	int fd = input_as_file(input);
	SysprofCaptureReader *reader;
	SysprofCaptureFrame frame;
	struct capture *capture;
	struct stat st;

	if (fd < 0 || fstat(fd, &st))
		return -1;
	reader = sysprof_capture_reader_new_from_fd(fd);
	if (!reader)
		return fail("%s is a Sysprof capture, but is cut short in its header", input->name);
	capture = xcalloc(1, sizeof(*capture));
	capture->sink = sink;
	capture->resolver = sink->resolver;
	capture->name = input->name;
	capture->foreign = foreign_new(sink);

	while (!sink->stopped && sysprof_capture_reader_peek_frame(reader, &frame) &&
	       take_next(capture, reader, &frame)) {
		done += frame.len;
		if (!(++count % PROGRESS_FRAMES))
			progress("Reading", done, st.st_size);
	}
	if (!sink->stopped &&
	    (capture->foreign ? !count || done < (u64)st.st_size : !capture->ended))
		warning("%s is cut short or damaged after %" PRIu64 " bytes; reading stops there",
			input->name, done);
	if (!sink->stopped && capture->foreign && count)
		warning("%s has no build IDs, so the names in its programs are unverified",
			input->name);
	add_totals(sink, &capture->totals);

	foreign_free(capture->foreign);
	sysprof_capture_reader_unref(reader);
	map_free(&capture->objects);
	map_free(&capture->addresses);
	map_free(&capture->threads);
	arena_free(&capture->arena);
	free(capture->totals.cpus);
	free(capture);
	return 0;
}
