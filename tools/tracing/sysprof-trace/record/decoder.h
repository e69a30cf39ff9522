/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a recording's entries into named samples, at once or from a spool. */
#ifndef SYSPROF_TRACE_DECODER_H
#define SYSPROF_TRACE_DECODER_H

#include "decode/entries.h"
#include "input/source.h"
#include "record/description.h"
#include "record/journal.h"

/* @sink has the resolver and the totals. All zero can be passed to decoder_end(). */
struct decoder {
	struct sink			sink;
	struct trace			*trace;
	struct entries			*entries;
	const struct description	*description;

	/* private: */
	struct journal			*journals;	/* by CPU */
	unsigned int			nr_cpus;
};

/* @description must outlive the decoder. Call decoder_end() even if this fails. */
int decoder_begin(struct decoder *decoder, const struct description *description,
		  unsigned int nr_cpus, struct source *source, sample_fn fn, void *data);
void decoder_end(struct decoder *decoder);

/* An &entry_fn. */
void decoder_take_entry(void *decoder, u32 cpu, u64 time, const u8 *entry, size_t size);
void decoder_take_file(struct decoder *decoder, const struct described_file *file);

/* Delivers the samples that are held back, and updates the totals. Fails if delivery has. */
int decoder_flush(struct decoder *decoder);

/* Goes on with another source. The old one can then be freed. */
void decoder_replace_source(struct decoder *decoder, struct source *source);

/* Calls @fn for the metadata entries that later samples may still rely on. */
void decoder_replay_metadata(const struct decoder *decoder, entry_fn fn, void *data);

#endif /* SYSPROF_TRACE_DECODER_H */
