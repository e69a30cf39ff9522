// SPDX-License-Identifier: GPL-2.0
// Putting a tally into words, and judging its change in a diff as the text report does.
/* global percent, signed, duration, plural */
/* exported Measure */

/** A change is taken for sampling noise unless it is more than this many standard deviations. */
const NOISE_SIGMAS = 3;

class Measure {
	/**
	 * @param {Samples} samples
	 * @param {boolean} shares Compare shares, not time.
	 */
	constructor(samples, shares) {
		this.samples = samples;
		this.shares = shares;
		this.diff = samples.profile.diff;
		this.format = shares ? percent : duration;
	}

	/**
	 * @param {Tally} tally
	 * @returns {{before: number, after: number}} What is compared.
	 */
	amounts(tally) {
		return this.shares ? this.samples.share(tally) : tally;
	}

	/** @param {Tally} tally */
	change(tally) {
		const {before, after} = this.amounts(tally);

		return after - before;
	}

	/**
	 * @param {Tally} tally
	 * @returns {number} Of the change, if it were all chance.
	 */
	variance(tally) {
		const [grainBefore, grainAfter] = this.samples.profile.sides.map(side => side.grain);

		if (!this.shares)
			return (tally.before + tally.after) / 2 * (grainBefore + grainAfter);

		const before = this.samples.all.before / grainBefore;
		const after = this.samples.all.after / grainAfter;
		const share = (tally.before / grainBefore + tally.after / grainAfter) / (before + after);

		return share * (1 - share) * (1 / before + 1 / after);
	}

	/** @param {Tally} tally */
	isReal(tally) {
		return this.change(tally) ** 2 > NOISE_SIGMAS ** 2 * this.variance(tally);
	}

	/**
	 * @param {Tally} tally
	 * @returns {number} From -1 to 1; 0 for noise.
	 */
	growth(tally) {
		const {before, after} = this.amounts(tally);

		return this.isReal(tally) ? (after - before) / Math.max(before, after) : 0;
	}

	/** @param {Tally} tally */
	describeChange(tally) {
		const change = this.change(tally);

		return (change && !this.isReal(tally) ? "~ " : "") + signed(change, this.format);
	}

	/**
	 * @param {Tally} tally
	 * @returns {string} A few words.
	 */
	summarize(tally) {
		const {before, after} = this.amounts(tally);

		if (this.diff)
			return `${this.format(before)} \u2192 ${this.format(after)}`;
		return `${percent(this.samples.share(tally).after)}, ${duration(tally.after)}`;
	}

	/**
	 * @param {Tally} tally
	 * @returns {string[]} Lines with all that is known.
	 */
	describe(tally) {
		const share = this.samples.share(tally);
		// The tracer's own work has time, and no samples.
		/** @type {function(number, number, number): string} */
		const line = (part, time, samples) =>
			`${percent(part)}, ${duration(time)}${samples ? `, ${plural(samples, "sample")}` : ""}`;
		const after = line(share.after, tally.after, tally.samplesAfter);
		const running = tally.after - tally.waiting;

		if (!this.diff && tally.waiting)
			return [after, `${duration(running)} running, ${duration(tally.waiting)} waiting`];
		if (!this.diff)
			return [after];

		const change = this.change(tally);
		const doubt = change && !this.isReal(tally) ? ", within noise" : "";

		return [`Before: ${line(share.before, tally.before, tally.samplesBefore)}`, `After: ${after}`,
			`Change: ${signed(change, this.format)}${doubt}`];
	}
}
