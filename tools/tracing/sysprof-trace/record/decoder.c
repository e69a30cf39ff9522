// SPDX-License-Identifier: GPL-2.0
/* Keeps a recording's &struct trace, and can carry it over from one source to the next. */
#include <stdlib.h>

#include "decode/proc-kernel.h"
#include "record/decoder.h"

static void begin_trace(struct decoder *decoder, struct source *source, sample_fn fn, void *data)
{
	const struct description *description = decoder->description;

	sink_begin(&decoder->sink, source, fn, data);
	resolver_go_live(decoder->sink.resolver);
	decoder->trace = trace_new(&decoder->sink);
	decoder->entries = entries_new(decoder->trace, description->tep);
	for (size_t i = 0; i < description->nr_files; i++)
		decoder_take_file(decoder, &description->files[i]);
}

static void end_trace(struct decoder *decoder)
{
	if (decoder->entries)
		entries_free(decoder->entries);
	trace_end(decoder->trace);
	sink_settle(&decoder->sink);
}

int decoder_begin(struct decoder *decoder, const struct description *description,
		  unsigned int nr_cpus, struct source *source, sample_fn fn, void *data)
{
	*decoder = (struct decoder){ .description = description, .nr_cpus = nr_cpus };
	decoder->journals = xcalloc(nr_cpus, sizeof(*decoder->journals));
	for (unsigned int cpu = 0; cpu < nr_cpus; cpu++)
		journal_init(&decoder->journals[cpu], description->tep);
	begin_trace(decoder, source, fn, data);
	return decoder->entries ? 0 : fail("cannot read the formats of the tracer's entries");
}

void decoder_end(struct decoder *decoder)
{
	if (decoder->trace)
		end_trace(decoder);
	for (unsigned int cpu = 0; cpu < decoder->nr_cpus; cpu++)
		journal_free(&decoder->journals[cpu]);
	free(decoder->journals);
}

void decoder_take_entry(void *data, u32 cpu, u64 time, const u8 *entry, size_t size)
{
	struct decoder *decoder = data;

	if (cpu >= decoder->nr_cpus)
		return;
	journal_add(&decoder->journals[cpu], time, entry, size);
	entries_take(decoder->entries, cpu, time, entry, size);
}

void decoder_take_file(struct decoder *decoder, const struct described_file *file)
{
	proc_kernel_take(decoder->trace, file->name, file->data, file->size);
}

int decoder_flush(struct decoder *decoder)
{
	trace_flush(decoder->trace);
	sink_settle(&decoder->sink);
	return decoder->sink.stopped ? -1 : 0;
}

void decoder_replay_metadata(const struct decoder *decoder, entry_fn fn, void *data)
{
	for (unsigned int cpu = 0; cpu < decoder->nr_cpus; cpu++)
		journal_replay(&decoder->journals[cpu], cpu, fn, data);
}

static void retake_entry(void *entries, u32 cpu, u64 time, const u8 *entry, size_t size)
{
	entries_take(entries, cpu, time, entry, size);
}

void decoder_replace_source(struct decoder *decoder, struct source *source)
{
	struct cpu_tally *tallies = xcalloc(decoder->nr_cpus, sizeof(*tallies));
	struct sink *sink = &decoder->sink;
	u32 period = sink->totals->period;

	for (unsigned int cpu = 0; cpu < decoder->nr_cpus; cpu++)
		tallies[cpu] = *tally_cpu(&decoder->trace->tally, cpu);
	end_trace(decoder);

	begin_trace(decoder, source, sink->fn, sink->data);
	decoder_replay_metadata(decoder, retake_entry, decoder->entries);
	for (unsigned int cpu = 0; cpu < decoder->nr_cpus; cpu++)
		*tally_cpu(&decoder->trace->tally, cpu) = tallies[cpu];
	sink_period(sink, period);
	free(tallies);
}
