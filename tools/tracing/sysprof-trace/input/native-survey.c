// SPDX-License-Identifier: GPL-2.0
/* A first pass over a capture that Sysprof recorded. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "decode/fields.h"
#include "input/native-survey.h"
#include "model/capture-format.h"

#define KALLSYMS	"/proc/kallsyms"
#define MAX_KALLSYMS	(64 << 20)
#define LOST_PREFIX	"Lost "

/*
 * Sysprof does not store its period. It takes a sample every 1.2 million
 * cycles, or every millisecond on a machine with no cycle counter. So the
 * period is measured, from the gaps between each CPU's samples.
 */
#define CLOCK_PERIOD	1000
#define SHORTEST_GAP	100
#define LONGEST_GAP	(CLOCK_PERIOD * 9 / 10)

struct surveyor {
	struct survey	*survey;
	int		kallsyms;	/* a temporary file with its chunks, or -1 */
	bool		has_kallsyms;	/* the last chunk has been seen */
	bool		failed;
	u64		latest[MAX_CPUS];
	u64		gaps[LONGEST_GAP];	/* how many there were of each length, in us */
	u64		nr_gaps;		/* longer ones included */
};

static void note_sample(struct surveyor *surveyor, const SysprofCaptureFrame *frame)
{
	u64 *latest = &surveyor->latest[MIN(MAX(frame->cpu, 0), MAX_CPUS - 1)];
	u64 gap = (frame->time - *latest) / NSEC_PER_USEC;

	*latest = frame->time;
	if (gap >= SHORTEST_GAP)
		surveyor->nr_gaps++;
	if (gap >= SHORTEST_GAP && gap < LONGEST_GAP)
		surveyor->gaps[gap]++;
}

/* The lower quartile, since a CPU that idles between two samples makes their gap longer. */
static u32 measure_period(const struct surveyor *surveyor)
{
	u64 seen = 0;

	for (u32 gap = SHORTEST_GAP; gap < LONGEST_GAP; gap++) {
		seen += surveyor->gaps[gap];
		if (seen > surveyor->nr_gaps / 4)
			return gap;
	}
	return CLOCK_PERIOD;
}

static bool take_log(struct surveyor *surveyor, const SysprofCaptureLog *log)
{
	const char *at;
	u64 lost;

	if (!log || !starts_with(log->message, LOST_PREFIX))
		return log;
	at = log->message + strlen(LOST_PREFIX);
	if (take_dec(&at, &lost) && !strcmp(at, " samples"))
		surveyor->survey->lost += lost;
	return true;
}

static bool take_chunk(struct surveyor *surveyor, const SysprofCaptureFileChunk *chunk)
{
	if (!chunk || surveyor->has_kallsyms ||
	    (strcmp(chunk->path, KALLSYMS) && strcmp(chunk->path, KALLSYMS ".gz")))
		return chunk;
	if (surveyor->kallsyms < 0)
		surveyor->kallsyms = open_temporary();
	if (surveyor->kallsyms < 0)
		surveyor->failed = true;
	else if (write_all(surveyor->kallsyms, chunk->data, chunk->len))
		surveyor->failed = fail("cannot write a temporary file: %s", strerror(errno));
	surveyor->has_kallsyms = chunk->is_last;
	return !surveyor->failed;
}

static bool take_frame(struct surveyor *surveyor, SysprofCaptureReader *reader,
		       const SysprofCaptureFrame *frame)
{
	if (frame->type == SYSPROF_CAPTURE_FRAME_FILE_CHUNK)
		return take_chunk(surveyor, sysprof_capture_reader_read_file(reader));
	if (frame->type == SYSPROF_CAPTURE_FRAME_LOG)
		return take_log(surveyor, sysprof_capture_reader_read_log(reader));
	if (frame->type == SYSPROF_CAPTURE_FRAME_SAMPLE)
		note_sample(surveyor, frame);
	return sysprof_capture_reader_skip(reader);
}

/* A part of the table would give wrong names, so it is used only if it is all there. */
static void read_kallsyms(struct survey *survey, int fd)
{
	char *text = xmalloc(MAX_KALLSYMS + 1);
	FILE *file = NULL;
	gzFile packed;
	int len;

	lseek(fd, 0, SEEK_SET);
	packed = gzdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "r");
	len = gzread(packed, text, MAX_KALLSYMS + 1);
	if (gzclose(packed) != Z_OK || len < 0)
		warning("the capture's kallsyms is damaged, and is not used");
	else if (len > MAX_KALLSYMS)
		warning("the capture's kallsyms is over the limit of %d MiB, and is not used",
			MAX_KALLSYMS >> 20);
	else
		file = fmemopen(text, len, "r");
	if (file) {
		survey->stext = symtab_read_kallsyms(&survey->kallsyms, file);
		fclose(file);
	}
	free(text);
}

int survey_capture(struct survey *survey, int fd)
{
	SysprofCaptureReader *reader =
		sysprof_capture_reader_new_from_fd(fcntl(fd, F_DUPFD_CLOEXEC, 0));
	struct surveyor *surveyor;
	SysprofCaptureFrame frame;
	int err;

	if (!reader)
		return fail("cannot read the capture again: %s", strerror(errno));
	surveyor = xcalloc(1, sizeof(*surveyor));
	surveyor->survey = survey;
	surveyor->kallsyms = -1;
	while (capture_peek(reader, &frame) && take_frame(surveyor, reader, &frame))
		;
	survey->period = measure_period(surveyor);
	if (surveyor->has_kallsyms && !surveyor->failed)
		read_kallsyms(survey, surveyor->kallsyms);

	err = -surveyor->failed;
	if (surveyor->kallsyms >= 0)
		close(surveyor->kallsyms);
	free(surveyor);
	sysprof_capture_reader_unref(reader);
	return err;
}
