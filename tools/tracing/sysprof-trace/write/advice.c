// SPDX-License-Identifier: GPL-2.0
/* What is amiss with a profile, and what to do about it. */
#include "write/advice.h"

/* From these shares on, cut stacks and missed ticks are worth the reader's attention. */
#define MANY_PERCENT	5
#define SOME_PERCENT	0.5
/* A shorter command's waits are those of starting it. */
#define MIN_ELAPSED	(100 * NSEC_PER_MSEC)

static const char * const remedies[NR_STOPS] = {
	[STOP_DEPTH] = "too deep; raise --depth or sysprof_max_depth, up to 512",
	[STOP_UNREADABLE] = "the stack could not be read; look for swapping, or switched stacks",
	[STOP_NO_RULE] = "no unwind table; build with -fasynchronous-unwind-tables",
	[STOP_NO_PROGRESS] = "a frame led nowhere; build with unwind tables and frame pointers",
	[STOP_BUDGET] = "a function took too long to analyse; split it, or give it unwind tables",
	[STOP_BAD_ADDRESS] = "a wrong return address; have JITs and assembly keep frame pointers",
	[STOP_UNFINISHED] = "the walk had to wait; clear tracing_on first, or use a longer period",
	[STOP_PROTECTED] = "the guest's state may not be read; record inside the guest",
	[STOP_UNKNOWN] = "the file does not say why stacks end; use sysprof-trace record",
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
	fputc('\n', out);
	if (share >= MANY_PERCENT)
		fputs("  Interrupts were off, or a host had the CPU; that time is in no share\n",
		      out);
}

/* Rounded up, so that --time takes none of the samples before it. */
static double seconds_after(u64 time)
{
	return howmany(time, NSEC_PER_USEC) / 1e6;
}

void write_gaps(FILE *out, const struct totals *totals)
{
	if (totals->overwritten)
		fprintf(out, "Wrapped: the oldest %" PRIu64
			" samples were overwritten; raise buffer_size_kb, or read trace_pipe\n",
			totals->overwritten);
	if (totals->covered > totals->start && totals->older) {
		fprintf(out, "Wrapped: about %" PRIu64 " samples are older, and of only some CPUs",
			totals->older);
		fprintf(out, "; --time %.6f, leaves them out\n", seconds_after(totals->covered));
	} else if (totals->covered > totals->start && !totals->overwritten) {
		fprintf(out, "Wrapped: before %.6f s, only some CPUs have their samples\n",
			seconds_after(totals->covered));
	}
	if (totals->lost > totals->overwritten)
		fputs("Lost: shares may be off; try a larger --buffer or buffer_size_kb\n", out);
	if (totals->waits_lost)
		fprintf(out, "Lost: %.3f s of waiting found no room; %s\n",
			totals->waits_lost * (totals->period / 1e6),
			"try a larger --buffer or buffer_size_kb");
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
	if (100.0 * totals->cut_in_jit / totals->samples >= SOME_PERCENT)
		fprintf(out, "  %5.1f%% end in generated code with no frame pointer; %s\n",
			100.0 * totals->cut_in_jit / totals->samples,
			"for Java, use -XX:+PreserveFramePointer");
}

void write_wall_hint(FILE *out, const struct totals *totals, u64 elapsed)
{
	u64 usec = totals->usec + totals->overhead_usec + totals->lost * totals->period;

	if (totals_have_waits(totals) || elapsed < MIN_ELAPSED ||
	    usec * NSEC_PER_USEC >= elapsed / 2)
		return;
	fprintf(out, "The command ran on a CPU for %.3f s of %.3f s; %s\n", usec / 1e6,
		elapsed / 1e9, "record --wall shows where it waited");
}

void write_advice(FILE *out, const struct totals *totals)
{
	write_missed(out, totals, MANY_PERCENT);
	write_gaps(out, totals);
	write_cuts(out, totals);
}
