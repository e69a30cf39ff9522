/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A source turns files, or a live recording, into named samples.
 *
 * Here as everywhere in the tool, a function that fails has already said why
 * on standard error, and returns -1 or NULL.
 */
#ifndef SYSPROF_TRACE_SOURCE_H
#define SYSPROF_TRACE_SOURCE_H

#include "model/sink.h"

struct source;

/* @options must outlive the source. */
struct source *source_new(const struct name_options *options);
void source_free(struct source *source);

/**
 * source_read - deliver all the samples of a file
 * @source: may read any number of files; its totals add up
 * @path: a capture, a trace.dat, a tar of raw pages or text, compressed or not;
 *	"-" is standard input
 * @fn: called for each sample
 * @data: passed to @fn
 *
 * Shows progress on a terminal, and warns of damage and of files that could
 * not be used for names. After catch_interrupts(), a signal ends the input
 * as its end would.
 *
 * Return: 0, or -1 if the file is unusable or @fn stopped the reading.
 */
int source_read(struct source *source, const char *path, sample_fn fn, void *data);

/* Sets up @sink for samples that do not come through source_read(). */
void sink_begin(struct sink *sink, struct source *source, sample_fn fn, void *data);

/* Valid until the source next reads. */
const struct totals *source_totals(struct source *source);

#endif /* SYSPROF_TRACE_SOURCE_H */
