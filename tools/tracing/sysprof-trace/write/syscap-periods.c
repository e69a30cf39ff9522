// SPDX-License-Identifier: GPL-2.0
/* Reads a capture's samples back, to repeat those with a longer period. */
#include <fcntl.h>
#include <stdlib.h>

#include "profile/rounding.h"
#include "write/syscap-periods.h"

struct period_run {
	u64	nr;
	u32	period;
};

/* @rounding is by thread and stack, in the shortest period. */
struct levelling {
	SysprofCaptureReader	*reader;
	SysprofCaptureWriter	*writer;
	struct rounding		rounding;
};

void syscap_periods_add(struct syscap_periods *periods, u32 period, u64 nr)
{
	if (!periods->nr_runs || periods->runs[periods->nr_runs - 1].period != period) {
		periods->runs = xgrow(periods->runs, &periods->room, periods->nr_runs + 1,
				      sizeof(*periods->runs));
		periods->runs[periods->nr_runs++].period = period;
		periods->shortest = MIN(periods->shortest ?: period, period);
	}
	periods->runs[periods->nr_runs - 1].nr += nr;
}

static const SysprofCaptureSample *next_sample(SysprofCaptureReader *reader)
{
	SysprofCaptureFrameType type;

	while (sysprof_capture_reader_peek_type(reader, &type)) {
		if (type == SYSPROF_CAPTURE_FRAME_SAMPLE)
			return sysprof_capture_reader_read_sample(reader);
		if (!sysprof_capture_reader_skip(reader))
			break;
	}
	return NULL;
}

static bool repeat_next(struct levelling *levelling, u32 period)
{
	const SysprofCaptureSample *sample = next_sample(levelling->reader);
	struct rounding *rounding = &levelling->rounding;
	u64 hash = 0;

	if (!sample || period == rounding->unit)
		return sample;
	for (unsigned int i = 0; i < sample->n_addrs; i++)
		hash = hash_words(hash, sample->addrs[i]);
	for (u64 nr = rounding_take(rounding, hash, sample->tid, period - rounding->unit); nr--;) {
		if (!sysprof_capture_writer_add_sample(levelling->writer, sample->frame.time,
						       sample->frame.cpu, sample->frame.pid,
						       sample->tid, sample->addrs, sample->n_addrs))
			return false;
	}
	return true;
}

bool syscap_periods_level(SysprofCaptureWriter *writer, int fd,
			  const struct syscap_periods *periods)
{
	const struct period_run *run, *end = periods->runs + periods->nr_runs;
	struct levelling levelling = { .writer = writer, .rounding.unit = periods->shortest };
	bool ok = true;

	if (!sysprof_capture_writer_flush(writer))
		return false;
	levelling.reader = sysprof_capture_reader_new_from_fd(fcntl(fd, F_DUPFD_CLOEXEC, 0));
	if (!levelling.reader)
		return false;
	for (run = periods->runs; run < end; run++) {
		for (u64 i = 0; i < run->nr && ok; i++)
			ok = repeat_next(&levelling, run->period);
	}
	sysprof_capture_reader_unref(levelling.reader);
	rounding_free(&levelling.rounding);
	return ok;
}

void syscap_periods_free(struct syscap_periods *periods)
{
	free(periods->runs);
}
