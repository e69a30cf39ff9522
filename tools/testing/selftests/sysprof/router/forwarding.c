// SPDX-License-Identifier: GPL-2.0
/* Kernel stacks under NAT forwarding, through modules, softirqs and interrupts. */
#include <string.h>

#include "network.h"
#include "trace.h"

static void forward_for_ever(void)
{
	for (;;)
		forward(1000);
}

TEST_BOTH(kernel_stacks_reach_their_root)
{
	struct trace *trace;
	int in_kernel, modules = 0;

	network_create();
	set("buffer_size_kb", "8192");
	sampling_on();
	release(spawn(forward_for_ever));
	await_stat("kernel", 2000);
	trace = stop_and_read();

	in_kernel = trace->nr_samples - count_samples(trace, "none:", NULL);
	note("%d of %d", count_samples(trace, "root: ...", NULL), in_kernel);
	check_min(count_samples(trace, "root: ...", NULL), in_kernel * 995 / 1000);
	check_min(count_samples(trace, "root: ...", "root: ... forward forward_for_ever" SPAWNED),
		  in_kernel / 2);
	for_each_entry(entry, trace, "sysprof_module:")
		modules += !strcmp(field_text(entry, "name"), "nf_conntrack");
	/* The module announces no modules, but its text names them. */
	for_each_sample(sample, trace)
		for (int i = 0; using_module() && i < sample->kernel.nr; i++)
			modules += !strcmp(sample->kernel.frames[i].module ?: "", "nf_conntrack");
	check_min(modules, 1);
}
