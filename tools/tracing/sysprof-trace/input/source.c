// SPDX-License-Identifier: GPL-2.0
/* Tells what kind of file an input is, and keeps the totals over all of them. */
#include <stdlib.h>
#include <time.h>

#include "input/capture.h"
#include "input/dat.h"
#include "input/source.h"
#include "input/tar.h"
#include "input/text.h"
#include "util/stream.h"

#define SNIFF_SIZE	512
#define TAR_MAGIC_AT	257

struct source {
	struct resolver	*resolver;
	struct totals	totals;
};

#define MAGIC(text)	{ text, sizeof(text) - 1 }

static const struct kind {
	size_t		at;
	struct {
		const char	*bytes;
		size_t		len;
	}		magic;
	int		(*read)(struct sink *sink, struct input *input);
	const char	*refusal;
} kinds[] = {
	{ 0, MAGIC("\x5e\x97\xca\xfd"), read_capture, NULL },
	{ 0, MAGIC("\xfd\xca\x97\x5e"), read_capture, NULL },
	{ 0, MAGIC("\x17\x08\x44tracing"), read_dat, NULL },
	{ TAR_MAGIC_AT, MAGIC("ustar"), read_tar, NULL },
	{ 0, MAGIC("PERFILE2"), NULL, "it is perf's; use perf report" },
	{ 0, MAGIC("\177ELF"), NULL, "it is a program, not a trace; did you mean --vmlinux?" },
	{ 0, MAGIC("PK\3\4"), NULL, "it is a zip archive; unpack it" },
	{ 0, MAGIC(""), read_text, NULL },
};

struct source *source_new(const struct name_options *options)
{
	struct resolver *resolver = resolver_new(options);
	struct source *source;

	if (!resolver)
		return NULL;
	source = xcalloc(1, sizeof(*source));
	source->resolver = resolver;
	return source;
}

void source_free(struct source *source)
{
	resolver_free(source->resolver);
	free(source->totals.cpus);
	free(source->totals.stretches);
	free(source);
}

const struct totals *source_totals(struct source *source)
{
	return &source->totals;
}

void sink_begin(struct sink *sink, struct source *source, sample_fn fn, void *data)
{
	*sink = (struct sink){
		.resolver = source->resolver, .totals = &source->totals, .fn = fn, .data = data,
	};
}

static const struct kind *kind_of(struct input *input)
{
	const struct kind *kind = kinds;

	input_need(input, SNIFF_SIZE);
	while (kind->at + kind->magic.len > (size_t)(input->end - input->at) ||
	       memcmp(input->at + kind->at, kind->magic.bytes, kind->magic.len))
		kind++;
	return kind;
}

/* Most traces have no date. They were saved as they ended, and a pipe has ended just now. */
static void date_by_file(struct sink *sink, const struct input *input)
{
	u64 end = input->size ? input->written : time(NULL) * NSEC_PER_SEC;

	if (!sink->totals->wall_start && sink->start && end > sink->end - sink->start)
		sink->totals->wall_start = end - (sink->end - sink->start);
}

int source_read(struct source *source, const char *path, sample_fn fn, void *data)
{
	u64 torn = source->totals.torn;
	const struct kind *kind;
	struct input input;
	struct sink sink;
	int err = -1;

	if (input_open(&input, path))
		return -1;
	raise_file_limit();
	sink_begin(&sink, source, fn, data);
	kind = kind_of(&input);
	if (kind->refusal)
		fail("cannot read %s: %s", input.name, kind->refusal);
	else if (input.at == input.end && !input.failed)
		fail("%s is empty", input.name);
	else if (!input.failed)
		err = kind->read(&sink, &input);
	sink_settle(&sink);
	date_by_file(&sink, &input);

	torn = source->totals.torn - torn;
	if (torn && !err)
		warning("%s: dropped %" PRIu64 " torn sample%s", input.name, torn,
			torn == 1 ? "" : "s");
	input_close(&input);
	return err || input.failed || sink.stopped ? -1 : 0;
}
