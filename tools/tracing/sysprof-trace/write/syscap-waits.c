// SPDX-License-Identifier: GPL-2.0
/* Keeps a capture's waits small, and makes Sysprof's copies of them. */
#include <fcntl.h>
#include <stdlib.h>

#include "decode/fields.h"
#include "profile/rounding.h"
#include "write/syscap-waits.h"

/* The copies may take this much, or as much as the rest of the capture. */
#define COPIES_SIZE	(32 << 20)
/* Two context marks, and the marker of the wait. */
#define EXTRA_ADDRESSES	3

struct copying {
	const struct syscap_waits	*waits;
	struct rounding			rounding;
	copy_fn				copy;
	void				*data;
};

bool syscap_waits_need_stack(struct syscap_waits *waits, const struct stack *stack)
{
	waits->stacks = xgrow(waits->stacks, &waits->nr_stacks, stack->id + 1,
			      sizeof(*waits->stacks));
	if (waits->stacks[stack->id])
		return false;
	waits->stacks[stack->id] = stack;
	return true;
}

void syscap_waits_add(struct syscap_waits *waits, FILE *out, const struct sample *sample)
{
	size_t addresses = EXTRA_ADDRESSES + (sample->stack ? sample->stack->depth : 0);

	fprintf(out, " tid=%u stack=%u", sample->thread->tid, syscap_stack_number(sample->stack));
	put_wait(out, sample);
	waits->frame_usec += (double)sample_usec(sample) *
			     (sizeof(SysprofCaptureSample) + addresses * sizeof(u64));
	waits->shortest = MIN(waits->shortest ?: sample->period, sample->period);
}

u64 syscap_waits_scale(const struct syscap_waits *waits, u32 *period, u64 size)
{
	*period = *period ?: waits->shortest;
	return 1 + waits->frame_usec / *period / MAX(size, COPIES_SIZE);
}

/* Sysprof shows processes, not threads, so rounding carries over among a process's threads. */
static bool copy_wait(struct copying *copying, const SysprofCaptureMetadata *meta)
{
	struct sample wait = { .time = meta->frame.time, .cpu = meta->frame.cpu };
	int pid = meta->frame.pid, tid;
	struct fields fields;
	u64 stack, nr, step;

	fields_parse(&fields, meta->metadata);
	get_wait(&fields, &wait);
	tid = field_dec(&fields, "tid");
	stack = field_dec(&fields, "stack");
	if (fields.bad || stack > copying->waits->nr_stacks)
		return false;
	wait.stack = stack ? copying->waits->stacks[stack - 1] : NULL;

	nr = rounding_take(&copying->rounding, stack * NR_STATES + wait.state, pid,
			   sample_usec(&wait));
	step = (wait.time - sample_start(&wait)) / MAX(nr, 1);
	while (nr--) {
		wait.time = meta->frame.time - nr * step;
		if (!copying->copy(&wait, pid, tid, copying->data))
			return false;
	}
	return true;
}

bool syscap_waits_copy(const struct syscap_waits *waits, int fd, u32 period, u64 scale,
		       copy_fn copy, void *data)
{
	SysprofCaptureReader *reader =
		sysprof_capture_reader_new_from_fd(fcntl(fd, F_DUPFD_CLOEXEC, 0));
	struct copying copying = {
		.waits = waits, .rounding = { .unit = scale * period, .coarse = scale > 1 },
		.copy = copy, .data = data,
	};
	const SysprofCaptureMetadata *meta;
	SysprofCaptureFrameType type;
	bool ok = reader;

	while (ok && sysprof_capture_reader_peek_type(reader, &type)) {
		/* The copies are being added to the same file, whose end may be a part of one. */
		if (type != SYSPROF_CAPTURE_FRAME_METADATA) {
			if (!sysprof_capture_reader_skip(reader))
				break;
			continue;
		}
		meta = sysprof_capture_reader_read_metadata(reader);
		ok = meta && (strcmp(meta->id, META_WAIT) || copy_wait(&copying, meta));
	}
	if (reader)
		sysprof_capture_reader_unref(reader);
	rounding_free(&copying.rounding);
	return ok;
}

void syscap_waits_free(struct syscap_waits *waits)
{
	free(waits->stacks);
}
