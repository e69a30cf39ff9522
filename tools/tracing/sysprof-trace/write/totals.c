// SPDX-License-Identifier: GPL-2.0
/* The totals that every report gives. */
#include <stdlib.h>

#include "write/totals.h"

/* A missed tick is left out: nothing says what the CPU was doing. */
void write_cpu_shares(FILE *out, const char *name, const struct cpu_counts *counts)
{
	double sampled = (double)counts->samples + counts->throttled + counts->lost;
	double busy = sampled + counts->filtered, ticks = busy + counts->idle;
	/* The samples stand for the ticks that were skipped or lost too. */
	double softirq = sampled * MIN(counts->softirq, counts->samples) / (counts->samples ?: 1);

	if (ticks)
		fprintf(out, "%s: %5.1f%% busy, %5.1f%% softirq, %5.1f%% idle\n", name,
			100 * (busy - softirq) / ticks, 100 * softirq / ticks,
			100.0 * counts->idle / ticks);
}

char *totals_summary(const struct totals *totals, u64 selected)
{
	/* Rounded down, so that 100% means all. */
	u64 whole = totals->samples ? 1000 * totals->whole / totals->samples : 0;
	char torn[48] = "", missing[48] = "", filtered[64] = "";

	if (totals->torn)
		snprintf(torn, sizeof(torn), ", %" PRIu64 " torn", totals->torn);
	if (totals->missing)
		snprintf(missing, sizeof(missing), ", %" PRIu64 " missing", totals->missing);
	if (selected != totals->samples)
		snprintf(filtered, sizeof(filtered), "; the filters select %" PRIu64, selected);
	return xasprintf("%" PRIu64 " sample%s in %.3f s, %.1f%% whole stacks, %" PRIu64
			 " lost, %" PRIu64 " throttled%s%s%s",
			 totals->samples, totals->samples == 1 ? "" : "s", totals->duration / 1e9,
			 whole / 10.0, totals->lost, totals->throttled, torn, missing, filtered);
}

static void write_states(FILE *out, const struct totals *totals)
{
	if (totals->mode == MODE_OFF_CPU && !totals->usec)
		fputs("Off-CPU time: ", out);
	else
		fprintf(out, "Wall-clock time: %.3f s running, ", totals->usec / 1e6);
	fprintf(out, "%.3f s runnable, %.3f s blocked", totals->runnable_usec / 1e6,
		totals->blocked_usec / 1e6);
}

static void write_times(FILE *out, const struct totals *totals)
{
	/* With several files, the latest wrap need not be where the profile begins. */
	bool from_wrap = totals->covered && totals->end - totals->covered == totals->duration;

	if (totals->end)
		fprintf(out, "Trace clock: %.6f to %.6f s\n",
			(from_wrap ? totals->covered : totals->start) / 1e9, totals->end / 1e9);
	if (totals->longest_period > totals->period)
		fprintf(out, "Period: %u to %u us; samples are weighed by their time\n",
			totals->period, totals->longest_period);
	else if (totals->period)
		fprintf(out, "Period: %u us\n", totals->period);
	if (!totals->period)
		return;
	if (totals_have_waits(totals))
		write_states(out, totals);
	else
		fprintf(out, "CPU time: %.3f s sampled", totals->usec / 1e6);
	if (totals->overhead_usec)
		fprintf(out, ", and %.3f s in the tracer's own work", totals->overhead_usec / 1e6);
	fputc('\n', out);
}

void write_totals(FILE *out, const char *label, const struct totals *totals, u64 selected)
{
	char *summary = totals_summary(totals, selected);
	char name[16];

	fprintf(out, "%s%s\n", label, summary);
	free(summary);
	write_times(out, totals);
	for (u32 cpu = 0; cpu < totals->nr_cpus; cpu++) {
		snprintf(name, sizeof(name), "CPU %u", cpu);
		write_cpu_shares(out, name, &totals->cpus[cpu]);
	}
	write_missed(out, totals, 0);
	write_gaps(out, totals);
	write_cuts(out, totals);
}

char *totals_text(const char *label, const struct totals *totals, u64 selected)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (out) {
		write_totals(out, label, totals, selected);
		fclose(out);
	}
	return text ?: xstrdup("");
}

void write_idle(FILE *out, const struct profile *profile, const char *option)
{
	if (profile->nr_idle)
		fprintf(out, "Idle: %" PRIu64 " thread%s slept throughout, for %.3f s; %s %s\n",
			profile->nr_idle, profile->nr_idle == 1 ? "" : "s",
			profile->idle_usec / 1e6, option, "adds that time below");
}

const char *side_label(const struct profile *profile, enum side side)
{
	if (!profile_is_diff(profile))
		return "";
	return side == BEFORE ? "Before: " : "After: ";
}

void write_profile_totals(FILE *out, const struct profile *profile)
{
	for (enum side side = BEFORE; side < NR_SIDES; side++) {
		if (profile->totals[side])
			write_totals(out, side_label(profile, side), profile->totals[side],
				     profile->samples[side]);
	}
}
