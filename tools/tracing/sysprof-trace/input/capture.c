// SPDX-License-Identifier: GPL-2.0
/* Reads a Sysprof capture: one of ours, as model/capture-format.h has it, or Sysprof's own. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "decode/fields.h"
#include "input/capture.h"
#include "input/native.h"
#include "model/capture-format.h"
#include "resolve/scripts.h"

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
	int			fd;
	struct fields		fields;
	struct native		*native;	/* NULL if the capture is ours */
	struct arena		arena;
	struct map		objects;
	struct map		addresses;
	struct map		threads;
	struct map		stacks;		/* the steps of waits, by ID */
	struct totals		totals;		/* the latest in the file */
	u64			nr_totals;
	struct stretch		*changes;	/* in the CPUs' counts, since those totals */
	size_t			nr_changes;
	size_t			changes_room;
	u32			weight;		/* of the next samples; 0 to skip them */
	u32			period;
	u32			copies_left;	/* of the sample before */
	bool			damaged;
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
		.etext		= field_find(fields, "etext") ? field_hex(fields, "etext") : 0,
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
		.dev		= field_find(fields, "dev") ? field_hex(fields, "dev") : 0,
		.inode		= field_find(fields, "inode") ? field_hex(fields, "inode") : 0,
		.type		= field_dec(fields, "type"),
		.pid		= field_dec(fields, "pid"),
		.narrow		= field_dec(fields, "narrow"),
	};
	bool has_uid = field_find(fields, "uid");
	u64 id = field_dec(fields, "id"), uid = has_uid ? field_dec(fields, "uid") : 0;
	struct object *object;

	if (fields->bad)
		return;
	object = resolver_object(capture->resolver, key);
	object->has_uid = has_uid;
	object->uid = uid;
	map_set(&capture->objects, id, 0, object);
}

/* The names in the file hold, unless the user asks for more than they give. */
static bool wants_new_name(const struct name_options *options, const struct frame *frame)
{
	if (frame->inlined || frame->offset == OFFSET_UNKNOWN)
		return false;
	/* Some JITs write their map only as they exit. Only the recorder knew its times. */
	if (frame->object->key.type == OBJECT_ANONYMOUS)
		return !frame->has_symbol;
	if (options->inlines || options->lines || options->mangled)
		return true;
	if (frame->has_symbol)
		return false;
	return options->nr_sysroots || options->vmlinux || options->kallsyms ||
	       options->guest_kallsyms.nr;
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
	if (frame.object->key.type == OBJECT_SCRIPT) {
		address.frame = script_frame_again(resolver, &frame);
		address.renamed = true;
	} else if (wants_new_name(resolver->options, &frame)) {
		address.frame = resolve(resolver, frame.object, frame.offset, frame.is_return,
					kind);
		/* Without the file, not even the start of a stripped function is known. */
		address.renamed = address.frame->has_symbol ||
				  (!frame.has_symbol && frame.object->image);
	}
	if (!address.renamed)
		address.frame = resolver_frame(resolver, &frame);
	if (flags & META_RUNTIME)
		address.frame = resolver_runtime_frame(resolver, address.frame);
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
	struct cpu_counts counts, *last;
	struct stretch *change;

	get_counts(fields, &counts);
	if (fields->bad || cpu >= MAX_CPUS)
		return;
	last = totals_cpu(&capture->totals, cpu);
	capture->changes = xgrow(capture->changes, &capture->changes_room, capture->nr_changes + 1,
				 sizeof(*change));
	change = &capture->changes[capture->nr_changes++];
	*change = (struct stretch){ .cpu = cpu, .counts = counts };
	add_counts(&change->counts, last, -1);
	*last = counts;
}

static void take_weight(struct capture *capture, struct fields *fields)
{
	u64 weight = field_dec(fields, "weight"), period = field_dec(fields, "period");

	capture->copies_left = 0;
	if (fields->bad || weight > MAX_WEIGHT || !period || period > UINT32_MAX) {
		capture->damaged = true;
		return;
	}
	capture->weight = weight;
	capture->period = period;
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

/* Stack 0 is the empty one. NULL if there is no such stack. */
static const struct step *find_stack(struct capture *capture, u64 id)
{
	static const struct step empty;

	return id ? map_get(&capture->stacks, id, 0) : &empty;
}

static void take_stack(struct capture *capture, struct fields *fields)
{
	const struct step *caller = find_stack(capture, field_dec(fields, "caller"));
	u64 id = field_dec(fields, "id"), address = field_hex(fields, "address");
	struct step step;

	if (fields->bad || !caller || !id)
		return;
	step = *caller;
	if (take_step(capture, &step, address))
		map_set(&capture->stacks, id, 0, arena_copy(&capture->arena, &step, sizeof(step)));
}

static void take_wait(struct capture *capture, const SysprofCaptureMetadata *meta)
{
	struct sample wait = { .time = meta->frame.time, .cpu = meta->frame.cpu };
	struct fields *fields = &capture->fields;
	bool parsed = fields_parse(fields, meta->metadata);
	const struct step *step = parsed ? find_stack(capture, field_dec(fields, "stack")) : NULL;

	if (step) {
		get_wait(fields, &wait);
		wait.thread = map_get(&capture->threads, field_dec(fields, "tid"), 0);
		wait.stack = step->stack;
	}
	if (fields->bad || !wait.thread || wait.cpu >= MAX_CPUS)
		capture->sink->totals->torn++;
	else
		sink_sample(capture->sink, &wait);
}

static void take_totals(struct capture *capture, struct fields *fields)
{
	struct totals *totals = &capture->totals;
	u64 start = totals->end;

	get_totals(fields, totals, &capture->resolver->strings);
	capture->nr_totals++;
	for (size_t i = 0; i < capture->nr_changes; i++)
		sink_counts(capture->sink, capture->changes[i].cpu, start ?: totals->start,
			    totals->end, &capture->changes[i].counts);
	capture->nr_changes = 0;
}

static void take_begin(struct capture *capture, struct fields *fields)
{
	u64 version = field_dec(fields, "version");

	native_free(capture->native);
	capture->native = NULL;
	if (version > CAPTURE_VERSION)
		capture->sink->stopped = fail("%s has format %" PRIu64
					      ", which needs a later sysprof-trace",
					      capture->name, version);
}

static bool is_metadata(const SysprofCaptureMetadata *meta, const char *id)
{
	return !strncmp(meta->id, id, sizeof(meta->id));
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
		{ META_WEIGHT, take_weight },	{ META_BEGIN, take_begin },
		{ META_STACK, take_stack },
	};

	if (capture->native && is_metadata(meta, "hostname"))
		capture->totals.host = intern(&capture->resolver->strings, meta->metadata);
	if (is_metadata(meta, META_WAIT))
		take_wait(capture, meta);
	capture->ended = is_metadata(meta, META_END);
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (!is_metadata(meta, kinds[i].id))
			continue;
		if (fields_parse(&capture->fields, meta->metadata))
			kinds[i].take(capture, &capture->fields);
		else if (kinds[i].take == take_weight)
			capture->damaged = true;
	}
}

/* In a capture with no weight frames, only the totals give the period, after the samples. */
static u32 find_period(struct capture *capture)
{
	SysprofCaptureReader *reader =
		sysprof_capture_reader_new_from_fd(fcntl(capture->fd, F_DUPFD_CLOEXEC, 0));
	const SysprofCaptureMetadata *meta;
	SysprofCaptureFrame frame;
	u32 period = 0;

	if (!reader)
		return DEFAULT_PERIOD;
	while (!period && capture_peek(reader, &frame)) {
		if (frame.type != SYSPROF_CAPTURE_FRAME_METADATA) {
			if (!sysprof_capture_reader_skip(reader))
				break;
			continue;
		}
		meta = sysprof_capture_reader_read_metadata(reader);
		if (!meta)
			break;
		if (is_metadata(meta, META_TOTALS) &&
		    fields_parse(&capture->fields, meta->metadata))
			period = field_dec(&capture->fields, "period");
	}
	sysprof_capture_reader_unref(reader);
	return period ?: DEFAULT_PERIOD;
}

static void take_sample(struct capture *capture, const SysprofCaptureSample *frame)
{
	const struct thread *thread = map_get(&capture->threads, frame->tid, 0);
	unsigned int nr = frame->n_addrs, done = 0;
	struct step step = {};

	if (!capture->weight)
		return;
	if (capture->copies_left) {
		capture->copies_left--;
		return;
	}
	capture->copies_left = capture->weight - 1;
	capture->period = capture->period ?: find_period(capture);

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
		.weight = capture->weight, .period = capture->period,
	});
}

static bool take_next(struct capture *capture, SysprofCaptureReader *reader,
		      const SysprofCaptureFrame *frame)
{
	int type = frame->type;
	const SysprofCaptureMetadata *meta;
	const SysprofCaptureSample *sample;

	if (type == SYSPROF_CAPTURE_FRAME_METADATA) {
		meta = sysprof_capture_reader_read_metadata(reader);
		if (meta)
			take_metadata(capture, meta);
		return meta && !capture->damaged;
	}
	if (capture->native)
		return native_take(capture->native, reader, type);
	if (type != SYSPROF_CAPTURE_FRAME_SAMPLE)
		return sysprof_capture_reader_skip(reader);
	sample = sysprof_capture_reader_read_sample(reader);
	if (sample)
		take_sample(capture, sample);
	return sample;
}

/* The header says when the file was begun. That dates a recording, but not a converted trace. */
static void date_by_header(struct capture *capture, SysprofCaptureReader *reader)
{
	u64 start = capture->sink->start, begun = sysprof_capture_reader_get_start_time(reader);
	bool recorded = capture->native || capture->nr_totals > 1;
	struct tm date = {};

	if (!recorded || capture->totals.wall_start ||
	    !strptime(strndupa(sysprof_capture_reader_get_time(reader), 32), "%FT%TZ", &date))
		return;
	capture->totals.wall_start = timegm(&date) * NSEC_PER_SEC + (MAX(start, begun) - begun);
}

int read_capture(struct sink *sink, struct input *input)
{
	u64 done = sizeof(SysprofCaptureFileHeader), count = 0;
	struct totals before = *sink->totals;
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
	capture->fd = fd;
	capture->weight = 1;
	capture->native = native_new(sink, fd);

	while (!sink->stopped && capture_peek(reader, &frame) &&
	       take_next(capture, reader, &frame)) {
		done += frame.len;
		if (!(++count % PROGRESS_FRAMES))
			progress("Reading", done, st.st_size);
	}
	if (!sink->stopped &&
	    (capture->native ? !count || done < (u64)st.st_size : !capture->ended))
		warning("%s is cut short or damaged after %" PRIu64 " bytes; reading stops there",
			input->name, done);
	if (!sink->stopped && capture->native && count)
		native_warn(capture->native, input->name);
	/* The samples of a trace that gave no period were written with the default one. */
	if (capture->ended && !capture->totals.period) {
		sink->totals->period = before.period;
		sink->totals->longest_period = before.longest_period;
	}
	date_by_header(capture, reader);
	sink_totals(sink, &capture->totals);

	native_free(capture->native);
	sysprof_capture_reader_unref(reader);
	map_free(&capture->objects);
	map_free(&capture->addresses);
	map_free(&capture->threads);
	map_free(&capture->stacks);
	arena_free(&capture->arena);
	free(capture->totals.cpus);
	free(capture->changes);
	free(capture);
	return 0;
}
