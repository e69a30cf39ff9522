// SPDX-License-Identifier: GPL-2.0
/* Reads any bytes as a trace, and writes what comes of them in every format. */
#include "input.h"
#include "read/source.h"
#include "write/syscap.h"
#include "write/write.h"

struct outputs {
	struct profile	*profile;
	struct syscap	*syscap;
	u64		samples;
};

static int take_sample(const struct sample *sample, void *data)
{
	struct outputs *outputs = data;

	assert(sample->thread && sample->cpu < MAX_CPUS);
	assert(sample->kernel_stop < NR_STOPS && sample->user_stop < NR_STOPS);
	assert(!sample->stack || sample->stack->depth <= MAX_STACK_DEPTH);
	outputs->samples++;
	profile_add(outputs->profile, sample);
	return syscap_add(sample, outputs->syscap);
}

static void write_all_formats(struct profile *profile)
{
	static const struct text_options text = { .table = true, .tree = true, .min_percent = 5 };
	FILE *out = fopen("/dev/null", "w");

	write_folded(out, profile);
	write_text(out, profile, &text);
	write_html(out, profile);
	write_pprof(out, profile);
	fclose(out);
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
	struct outputs outputs = {
		.profile = profile_new(PROFILE_FILES | PROFILE_THREADS),
		.syscap = syscap_create("/dev/null"),
	};

	if (source_read(source, path, take_sample, &outputs)) {
		syscap_discard(outputs.syscap);
	} else {
		assert(outputs.samples == source_totals(source)->samples);
		assert(!syscap_finish(outputs.syscap, source_totals(source)));
		outputs.profile->totals[AFTER] = source_totals(source);
		outputs.profile->titles[AFTER] = "input";
		write_all_formats(outputs.profile);
	}
	profile_free(outputs.profile);
	source_free(source);
	assert(free_descriptor() == descriptor);
	return 0;
}
