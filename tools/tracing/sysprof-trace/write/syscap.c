// SPDX-License-Identifier: GPL-2.0
/* Writes a Sysprof capture; see model/capture-format.h. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "decode/fields.h"
#include "model/capture-format.h"
#include "resolve/object.h"
#include "write/syscap-file.h"
#include "write/syscap-periods.h"
#include "write/syscap-symbols.h"
#include "write/syscap-waits.h"
#include "write/syscap.h"

#define BUFFER_SIZE	(256 * 1024)
#define JITMAP_SIZE	16384
/* Escaped, a frame's strings must fit in the 64 KiB of one metadata frame. */
#define MAX_NAME	4000
/* Beside its frames, a stack has context marks, a wait's marker, and markers outside them all. */
#define MAX_MARKERS	3
#define MAX_ADDRESSES	(MAX_STACK_DEPTH + 9 + MAX_MARKERS)
/* Sysprof tells processes apart by PID, and 0 is softirq work. No process has this one. */
#define OVERHEAD_PID	(1 << 22)

struct process {
	const struct thread	*thread;
	struct process		*next;
	bool			unwritten;
};

struct syscap {
	SysprofCaptureWriter	*writer;
	struct syscap_file	file;
	bool			failed;
	u64			time;
	FILE			*meta;		/* the metadata frame that is being written */
	char			*meta_text;
	size_t			meta_len;
	u64			jitmap[JITMAP_SIZE / sizeof(u64)];
	size_t			jitmap_used;
	struct syscap_symbols	symbols;
	struct syscap_periods	periods;
	struct syscap_waits	waits;
	u32			weight;		/* as the latest weight frame gives them */
	u32			period;

	u64			*frames;	/* addresses, by ID */
	size_t			nr_frames;
	bool			*objects;
	size_t			nr_objects;
	struct map		threads;	/* the latest, by thread ID */
	struct map		processes;	/* by PID */
	struct process		*unwritten;
	struct map		guests;		/* markers, by thread */
	u64			truncated[NR_STOPS][NR_STOPS];
	u64			wait_markers[NR_STATES];
	struct arena		arena;
	const struct thread	*thread;

	/* The latest stack, and for each of its depths, where that frame's address is. */
	u64			addresses[MAX_ADDRESSES];
	const struct stack	*stacks[MAX_STACK_DEPTH + 1];
	u16			places[MAX_STACK_DEPTH + 1];
	u32			depth;
};

static int check(struct syscap *syscap, bool ok)
{
	if (!ok && !syscap->failed)
		fail("cannot write %s: %s", syscap->file.name, strerror(errno));
	syscap->failed |= !ok;
	return syscap->failed ? -1 : 0;
}

static FILE *meta_begin(struct syscap *syscap)
{
	rewind(syscap->meta);
	return syscap->meta;
}

static void meta_end_on(struct syscap *syscap, const char *id, int cpu, int pid)
{
	check(syscap, !fflush(syscap->meta) &&
		      sysprof_capture_writer_add_metadata(syscap->writer, syscap->time, cpu, pid,
							  id, syscap->meta_text, syscap->meta_len));
}

static void meta_end(struct syscap *syscap, const char *id)
{
	meta_end_on(syscap, id, -1, -1);
}

static void put_name(FILE *out, const char *field, const char *text)
{
	put_string(out, field, strndupa(text, MAX_NAME));
}

/* As the writer does with its own, this goes straight to the file, between two of its frames. */
static void flush_jitmap(struct syscap *syscap)
{
	SysprofCaptureJitmap *jitmap = (void *)syscap->jitmap;
	size_t len = roundup(sizeof(*jitmap) + syscap->jitmap_used, SYSPROF_CAPTURE_ALIGN);

	if (!jitmap->n_jitmaps)
		return;
	jitmap->frame = (SysprofCaptureFrame) {
		.len = len, .cpu = -1, .pid = -1, .time = syscap->time,
		.type = SYSPROF_CAPTURE_FRAME_JITMAP,
	};
	check(syscap, !write_all(syscap->file.fd, jitmap, len));
	memset(jitmap, 0, len);
	syscap->jitmap_used = 0;
}

/* The writer's own jitmap gives one name one address, but a function has many frames. */
static u64 new_address(struct syscap *syscap, const char *raw)
{
	SysprofCaptureJitmap *jitmap = (void *)syscap->jitmap;
	char *name = printable(strndupa(raw, MAX_NAME / 4));
	u64 address = syscap_symbols_add(&syscap->symbols, name);
	size_t size = strlen(name) + 1;

	if (sizeof(*jitmap) + syscap->jitmap_used + sizeof(address) + size > sizeof(syscap->jitmap))
		flush_jitmap(syscap);
	memcpy(mempcpy(jitmap->data + syscap->jitmap_used, &address, sizeof(address)), name, size);
	syscap->jitmap_used += sizeof(address) + size;
	jitmap->n_jitmaps++;
	free(name);
	return address;
}

static void add_object(struct syscap *syscap, const struct object *object)
{
	const struct object_key *key = &object->key;
	const struct machine *machine = key->machine;
	FILE *out;

	syscap->objects = xgrow(syscap->objects, &syscap->nr_objects, object->id + 1, sizeof(bool));
	if (syscap->objects[object->id])
		return;
	syscap->objects[object->id] = true;
	out = meta_begin(syscap);
	fprintf(out, " id=%u type=%u start=%" PRIx64 " size=%" PRIx64 " pid=%u narrow=%u",
		object->id, key->type, key->start, key->size, key->pid, key->narrow);
	if (key->inode)
		fprintf(out, " dev=%" PRIx64 " inode=%" PRIx64, key->dev, key->inode);
	if (object->has_uid)
		fprintf(out, " uid=%u", object->uid);
	put_name(out, "path", key->path);
	put_name(out, "root", key->root);
	put_name(out, "build_id", key->build_id);
	fprintf(out, " stext=%" PRIx64 " etext=%" PRIx64 " word=%u big_endian=%u", machine->stext,
		machine->etext, machine->word, machine->big_endian);
	put_name(out, "machine", machine->arch);
	put_name(out, "release", machine->release);
	put_name(out, "kernel_id", machine->build_id);
	meta_end(syscap, META_OBJECT);
}

static u64 add_frame(struct syscap *syscap, const struct frame *frame)
{
	u64 address = new_address(syscap, frame->name);
	FILE *out;

	add_object(syscap, frame->object);
	out = meta_begin(syscap);
	fprintf(out, " address=%" PRIx64 " object=%u offset=%" PRIx64 " kind=%u flags=%u", address,
		frame->object->id, frame->offset, frame->kind,
		(frame->is_return ? META_RETURN : 0) | (frame->has_symbol ? META_SYMBOL : 0) |
		(frame->inlined ? META_INLINED : 0) | (frame->unverified ? META_UNVERIFIED : 0) |
		(frame->is_runtime ? META_RUNTIME : 0));
	put_name(out, "name", frame->name);
	if (frame->source) {
		put_name(out, "source", frame->source);
		fprintf(out, " line=%u", frame->line);
	}
	meta_end(syscap, META_FRAME);

	syscap->frames = xgrow(syscap->frames, &syscap->nr_frames, frame->id + 1, sizeof(address));
	syscap->frames[frame->id] = address;
	return address;
}

static u64 frame_address(struct syscap *syscap, const struct frame *frame)
{
	if (frame->id < syscap->nr_frames && syscap->frames[frame->id])
		return syscap->frames[frame->id];
	return add_frame(syscap, frame);
}

/* A frame for Sysprof to show, which is no code. It may carry why the walks ended. */
static u64 add_marker(struct syscap *syscap, char *name, u8 kernel_stop, u8 user_stop)
{
	u64 address = new_address(syscap, name);

	fprintf(meta_begin(syscap), " address=%" PRIx64 " kernel=%s user=%s", address,
		stop_name(kernel_stop), stop_name(user_stop));
	meta_end(syscap, META_MARKER);
	free(name);
	return address;
}

static u64 truncated_marker(struct syscap *syscap, const struct sample *sample)
{
	u64 *address = &syscap->truncated[sample->kernel_stop][sample->user_stop];

	if (!*address)
		*address = add_marker(syscap, xasprintf("[truncated: %s]",
							stop_name(sample_truncated(sample))),
				      sample->kernel_stop, sample->user_stop);
	return *address;
}

/* Those of the vCPU and of the VM. */
static const u64 *guest_markers(struct syscap *syscap, const struct thread *thread)
{
	u64 *addresses = map_get(&syscap->guests, (uintptr_t)thread, 0);

	if (!addresses) {
		addresses = arena_alloc(&syscap->arena, 2 * sizeof(*addresses));
		addresses[0] = add_marker(syscap, xasprintf("[vcpu %d]", thread->vcpu), 0, 0);
		addresses[1] = add_marker(syscap, xasprintf("[vm %d%s%s]", thread->vm,
							    *thread->vm_name ? " " : "",
							    thread->vm_name), 0, 0);
		map_set(&syscap->guests, (uintptr_t)thread, 0, addresses);
	}
	return addresses;
}

static int shown_pid(const struct thread *thread)
{
	return thread->context == CONTEXT_OVERHEAD ? OVERHEAD_PID : thread->pid;
}

static void add_thread(struct syscap *syscap, const struct thread *thread)
{
	struct process *process = map_get(&syscap->processes, shown_pid(thread), 0);
	FILE *out;

	syscap->thread = thread;
	if (map_get(&syscap->threads, thread->tid, 0) == thread)
		return;
	map_set(&syscap->threads, thread->tid, 0, (void *)thread);
	out = meta_begin(syscap);
	fprintf(out, " tid=%u pid=%u ns_pid=%u context=%u vm=%u vcpu=%u", thread->tid, thread->pid,
		thread->ns_pid, thread->context, thread->vm, thread->vcpu);
	put_name(out, "comm", thread->comm);
	put_name(out, "cgroup", thread->cgroup);
	put_name(out, "vm_name", thread->vm_name);
	meta_end(syscap, META_THREAD);

	if (!process) {
		process = arena_alloc(&syscap->arena, sizeof(*process));
		map_set(&syscap->processes, shown_pid(thread), 0, process);
	}
	if (process->thread && thread->tid != thread->pid)
		return;
	if (!process->unwritten) {
		process->next = syscap->unwritten;
		syscap->unwritten = process;
	}
	process->unwritten = true;
	process->thread = thread;
}

/* Sysprof goes by the first name that it reads, so one from before an exec is held back. */
static void add_processes(struct syscap *syscap)
{
	for (struct process *process = syscap->unwritten; process; process = process->next) {
		char *name = printable(process->thread->comm);

		name[strnlen(name, MAX_NAME)] = '\0';
		check(syscap, sysprof_capture_writer_add_process(syscap->writer, syscap->time, -1,
								 shown_pid(process->thread), name));
		process->unwritten = false;
		free(name);
	}
	syscap->unwritten = NULL;
}

/*
 * Lays a stack out so that it ends at a fixed place, and leaves in place the
 * callers that it shares with the one before. Returns where it begins.
 */
static unsigned int lay_out(struct syscap *syscap, const struct stack *stack)
{
	static const u64 marks[NR_FRAME_KINDS] = {
		[FRAME_USER] = MARK_USER,		[FRAME_KERNEL] = MARK_KERNEL,
		[FRAME_GUEST_USER] = MARK_GUEST_USER,	[FRAME_GUEST_KERNEL] = MARK_GUEST_KERNEL,
	};
	u32 depth = stack ? stack->depth : 0, same = depth;
	unsigned int at;

	for (; same && (same > syscap->depth || syscap->stacks[same] != stack); same--) {
		syscap->stacks[same] = stack;
		stack = stack->caller;
	}
	syscap->depth = depth;
	at = syscap->places[same];
	for (u32 i = same + 1; i <= depth; i++) {
		const struct frame *frame = syscap->stacks[i]->frame;

		/* A capture from elsewhere may change context more often than there is room for. */
		if (i > 1 && syscap->stacks[i - 1]->frame->kind != frame->kind &&
		    at > MAX_STACK_DEPTH - i + 3)
			syscap->addresses[--at] = marks[syscap->stacks[i - 1]->frame->kind];
		syscap->addresses[--at] = frame_address(syscap, frame);
		syscap->places[i] = at;
	}
	syscap->addresses[--at] = depth ? marks[syscap->stacks[depth]->frame->kind] : MARK_USER;
	return at;
}

static void set_weight(struct syscap *syscap, u32 weight, u32 period)
{
	if (weight == syscap->weight && period == syscap->period)
		return;
	syscap->weight = weight;
	syscap->period = period;
	fprintf(meta_begin(syscap), " weight=%u period=%u", weight, period);
	meta_end(syscap, META_WEIGHT);
}

/* Lays out all of a sample's addresses, but for a guest's markers. Sets *@end after the last. */
static unsigned int lay_out_sample(struct syscap *syscap, const struct sample *sample,
				   unsigned int *end)
{
	unsigned int at = lay_out(syscap, sample->stack);

	*end = syscap->places[0];
	if (sample_truncated(sample))
		syscap->addresses[(*end)++] = truncated_marker(syscap, sample);
	if (sample_waits(sample)) {
		syscap->addresses[at - 1] = syscap->addresses[at];
		syscap->addresses[at--] = syscap->wait_markers[sample->state];
	}
	return at;
}

static void add_stack(struct syscap *syscap, const struct stack *stack)
{
	u64 address;

	if (!stack || !syscap_waits_need_stack(&syscap->waits, stack))
		return;
	add_stack(syscap, stack->caller);
	address = frame_address(syscap, stack->frame);
	fprintf(meta_begin(syscap), " id=%u caller=%u address=%" PRIx64, syscap_stack_number(stack),
		syscap_stack_number(stack->caller), address);
	meta_end(syscap, META_STACK);
}

static void add_wait(struct syscap *syscap, const struct sample *sample)
{
	add_stack(syscap, sample->stack);
	/* Its copies will need this, and can add no metadata while they read it. */
	if (sample_truncated(sample))
		truncated_marker(syscap, sample);
	syscap_waits_add(&syscap->waits, meta_begin(syscap), sample);
	meta_end_on(syscap, META_WAIT, sample->cpu, sample->thread->pid);
}

static void add_tick(struct syscap *syscap, const struct sample *sample)
{
	const struct thread *thread = sample->thread;
	unsigned int end, at = lay_out_sample(syscap, sample, &end);
	int pid = shown_pid(thread);

	if (thread->context == CONTEXT_GUEST) {
		memcpy(syscap->addresses + end, guest_markers(syscap, thread), 2 * sizeof(u64));
		end += 2;
	}
	syscap_symbols_use(&syscap->symbols, pid, syscap->addresses + at, end - at);
	syscap_periods_add(&syscap->periods, sample->period, sample->weight);
	set_weight(syscap, sample->weight, sample->period);
	for (u32 i = 0; i < sample->weight && !syscap->failed; i++)
		check(syscap, sysprof_capture_writer_add_sample(syscap->writer, sample->time,
								sample->cpu, pid, thread->tid,
								syscap->addresses + at, end - at));
}

int syscap_add(const struct sample *sample, void *data)
{
	struct syscap *syscap = data;

	syscap->time = sample->time;
	if (sample->thread != syscap->thread)
		add_thread(syscap, sample->thread);
	if (sample_waits(sample))
		add_wait(syscap, sample);
	else
		add_tick(syscap, sample);
	return syscap->failed ? -1 : 0;
}

/* The writer puts its own clock in the header, which for a saved trace is wrong. */
static bool set_time_range(struct syscap *syscap, const struct totals *totals)
{
	const int64_t range[] = { totals->start, MAX(totals->end, totals->start + 1) };

	return pwrite(syscap->file.fd, range, sizeof(range),
		      offsetof(SysprofCaptureFileHeader, time)) == sizeof(range);
}

static int write_pending(struct syscap *syscap, const struct totals *totals)
{
	flush_jitmap(syscap);
	add_processes(syscap);
	for (u32 cpu = 0; cpu < totals->nr_cpus; cpu++) {
		const struct cpu_counts *counts = &totals->cpus[cpu];

		fprintf(meta_begin(syscap),
			" cpu=%u samples=%" PRIu64 " softirq=%" PRIu64 " idle=%" PRIu64
			" filtered=%" PRIu64 " missed=%" PRIu64 " throttled=%" PRIu64
			" lost=%" PRIu64, cpu, counts->samples, counts->softirq, counts->idle,
			counts->filtered, counts->missed, counts->throttled, counts->lost);
		meta_end(syscap, META_CPU);
	}
	put_totals(meta_begin(syscap), totals);
	meta_end(syscap, META_TOTALS);
	return check(syscap, !syscap->failed && sysprof_capture_writer_flush(syscap->writer) &&
			     set_time_range(syscap, totals));
}

int syscap_flush(struct syscap *syscap, const struct totals *totals)
{
	return syscap_file_install(&syscap->file) ?: write_pending(syscap, totals);
}

void syscap_discard(struct syscap *syscap)
{
	if (syscap->writer)
		sysprof_capture_writer_unref(syscap->writer);
	syscap_file_close(&syscap->file);
	syscap_symbols_free(&syscap->symbols);
	syscap_periods_free(&syscap->periods);
	syscap_waits_free(&syscap->waits);
	free(syscap->frames);
	free(syscap->objects);
	map_free(&syscap->threads);
	map_free(&syscap->processes);
	map_free(&syscap->guests);
	arena_free(&syscap->arena);
	if (syscap->meta)
		fclose(syscap->meta);
	free(syscap->meta_text);
	free(syscap);
}

struct syscap *syscap_create(const char *path)
{
	struct syscap *syscap = xcalloc(1, sizeof(*syscap));

	syscap->meta = open_memstream(&syscap->meta_text, &syscap->meta_len);
	syscap->places[0] = MAX_ADDRESSES - MAX_MARKERS;
	/* A limit on the file's size is to be met as a full disk is. */
	signal(SIGXFSZ, SIG_IGN);
	if (!syscap_file_open(&syscap->file, path)) {
		int fd = fcntl(syscap->file.fd, F_DUPFD_CLOEXEC, 0);

		syscap->writer = sysprof_capture_writer_new_from_fd(fd, BUFFER_SIZE);
	}
	if (syscap->file.fd >= 0 && !check(syscap, syscap->writer && syscap->meta)) {
		fprintf(meta_begin(syscap), " version=%d", CAPTURE_VERSION);
		meta_end(syscap, META_BEGIN);
		return syscap;
	}
	syscap_discard(syscap);
	return NULL;
}

static bool add_copy(const struct sample *sample, int pid, int tid, void *data)
{
	struct syscap *syscap = data;
	unsigned int end, at = lay_out_sample(syscap, sample, &end);

	syscap_symbols_use(&syscap->symbols, pid, syscap->addresses + at, end - at);
	return sysprof_capture_writer_add_sample(syscap->writer, sample->time, sample->cpu, pid,
						 tid, syscap->addresses + at, end - at);
}

/* If only some of the waits' periods get a copy, the names of their markers say so. */
static void copy_waits(struct syscap *syscap)
{
	u32 period = syscap->periods.shortest;
	u64 scale = syscap_waits_scale(&syscap->waits, &period,
				       lseek(syscap->file.fd, 0, SEEK_CUR));

	for (enum state state = STATE_BLOCKED; state < NR_STATES; state++) {
		char *name = scale == 1 ? xasprintf("[%s]", state_name(state)) :
			     xasprintf("[%s, 1 sample in %" PRIu64 "]", state_name(state), scale);

		syscap->wait_markers[state] = add_marker(syscap, name, 0, 0);
	}
	flush_jitmap(syscap);
	set_weight(syscap, 0, period);
	check(syscap, sysprof_capture_writer_flush(syscap->writer) &&
		      syscap_waits_copy(&syscap->waits, syscap->file.fd, period, scale, add_copy,
					syscap));
}

void syscap_replace(struct syscap *syscap)
{
	syscap->file.overwrites = true;
}

/* What only Sysprof needs, and what can be known only after the last sample. */
static void write_ending(struct syscap *syscap)
{
	if (syscap_periods_differ(&syscap->periods)) {
		set_weight(syscap, 0, syscap->period);
		check(syscap, syscap_periods_level(syscap->writer, syscap->file.fd,
						   &syscap->periods));
	}
	if (syscap_has_waits(&syscap->waits))
		copy_waits(syscap);
	if (check(syscap, syscap_symbols_write(&syscap->symbols, syscap->writer, syscap->time)))
		return;
	meta_begin(syscap);
	meta_end(syscap, META_END);
	check(syscap, sysprof_capture_writer_flush(syscap->writer));
}

int syscap_finish(struct syscap *syscap, const struct totals *totals)
{
	int err;

	if (!write_pending(syscap, totals))
		write_ending(syscap);
	sysprof_capture_writer_unref(syscap->writer);
	syscap->writer = NULL;
	/* Even one that the disk had no room for is kept, since it can be read. */
	err = syscap->failed && syscap->file.overwrites ? -1 : syscap_file_install(&syscap->file);
	err |= check(syscap, set_time_range(syscap, totals) && !syscap_file_send(&syscap->file));
	syscap_discard(syscap);
	return err;
}
