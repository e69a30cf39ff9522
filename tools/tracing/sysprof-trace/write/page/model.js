// SPDX-License-Identifier: GPL-2.0
// The profile's stacks, and the call tree and sums that are made from them.
/* exported Profile, View */

/**
 * @typedef {"user"|"kernel"|"guest user"|"guest kernel"|"thread"|"marker"} Kind
 * @typedef {{name: string, file: string, kind: Kind}} Frame
 * @typedef {{name: string, tid: number}} Thread
 *
 * @typedef {object} Data What write/html.c writes.
 * @property {string} title
 * @property {string[]} totals Lines of text: once for a profile, twice for a diff.
 * @property {[string, string, Kind][]} frames Name, file and kind.
 * @property {Thread[]} threads
 * @property {number[][]} stacks Thread, samples before, samples, how many outer
 *	frames are those of the previous stack, and then the other frames.
 *
 * @typedef {{before: number, after: number}} Count Without a diff, before is 0.
 *
 * @typedef {object} Call A node of the call tree.
 * @property {number} frame -1 at the root.
 * @property {number} depth
 * @property {Call?} parent
 * @property {Count} count
 * @property {number[]} stacks Those that pass through, until callees is made.
 * @property {Call[]?} callees
 *
 * @typedef {{id: number, frame: Frame, self: Count, total: Count}} Sum
 */

class Profile {
	/** @param {Data} data */
	constructor(data) {
		this.diff = data.totals.length > 1;
		this.threads = data.threads;
		/** @type {Frame[]} */
		this.frames = data.frames.map(([name, file, kind]) => ({name, file, kind}));
		this.thread = data.stacks.map(stack => stack[0]);
		this.before = data.stacks.map(stack => stack[1]);
		this.after = data.stacks.map(stack => stack[2]);

		// Stack i is path[start[i]] up to path[start[i + 1]], outermost first.
		this.start = new Uint32Array(data.stacks.length + 1);
		data.stacks.forEach((stack, i) => {
			this.start[i + 1] = this.start[i] + stack[3] + stack.length - 4;
		});
		this.path = new Uint32Array(this.start[data.stacks.length]);
		data.stacks.forEach((stack, i) => {
			const previous = i ? this.start[i - 1] : 0;

			this.path.copyWithin(this.start[i], previous, previous + stack[3]);
			this.path.set(stack.slice(4), this.start[i] + stack[3]);
		});
	}

	/**
	 * @param {Count} count
	 * @param {number} stack
	 */
	add(count, stack) {
		count.before += this.before[stack];
		count.after += this.after[stack];
	}
}

/** The stacks of some threads, seen from one end. */
class View {
	/**
	 * @param {Profile} profile
	 * @param {function(number): boolean} hasThread
	 * @param {boolean} calleesFirst
	 */
	constructor(profile, hasThread, calleesFirst) {
		this.profile = profile;
		this.calleesFirst = calleesFirst;
		// Two builds of a program often differ in name, and should still line up.
		this.skipsThreads = profile.diff;
		this.stacks = [...profile.thread.keys()].filter(i => hasThread(profile.thread[i]));
		this.root = this.call(-1, null, this.stacks);
	}

	/**
	 * @param {number} frame
	 * @param {Call?} parent
	 * @param {number[]} stacks
	 * @returns {Call}
	 */
	call(frame, parent, stacks) {
		const count = {before: 0, after: 0};

		for (const stack of stacks)
			this.profile.add(count, stack);
		return {frame, parent, count, stacks, depth: parent ? parent.depth + 1 : 0, callees: null};
	}

	/**
	 * The tree grows only where it is drawn, which keeps large profiles quick.
	 * @param {Call} call
	 * @returns {Call[]}
	 */
	callees(call) {
		if (call.callees)
			return call.callees;

		const {start, path, frames} = this.profile;
		/** @type {Map<number, number[]>} */
		const groups = new Map();

		for (const i of call.stacks) {
			const first = start[i] + Number(this.skipsThreads && frames[path[start[i]]].kind === "thread");

			if (first + call.depth >= start[i + 1])
				continue;

			const frame = path[this.calleesFirst ? start[i + 1] - 1 - call.depth : first + call.depth];
			const group = groups.get(frame);

			if (group)
				group.push(i);
			else
				groups.set(frame, [i]);
		}
		call.stacks = [];
		// Frames are numbered in the order of their names.
		call.callees = [...groups].sort((a, b) => a[0] - b[0])
			.map(([frame, stacks]) => this.call(frame, call, stacks));
		return call.callees;
	}

	/**
	 * @param {Count} count
	 * @returns {Count} Its share of the view, from 0 to 1.
	 */
	share(count) {
		const all = this.root.count;

		return {before: count.before / (all.before || 1), after: count.after / (all.after || 1)};
	}

	/**
	 * @param {boolean[]} matches By frame.
	 * @returns {Count} The samples with a matching frame, each counted once.
	 */
	matching(matches) {
		const {start, path} = this.profile;
		const count = {before: 0, after: 0};

		for (const i of this.stacks) {
			let at = start[i];

			while (at < start[i + 1] && !matches[path[at]])
				at++;
			if (at < start[i + 1])
				this.profile.add(count, i);
		}
		return count;
	}

	/** @returns {Sum[]} Each function's samples. Recursion counts once. */
	sums() {
		const {start, path, frames} = this.profile;
		const lastStack = new Int32Array(frames.length).fill(-1);
		const sums = frames.map((frame, id) =>
			({id, frame, self: {before: 0, after: 0}, total: {before: 0, after: 0}}));

		for (const i of this.stacks) {
			this.profile.add(sums[path[start[i + 1] - 1]].self, i);
			for (let at = start[i]; at < start[i + 1]; at++) {
				if (lastStack[path[at]] !== i)
					this.profile.add(sums[path[at]].total, i);
				lastStack[path[at]] = i;
			}
		}
		return sums.filter(sum => lastStack[sum.id] >= 0 &&
			(sum.frame.kind !== "thread" || sum.self.before + sum.self.after > 0));
	}
}
