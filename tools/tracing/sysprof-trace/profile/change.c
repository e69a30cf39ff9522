// SPDX-License-Identifier: GPL-2.0
/*
 * A change is noise if it is within three standard deviations of what two
 * samplings of the same work would differ by. Samples are taken to be
 * independent, so their number has a Poisson distribution, and a share a binomial one.
 */
#include "profile/change.h"

#define DEVIATIONS	3

/* The time that a typical sample stands for. Heavier ones add more noise, and count for more. */
static double sample_time(const struct profile *profile, enum side side)
{
	return profile->usec[side] ? profile->squares[side] / profile->usec[side] : profile->period;
}

static double time_variance(const struct profile *profile, const struct change *change)
{
	double mean = (change->before + change->after) / 2;

	return mean * (sample_time(profile, BEFORE) + sample_time(profile, AFTER)) / 1e3;
}

static double share_variance(const struct profile *profile, const struct change *change)
{
	double before = MAX(1, profile->usec[BEFORE] / sample_time(profile, BEFORE));
	double after = MAX(1, profile->usec[AFTER] / sample_time(profile, AFTER));
	double mean = (change->before * before + change->after * after) / (before + after);

	return MAX(0, mean * (100 - mean)) * (1 / before + 1 / after);
}

struct change profile_change(const struct profile *profile, const u64 *usec, bool shares)
{
	struct change change;
	double size, variance;

	if (shares) {
		change.before = profile_percent(profile, BEFORE, usec[BEFORE]);
		change.after = profile_percent(profile, AFTER, usec[AFTER]);
		variance = share_variance(profile, &change);
	} else {
		change.before = usec[BEFORE] / 1e3;
		change.after = usec[AFTER] / 1e3;
		variance = time_variance(profile, &change);
	}
	size = change.after - change.before;
	change.is_noise = size * size <= DEVIATIONS * DEVIATIONS * variance;
	return change;
}
