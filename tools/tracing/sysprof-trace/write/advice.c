// SPDX-License-Identifier: GPL-2.0
/* What is amiss with a profile, and what to do about it. */
#include "write/advice.h"

/* From these shares on, cut stacks and missed ticks are worth the reader's attention. */
#define MANY_PERCENT	5
#define SOME_PERCENT	0.5

static const char * const remedies[NR_STOPS] = {
	[STOP_DEPTH] =
		"too deep; raise --depth or sysprof_max_depth, up to 512",
	[STOP_UNREADABLE] =
		"the stack could not be read; check for swapping, or for code that switches stacks",
	[STOP_NO_RULE] =
		"code has no unwind table; build it with -fasynchronous-unwind-tables or frame pointers",
	[STOP_NO_PROGRESS] =
		"a frame led nowhere; build with unwind tables, or a guest with frame pointers",
	[STOP_BUDGET] =
		"a function took too long to analyse; split it, or build it with unwind tables",
	[STOP_BAD_ADDRESS] =
		"a return address was wrong; make a JIT keep frame pointers, or fix the unwind table",
	[STOP_UNFINISHED] =
		"the walk was still waiting; clear tracing_on before reading, or use a longer period",
	[STOP_PROTECTED] =
		"the guest's state is protected; record inside the guest",
	[STOP_UNKNOWN] =
		"the file does not say where stacks end; record with sysprof-trace, or save without options/raw",
};

void write_missed(FILE *out, const struct totals *totals, double percent)
{
	struct cpu_counts all = {};
	double share;

	for (u32 cpu = 0; cpu < totals->nr_cpus; cpu++)
		add_counts(&all, &totals->cpus[cpu], 1);
	if (!all.missed)
		return;
	share = 100.0 * all.missed / ((double)all.samples + all.idle + all.filtered + all.missed +
				      all.throttled + all.lost);
	if (share <= percent)
		return;
	fprintf(out, "Ticks: %" PRIu64 " missed, %.1f%% of all", all.missed, share);
	if (totals->period && totals->period == totals->longest_period)
		fprintf(out, ", or %.3f s", all.missed * (totals->period / 1e6));
	if (share >= MANY_PERCENT)
		fputs(". Interrupts were off or a host took the CPU, and no share has that time; try a longer period",
		      out);
	fputc('\n', out);
}

void write_gaps(FILE *out, const struct totals *totals)
{
	if (totals->overwritten)
		fprintf(out, "Wrapped: the oldest %" PRIu64
			" samples were overwritten; raise buffer_size_kb, or read trace_pipe\n",
			totals->overwritten);
	if (totals->covered > totals->start && totals->older)
		fprintf(out, "Wrapped: about %" PRIu64 " samples, from %.6f s on, are of only some CPUs; --time %.6f, leaves them out\n",
			totals->older, totals->start / 1e9, (totals->covered + 999) / 1000 / 1e6);
	else if (totals->covered > totals->start && !totals->overwritten)
		fprintf(out, "Wrapped: before %.6f s, only some CPUs have their samples\n",
			totals->covered / 1e9);
	if (totals->lost > totals->overwritten)
		fputs("Lost: the buffer was full or damaged, so shares may be off; raise --buffer or buffer_size_kb\n",
		      out);
	if (totals->missing)
		fprintf(out, "Missing: the tracer wrote %" PRIu64
			" more samples than the file has; it lost lines, or had another reader\n",
			totals->missing);
}

/* The commonest reason that is not @done, or %STOP_NONE. */
static enum stop next_reason(const struct totals *totals, const bool *done)
{
	enum stop best = STOP_NONE;

	for (enum stop stop = STOP_DEPTH; stop < NR_STOPS; stop++) {
		if (!done[stop] && totals->cut[stop] > totals->cut[best])
			best = stop;
	}
	return best;
}

void write_cuts(FILE *out, const struct totals *totals)
{
	u64 cut = totals->samples - totals->whole;
	bool done[NR_STOPS] = {};
	enum stop stop;

	if (!cut || 100.0 * cut / totals->samples < MANY_PERCENT)
		return;
	fprintf(out, "Cut stacks: %" PRIu64 ", which lack their outer callers\n", cut);
	while ((stop = next_reason(totals, done))) {
		double share = 100.0 * totals->cut[stop] / totals->samples;

		if (share < SOME_PERCENT)
			break;
		fprintf(out, "  %5.1f%% %s: %s\n", share, stop_name(stop), remedies[stop]);
		done[stop] = true;
	}
}

void write_advice(FILE *out, const struct totals *totals)
{
	write_missed(out, totals, MANY_PERCENT);
	write_gaps(out, totals);
	write_cuts(out, totals);
}
