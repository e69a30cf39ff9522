// SPDX-License-Identifier: GPL-2.0
// Call trees. They grow only where they are drawn, which keeps large profiles quick.
/* global Tally */
/* exported CallTree */

/**
 * @typedef {object} Call
 * @property {number} frame -1 at the root of a whole profile.
 * @property {number} depth
 * @property {Call?} parent
 * @property {Tally} tally
 * @property {number} from Where the items that pass through it begin, among its tree's.
 * @property {number} to
 * @property {Call[]?} children
 *
 * @typedef {object} Shape
 * @property {number} step 1 if a call's children are its callees, -1 if its callers.
 * @property {number} root The function to start from, or -1 to start from the stacks' ends.
 */

class CallTree {
	/**
	 * @param {Samples} samples
	 * @param {Shape} shape
	 * @param {Uint32Array} [items] Those to use, if not all.
	 */
	constructor(samples, shape, items) {
		const {frames} = samples.profile;
		const rootDepths = shape.root < 0 ? null : samples.profile.find(frame => frame === shape.root);

		this.samples = samples;
		this.shape = shape;
		this.rootDepths = rootDepths;
		/** Each call's are together: making its children sorts them by child. */
		this.items = items ? items.slice() : new Uint32Array(samples.items).map((_, item) => item);
		if (rootDepths)
			this.items = this.items.filter(item => rootDepths[samples.stack[item]] >= 0);
		/** By frame, for use within sortItems(). */
		this.places = new Uint32Array(frames.length + 1);
		this.root = this.makeCall(shape.root, null, 0, this.items.length);
	}

	/**
	 * @param {number} frame
	 * @param {Call?} parent
	 * @param {number} from
	 * @param {number} to
	 * @returns {Call}
	 */
	makeCall(frame, parent, from, to) {
		// Most calls have all of their parent's samples.
		const same = parent && parent.from === from && parent.to === to;
		const tally = same ? parent.tally : new Tally();

		for (let i = from; i < to && !same; i++)
			this.samples.count(tally, this.items[i]);
		return {frame, parent, tally, from, to, depth: parent ? parent.depth + 1 : 0, children: null};
	}

	/**
	 * @param {number} item
	 * @param {number} depth In the tree; at least 1.
	 * @returns {number} The item's frame there, or -1 if it has ended.
	 */
	frameAt(item, depth) {
		const {start, path} = this.samples.profile;
		const stack = this.samples.stack[item];
		const thread = this.samples.thread[item];
		const length = start[stack + 1] - start[stack];
		// A thread's place is -1, unless the stack itself begins with it.
		const first = this.samples.merged || path[start[stack]] === thread ? 0 : -1;
		const end = this.shape.step > 0 ? first - 1 : length;
		const place = (this.rootDepths ? this.rootDepths[stack] : end) + this.shape.step * depth;

		if (place < first || place >= length)
			return -1;
		return place < 0 ? thread : path[start[stack] + place];
	}

	/** @param {Call} call */
	itemsOf(call) {
		return this.items.subarray(call.from, call.to);
	}

	/**
	 * A counting sort of a call's items, by their next frame.
	 * @param {Call} call
	 * @returns {{frame: number, from: number, to: number}[]} The runs of equal frames.
	 */
	sortItems(call) {
		const items = this.itemsOf(call).slice();
		const keys = new Uint32Array(items.length);
		const seen = [];
		let to = call.from;

		for (let i = 0; i < items.length; i++) {
			keys[i] = this.frameAt(items[i], call.depth + 1) + 1;
			if (!this.places[keys[i]]++)
				seen.push(keys[i]);
		}

		const runs = seen.sort((a, b) => a - b).map(key => {
			const from = to;

			to += this.places[key];
			this.places[key] = from;
			return {frame: key - 1, from, to};
		});

		for (let i = 0; i < items.length; i++)
			this.items[this.places[keys[i]]++] = items[i];
		for (const key of seen)
			this.places[key] = 0;
		return runs;
	}

	/**
	 * @param {Call} call
	 * @returns {Call[]} In the order of their names.
	 */
	children(call) {
		if (call.children)
			return call.children;

		const {from, to, depth} = call;
		const frame = from < to ? this.frameAt(this.items[from], depth + 1) : -1;
		let alike = from + 1;

		while (alike < to && this.frameAt(this.items[alike], depth + 1) === frame)
			alike++;
		call.children = (alike < to ? this.sortItems(call) : [{frame, from, to}]).filter(run => run.frame >= 0)
			.map(run => this.makeCall(run.frame, call, run.from, run.to));
		return call.children;
	}

	/**
	 * @param {Call} call
	 * @param {number[]} frames
	 * @returns {Call} The call that they lead to, or the last one on the way that there is.
	 */
	descend(call, frames) {
		for (const frame of frames) {
			const child = this.children(call).find(next => next.frame === frame);

			if (!child)
				break;
			call = child;
		}
		return call;
	}

	/**
	 * Like descend() from the root; but a path that was made for another thread, or for
	 * none, is followed in the thread that has most time at its end.
	 * @param {number[]} frames
	 * @returns {Call}
	 */
	follow(frames) {
		/** @type {function(number): boolean} */
		const isThread = frame => frame >= 0 && this.samples.profile.frames[frame].kind === "thread";
		/** @type {function(Call): number} */
		const time = call => call.tally.before + call.tally.after;
		const exact = this.descend(this.root, frames);
		const code = frames.filter(frame => !isThread(frame));

		if (exact.parent || !code.length)
			return exact;
		if (this.samples.merged)
			return this.descend(this.root, code);

		const ends = this.children(this.root).filter(call => isThread(call.frame))
			.map(call => this.descend(call, code)).filter(call => call.depth > 1);

		return ends.sort((a, b) => b.depth - a.depth || time(b) - time(a))[0] || this.root;
	}
}
