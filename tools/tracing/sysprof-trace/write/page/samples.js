// SPDX-License-Identifier: GPL-2.0
// The samples of some threads in some range of time, and the sums over them.
/* global BEFORE, AFTER */
/* exported Tally, Samples */

/**
 * @typedef {{from: number, to: number}} Slots The first, and the one after the last.
 * @typedef {{id: number, frame: Frame, self: Tally, total: Tally}} Sum
 */

/** Time in microseconds, and samples. Without a diff, all of it is "after". */
class Tally {
	constructor() {
		this.before = 0;
		this.after = 0;
		this.samplesBefore = 0;
		this.samplesAfter = 0;
		/** The part of "after" in which threads waited. */
		this.waiting = 0;
	}

	/**
	 * @param {number} side
	 * @param {number} time
	 * @param {number} samples
	 */
	count(side, time, samples) {
		if (side === BEFORE) {
			this.before += time;
			this.samplesBefore += samples;
		} else {
			this.after += time;
			this.samplesAfter += samples;
		}
	}

	/** @param {Tally} other */
	add(other) {
		this.count(BEFORE, other.before, other.samplesBefore);
		this.count(AFTER, other.after, other.samplesAfter);
		this.waiting += other.waiting;
	}
}

/** Samples, added up into one item for each side, stack and perhaps thread name. */
class Samples {
	/**
	 * @param {Profile} profile
	 * @param {function(Thread): boolean} hasThread
	 * @param {function(number): boolean} hasStack
	 * @param {Slots[]} ranges For each of the profile's sides.
	 * @param {boolean} merged Threads of all names share their items.
	 */
	constructor(profile, hasThread, hasStack, ranges, merged) {
		const most = profile.sides.reduce((sum, side) => sum + side.slot.length, 0);

		this.profile = profile;
		this.hasStack = hasStack;
		this.merged = merged;
		this.items = 0;
		// These are by item.
		this.side = new Uint8Array(most);
		this.thread = new Uint32Array(most);
		this.stack = new Uint32Array(most);
		this.time = new Float64Array(most);
		this.samples = new Float64Array(most);
		profile.sides.forEach((side, i) => this.addSide(side, side.threads.filter(hasThread), ranges[i]));

		this.all = new Tally();
		/** @type {Tally[]} It has holes, which forEach() skips, for stacks with no samples. */
		this.byStack = new Array(profile.stacks);
		for (let item = 0; item < this.items; item++) {
			const stack = this.stack[item];

			this.count(this.byStack[stack] || (this.byStack[stack] = new Tally()), item);
			this.count(this.all, item);
		}
	}

	/**
	 * @param {Side} side
	 * @param {Thread[]} threads
	 * @param {Slots} range
	 */
	addSide(side, threads, range) {
		const latestItem = new Int32Array(this.profile.stacks).fill(-1);

		for (const thread of threads) {
			for (let cell = thread.from; cell < thread.to; cell++) {
				const part = side.partIn(thread, cell, range);
				const stack = side.stack[cell];

				if (!part || !this.hasStack(stack))
					continue;

				let item = latestItem[stack];

				if (item < 0 || !this.merged && this.thread[item] !== thread.frame) {
					item = latestItem[stack] = this.items++;
					this.side[item] = side.index;
					this.thread[item] = thread.frame;
					this.stack[item] = stack;
				}
				this.time[item] += part * side.time[cell];
				this.samples[item] += Math.ceil(part * side.samples[cell]);
			}
		}
	}

	/**
	 * @param {Tally} tally
	 * @param {number} item
	 */
	count(tally, item) {
		tally.count(this.side[item], this.time[item], this.samples[item]);
		if (this.side[item] === AFTER && this.profile.state[this.stack[item]] !== "running")
			tally.waiting += this.time[item];
	}

	/**
	 * @param {Tally} tally
	 * @returns {{before: number, after: number}} Its share of all, from 0 to 1.
	 */
	share(tally) {
		return {before: tally.before / (this.all.before || 1), after: tally.after / (this.all.after || 1)};
	}

	/**
	 * @param {function(number): boolean} wanted Takes a frame.
	 * @returns {Tally} The samples that have such a frame, each counted once.
	 */
	matching(wanted) {
		const depths = this.profile.find(wanted);
		const sum = new Tally();

		this.byStack.forEach((tally, stack) => {
			if (depths[stack] >= 0)
				sum.add(tally);
		});
		return sum;
	}

	/** @returns {Sum[]} Each function's samples. Recursion counts once. */
	sums() {
		const {start, path, frames} = this.profile;
		const lastStack = new Int32Array(frames.length).fill(-1);
		const sums = frames.map((frame, id) => ({id, frame, self: new Tally(), total: new Tally()}));

		this.byStack.forEach((tally, stack) => {
			sums[this.profile.self[stack]].self.add(tally);
			for (let at = start[stack]; at < start[stack + 1]; at++) {
				if (lastStack[path[at]] !== stack)
					sums[path[at]].total.add(tally);
				lastStack[path[at]] = stack;
			}
		});
		return sums.filter(sum => lastStack[sum.id] >= 0);
	}

	/**
	 * @param {number} frame
	 * @param {number} step -1 for its callers, 1 for its callees.
	 * @returns {Map<number, Tally>} By frame, the samples with such a call, each counted once.
	 */
	neighbours(frame, step) {
		const {start, path, frames} = this.profile;
		const lastStack = new Int32Array(frames.length).fill(-1);
		/** @type {Map<number, Tally>} */
		const found = new Map();

		this.byStack.forEach((tally, stack) => {
			for (let at = start[stack] + 1; at < start[stack + 1]; at++) {
				const neighbour = path[step < 0 ? at - 1 : at];

				if (path[step < 0 ? at : at - 1] !== frame || lastStack[neighbour] === stack)
					continue;

				const sum = found.get(neighbour) || new Tally();

				sum.add(tally);
				found.set(neighbour, sum);
				lastStack[neighbour] = stack;
			}
		});
		return found;
	}
}
