// SPDX-License-Identifier: GPL-2.0
// The profile, unpacked from what write/html.c writes.
/* exported BEFORE, AFTER, Profile, isWait, stateTest */

/**
 * @typedef {"blocked"|"runnable"} Wait
 * @typedef {"user"|"kernel"|"guest user"|"guest kernel"|"thread"|"marker"|Wait} Kind
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {boolean} shares A diff compares shares at first, not time.
 * @property {[string, string, Kind, string?][]} frames Name, file, kind and any shorter name.
 * @property {number} depths The sum of the depths of all stacks.
 * @property {string} stacks Packed numbers. For each stack: how many outer frames are those
 *	of the previous one, how many others it has, and those others. A stack begins with
 *	its thread only if that is a marker, or if there is nothing else to it. One that ends
 *	in a wait has one more number: how far before its end the function is that waits.
 * @property {SideData[]} sides One for a profile, two for a diff.
 *
 * @typedef {object} SideData All times are in microseconds.
 * @property {string} totals Lines of text.
 * @property {string} advice Those of them that say what is amiss.
 * @property {number} grain The mean of the samples' times, each weighed by itself.
 * @property {number} unit What the cells' times are counted in.
 * @property {number} start Of the first slot, on the trace's clock.
 * @property {number} slotWidth
 * @property {number} slots
 * @property {number} cells How many. A cell has the samples of one thread, stack and slot,
 *	or else it is one wait that is longer than a slot.
 * @property {[number, number, number, string, string?][]} threads Frame, PID, TID and packed
 *	numbers. For each cell: its slot less the previous one's; its stack; twice its time,
 *	plus 1 unless it is one sample; and in that case the number of samples. Then, for each
 *	long wait: its start since that of the first slot, its stack, its time and its samples.
 *
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} label The name, or a shorter one.
 * @property {string} file
 * @property {Kind} kind
 * @property {number} hash Its own, and the same in another profile, for use in the address.
 *
 * @typedef {object} Thread
 * @property {number} frame
 * @property {string} name
 * @property {number} pid 0 in a diff, where a thread stands for all of its name.
 * @property {number} tid
 * @property {number} time
 * @property {number} from Its first cell.
 * @property {number} longWaits The first of those that are long waits.
 * @property {number} to The cell after its last.
 */

const BEFORE = 0;
const AFTER = 1;

const DIGITS = new Uint8Array(128);

[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"].forEach((digit, value) => {
	DIGITS[digit.charCodeAt(0)] = value;
});

/**
 * @param {Kind} kind
 * @returns {kind is Wait}
 */
function isWait(kind) {
	return kind === "blocked" || kind === "runnable";
}

/** Each base64 digit has five bits of a number, lowest first, and a sixth if more follow. */
class PackedNumbers {
	/** @param {string} text */
	constructor(text) {
		this.text = text;
		this.at = 0;
	}

	more() {
		return this.at < this.text.length;
	}

	next() {
		let value = 0;

		for (let scale = 1, digit = 32; digit & 32; scale *= 32) {
			digit = DIGITS[this.text.charCodeAt(this.at++)];
			value += (digit & 31) * scale;
		}
		return value;
	}
}

/**
 * @param {Profile} profile
 * @param {string} state A stack's, or "waiting", or "" for any.
 * @returns {function(number): boolean} Takes a stack.
 */
function stateTest(profile, state) {
	if (state === "waiting")
		return stack => profile.state[stack] !== "running";
	return stack => !state || profile.state[stack] === state;
}

/** The threads of one trace, and their samples over time. */
class Side {
	/**
	 * @param {SideData} data
	 * @param {number} index BEFORE or AFTER.
	 * @param {Frame[]} frames
	 */
	constructor(data, index, frames) {
		let cell = 0;

		this.index = index;
		this.grain = data.grain;
		this.start = data.start;
		this.slotWidth = data.slotWidth;
		this.slots = data.slots;
		// These are by cell. A long wait begins within its slot.
		this.slot = new Float32Array(data.cells);
		this.stack = new Uint32Array(data.cells);
		this.time = new Float64Array(data.cells);
		this.samples = new Uint32Array(data.cells);

		/** @type {Thread[]} Those of one name are together. */
		this.threads = data.threads.sort((a, b) => a[0] - b[0]).map(([frame, pid, tid, cells, waits]) => {
			const {name} = frames[frame];
			const thread = {frame, name, pid, tid, time: 0, from: cell, longWaits: cell, to: cell};

			this.unpackCells(thread, new PackedNumbers(cells), data.unit);
			thread.longWaits = thread.to;
			this.unpackWaits(thread, new PackedNumbers(waits || ""));
			cell = thread.to;
			return thread;
		});
	}

	/**
	 * @param {Thread} thread
	 * @param {PackedNumbers} numbers
	 * @param {number} unit
	 */
	unpackCells(thread, numbers, unit) {
		for (let slot = 0; numbers.more(); thread.to++) {
			slot += numbers.next();
			this.slot[thread.to] = slot;
			this.stack[thread.to] = numbers.next();

			const doubled = numbers.next();

			this.time[thread.to] = Math.floor(doubled / 2) * unit;
			this.samples[thread.to] = doubled & 1 ? numbers.next() : 1;
			thread.time += this.time[thread.to];
		}
	}

	/**
	 * @param {Thread} thread
	 * @param {PackedNumbers} numbers
	 */
	unpackWaits(thread, numbers) {
		for (; numbers.more(); thread.to++) {
			this.slot[thread.to] = numbers.next() / this.slotWidth;
			this.stack[thread.to] = numbers.next();
			this.time[thread.to] = numbers.next();
			this.samples[thread.to] = numbers.next();
			thread.time += this.time[thread.to];
		}
	}

	/**
	 * @param {Thread} thread
	 * @param {number} cell
	 * @param {Slots} range
	 * @returns {number} The part of the cell that lies in the range, from 0 to 1.
	 */
	partIn(thread, cell, {from, to}) {
		const start = this.slot[cell];
		const length = this.time[cell] / this.slotWidth;

		if (cell < thread.longWaits)
			return Number(start >= from && start < to);
		if (start >= from && (start + length <= to || to === this.slots))
			return 1;
		return Math.max(0, Math.min(start + length, to) - Math.max(start, from)) / length;
	}
}

class Profile {
	/** @param {Data} data */
	constructor(data) {
		this.diff = data.sides.length > 1;
		/** @type {Map<number, number>} */
		this.frameByHash = new Map();
		/** @type {Frame[]} In the order of their names. */
		this.frames = data.frames.map(([name, file, kind, label], id) =>
			({name, label: label || name, file, kind, hash: this.addHash(`${name} ${file} ${kind}`, id)}));
		this.sides = data.sides.map((side, i) => new Side(side, this.diff ? i : AFTER, this.frames));

		// Stack i is path[start[i]] up to path[start[i + 1]], outermost first.
		this.start = [0];
		this.path = new Uint32Array(data.depths);
		/** @type {("running"|Wait)[]} By stack. */
		this.state = [];
		/** @type {number[]} By stack, the frame whose self time it is. */
		this.self = [];
		this.hasWaits = this.frames.some(({kind}) => isWait(kind));
		this.unpackStacks(new PackedNumbers(data.stacks));
		this.stacks = this.start.length - 1;
	}

	/**
	 * @param {string} text
	 * @param {number} id
	 */
	addHash(text, id) {
		let hash = 0;

		for (let i = 0; i < text.length; i++)
			hash = (hash * 257 + text.charCodeAt(i)) % 1073741789;
		while (this.frameByHash.has(hash))
			hash++;
		this.frameByHash.set(hash, id);
		return hash;
	}

	/** @param {PackedNumbers} numbers */
	unpackStacks(numbers) {
		for (let previous = 0, at = 0; numbers.more(); this.start.push(at)) {
			const shared = numbers.next();

			this.path.copyWithin(at, previous, previous + shared);
			previous = at;
			at += shared;
			for (let others = numbers.next(); others; others--)
				this.path[at++] = numbers.next();

			const {kind} = this.frames[this.path[at - 1]];

			this.state.push(isWait(kind) ? kind : "running");
			this.self.push(this.path[at - 1 - (isWait(kind) ? numbers.next() : 0)]);
		}
	}

	/**
	 * @param {number} frame
	 * @returns {string} What stands for it in the address.
	 */
	keyOf(frame) {
		return this.frames[frame].hash.toString(36);
	}

	/**
	 * @param {string} key
	 * @returns {number} -1 if there is no such frame.
	 */
	frameOf(key) {
		const frame = this.frameByHash.get(parseInt(key, 36));

		return frame === undefined ? -1 : frame;
	}

	/**
	 * @param {function(number): boolean} wanted Takes a frame.
	 * @returns {Int32Array} By stack, the depth of its outermost such frame, or -1.
	 */
	find(wanted) {
		const depths = new Int32Array(this.stacks).fill(-1);

		for (let stack = 0; stack < this.stacks; stack++) {
			for (let at = this.start[stack]; at < this.start[stack + 1] && depths[stack] < 0; at++) {
				if (wanted(this.path[at]))
					depths[stack] = at - this.start[stack];
			}
		}
		return depths;
	}
}
