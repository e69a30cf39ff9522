/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How names and counts go into a Sysprof capture.
 *
 * Each distinct frame has an address of the capture's jitmap, which gives
 * Sysprof its name. What Sysprof has no place for goes in metadata frames, each
 * before its first use, as name=value pairs that a reader may skip.
 * Documentation/trace/sysprof-format.rst lists them.
 *
 * Sysprof has no weights, so a sample is written once for each of its periods.
 * That would be too many for waits. Each of those is one metadata frame, and
 * Sysprof gets a bounded number of copies at the end.
 */
#ifndef SYSPROF_TRACE_CAPTURE_FORMAT_H
#define SYSPROF_TRACE_CAPTURE_FORMAT_H

#include <sysprof-capture.h>

#define CAPTURE_VERSION		1

#define META_BEGIN		"sysprof-trace.begin"
#define META_OBJECT		"sysprof-trace.object"
#define META_FRAME		"sysprof-trace.frame"
#define META_MARKER		"sysprof-trace.marker"
#define META_THREAD		"sysprof-trace.thread"
#define META_WEIGHT		"sysprof-trace.weight"
#define META_STACK		"sysprof-trace.stack"
#define META_WAIT		"sysprof-trace.wait"
#define META_CPU		"sysprof-trace.cpu"
#define META_TOTALS		"sysprof-trace.totals"
#define META_END		"sysprof-trace.end"

/* The flags of a frame. */
#define META_RETURN		1
#define META_SYMBOL		2
#define META_INLINED		4
#define META_UNVERIFIED		8
#define META_RUNTIME		16

/* Values in a stack that say whose the following frames are, as in perf. */
#define MARK_KERNEL		((uint64_t)-128)
#define MARK_USER		((uint64_t)-512)
#define MARK_GUEST_KERNEL	((uint64_t)-2176)
#define MARK_GUEST_USER		((uint64_t)-2560)
#define MARK_LOWEST		((uint64_t)-4095)

/* Looks at the next frame, which may be of any type. False at the end, or at damage. */
static inline bool capture_peek(SysprofCaptureReader *reader, SysprofCaptureFrame *frame)
{
	/* The library fails at a type that is newer than itself, but does fill in the frame. */
	*frame = (SysprofCaptureFrame){};
	sysprof_capture_reader_peek_frame(reader, frame);
	/* After a frame of odd length, it would abort. */
	return frame->type && !(frame->len % SYSPROF_CAPTURE_ALIGN);
}

#endif /* SYSPROF_TRACE_CAPTURE_FORMAT_H */
