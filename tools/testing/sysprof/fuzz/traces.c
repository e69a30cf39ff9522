// SPDX-License-Identifier: GPL-2.0
/* Reads any bytes as a trace, and writes what comes of them in every format. */
#include "input.h"
#include "input/source.h"
#include "write/folded.h"
#include "write/html.h"
#include "write/perf-script.h"
#include "write/pprof.h"
#include "write/syscap.h"
#include "write/text.h"

static const struct sample_writer * const writers[] = { &html_writer, &perf_script_writer };

static const struct write_options options = {
	.text = { .processes = true, .table = true, .tree = true, .min_percent = 5 },
};

/* Each writer has a profile, and the other formats share the last. */
struct outputs {
	struct profile	*profiles[ARRAY_SIZE(writers) + 1];
	void		*states[ARRAY_SIZE(writers)];
	struct syscap	*syscap;
	u64		samples;
};

static int take_sample(const struct sample *sample, void *data)
{
	struct outputs *outputs = data;
	struct sample light = *sample;

	assert(sample->thread && sample->cpu < MAX_CPUS);
	assert(sample->kernel_stop < NR_STOPS && sample->user_stop < NR_STOPS);
	assert(!sample->stack || sample->stack->depth <= MAX_STACK_DEPTH);
	assert(is_weight(sample->weight) && sample->period);
	outputs->samples += sample->thread->context != CONTEXT_OVERHEAD;
	profile_add(outputs->profiles[ARRAY_SIZE(writers)], sample);

	/* Some formats repeat a sample for each period, which could take gigabytes. */
	light.weight = MIN(sample->weight, 4);
	light.period = 100 + sample->period % 300;
	for (size_t i = 0; i < ARRAY_SIZE(writers); i++) {
		const struct sample *given = writers[i] == &html_writer ? sample : &light;

		assert(!writers[i]->add(outputs->states[i], AFTER, given));
	}
	return syscap_add(&light, outputs->syscap);
}

static void open_outputs(struct outputs *outputs)
{
	*outputs = (struct outputs){ .syscap = syscap_create("/dev/null") };
	for (size_t i = 0; i < ARRAY_SIZE(writers); i++) {
		outputs->profiles[i] = profile_new(PROFILE_FILES | PROFILE_THREADS);
		outputs->states[i] = writers[i]->create(outputs->profiles[i], &options);
	}
	outputs->profiles[ARRAY_SIZE(writers)] =
		profile_new(PROFILE_FILES | PROFILE_THREADS | PROFILE_THREAD_TIMES);
}

static void write_all_formats(struct outputs *outputs, const struct totals *totals)
{
	struct profile *shared = outputs->profiles[ARRAY_SIZE(writers)];
	FILE *out = fopen("/dev/null", "w");

	for (size_t i = 0; i < ARRAY_SIZE(outputs->profiles); i++) {
		outputs->profiles[i]->totals[AFTER] = totals;
		outputs->profiles[i]->titles[AFTER] = "input";
	}
	for (size_t i = 0; i < ARRAY_SIZE(writers); i++)
		assert(!writers[i]->write(outputs->states[i], out));
	write_folded(out, shared, false);
	write_text(out, shared, &options);
	write_pprof(out, shared);
	fclose(out);
}

static void free_outputs(struct outputs *outputs)
{
	for (size_t i = 0; i < ARRAY_SIZE(writers); i++)
		writers[i]->free(outputs->states[i]);
	for (size_t i = 0; i < ARRAY_SIZE(outputs->profiles); i++)
		profile_free(outputs->profiles[i]);
}

/* The lowest, which moves if one is left open. */
static int free_descriptor(void)
{
	int fd = dup(STDIN_FILENO);

	close(fd);
	return fd;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct name_options names;
	const char *path = as_file(data, size);
	int descriptor = free_descriptor();
	struct source *source = source_new(&names);
	struct outputs outputs;

	open_outputs(&outputs);
	if (source_read(source, path, take_sample, &outputs)) {
		syscap_discard(outputs.syscap);
	} else {
		assert(outputs.samples == source_totals(source)->samples);
		assert(!syscap_finish(outputs.syscap, source_totals(source)));
		write_all_formats(&outputs, source_totals(source));
	}
	free_outputs(&outputs);
	source_free(source);
	assert(free_descriptor() == descriptor);
	return 0;
}
