// SPDX-License-Identifier: GPL-2.0
// Where the boxes of a flame graph go.
/* global CallTree */
/* exported Graph, Layout */

/**
 * @typedef {object} Box
 * @property {Call} call
 * @property {CallTree} tree
 * @property {number} x
 * @property {number} width
 * @property {number} row
 * @property {boolean} outer It leads to the call that is zoomed, and is not to scale.
 *
 * @typedef {object} Marks
 * @property {Uint8Array} frames By frame, an index of MARK_COLOURS.
 * @property {Int32Array?} stacks By stack, -1 if it has no marked frame; null if none has.
 */

/** A zoom that begins with this is in the half above a chosen function. */
const UPPER = "~";

/** The whole profile, or one function between its callers and its callees; and a zoom. */
class Graph {
	/**
	 * @param {Samples} samples
	 * @param {Shape} shape Of the tree that grows down.
	 */
	constructor(samples, shape) {
		this.samples = samples;
		this.lower = new CallTree(samples, shape);
		this.upper = shape.root < 0 ? null : new CallTree(samples, {...shape, step: -shape.step});
	}

	/**
	 * @param {string} zoom From the address.
	 * @returns {{tree: CallTree, focus: Call, other: CallTree?}} The other half has only the
	 *	samples that pass through the focus.
	 */
	resolve(zoom) {
		const {upper, lower} = this;
		const tree = upper && zoom.startsWith(UPPER) ? upper : lower;
		const keys = zoom.replace(UPPER, "").split(".").filter(key => key);
		const focus = tree.follow(keys.map(key => this.samples.profile.frameOf(key)));
		const other = tree === lower ? upper : lower;

		if (!other || !focus.parent)
			return {tree, focus, other};
		return {tree, focus, other: new CallTree(this.samples, other.shape, tree.itemsOf(focus))};
	}

	/**
	 * @param {CallTree} tree
	 * @param {Call} call
	 * @returns {string} The reverse of resolve().
	 */
	zoomTo(tree, call) {
		const keys = [];

		for (; call.parent; call = call.parent)
			keys.unshift(this.samples.profile.keyOf(call.frame));
		return (keys.length && tree.shape.step !== this.lower.shape.step ? UPPER : "") + keys.join(".");
	}
}

class Layout {
	/**
	 * @param {Graph} graph
	 * @param {string} zoom
	 * @param {number} width In pixels.
	 * @param {function(Tally): number} weigh
	 * @param {Marks} marks
	 */
	constructor(graph, zoom, width, weigh, marks) {
		const {tree, focus, other} = graph.resolve(zoom);

		this.width = width;
		this.weigh = weigh;
		this.marks = marks;
		this.scale = width / (weigh(focus.tally) || 1);

		const near = this.half(tree, focus);
		const far = other ? this.half(other, other.root).slice(1) : [];

		this.focus = near[focus.depth][0];
		/** @type {Box[][]} From the top. */
		this.rows = tree === graph.lower ? far.reverse().concat(near) : near.reverse().concat(far);
		this.rows.forEach((boxes, row) => boxes.forEach(box => { box.row = row; }));
	}

	/**
	 * @param {CallTree} tree
	 * @param {Call} focus
	 * @returns {Box[][]} The rows, from the root's.
	 */
	half(tree, focus) {
		/** @type {function(Call): Box[]} */
		const fullRow = call => [{call, tree, x: 0, width: this.width, row: 0, outer: call !== focus}];
		const rows = [];

		for (let call = focus.parent; call; call = call.parent)
			rows.unshift(fullRow(call));
		for (let row = fullRow(focus); row.length; row = this.nextRow(row))
			rows.push(row);
		return rows;
	}

	/**
	 * Of the calls that share a pixel, one is drawn; and one more if it leads to a mark.
	 * @param {Box[]} parents
	 * @returns {Box[]}
	 */
	nextRow(parents) {
		const row = [];
		let markedPixel = -1;

		for (const {tree, call: parent, x: left} of parents) {
			let x = left;

			for (const call of tree.children(parent)) {
				const width = this.weigh(call.tally) * this.scale;
				const pixel = Math.floor(x);

				if (Math.round(x + width) > Math.round(x)) {
					row.push({call, tree, x, width, row: 0, outer: false});
				} else if (width && pixel !== markedPixel && this.hasMark(tree, call)) {
					row.push({call, tree, x, width, row: 0, outer: false});
					markedPixel = pixel;
				}
				x += width;
			}
		}
		return row;
	}

	/**
	 * @param {CallTree} tree
	 * @param {Call} call
	 */
	hasMark(tree, call) {
		const {stacks} = this.marks;

		return stacks && tree.itemsOf(call).some(item => stacks[tree.samples.stack[item]] >= 0);
	}

	/**
	 * @param {Box} box
	 * @param {number} step -1 for the row above, 1 for the one below.
	 * @returns {Box|undefined} The box there that touches most of this one.
	 */
	touching(box, step) {
		/** @type {function(Box): number} */
		const overlap = next => Math.min(box.x + box.width, next.x + next.width) - Math.max(box.x, next.x);

		return (this.rows[box.row + step] || []).filter(next => overlap(next) > 1e-6)
			.sort((a, b) => overlap(b) - overlap(a))[0];
	}
}
