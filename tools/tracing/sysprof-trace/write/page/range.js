// SPDX-License-Identifier: GPL-2.0
// Choosing a range of time on a chart: by dragging across it, or by moving two handles.
/* global styled, clamp */
/* exported RangePicker */

/** A shorter drag, in pixels, is a click. */
const MIN_DRAG = 3;

class RangePicker {
	/**
	 * @param {HTMLElement} plot
	 * @param {Side} side
	 * @param {string} title
	 * @param {function(string, boolean): void} onRange Takes the range as the address has it,
	 *	and whether it is a new choice or one more key press in the making of one.
	 */
	constructor(plot, side, title, onRange) {
		this.plot = plot;
		this.side = side;
		this.onRange = onRange;
		/** @type {Slots} */
		this.range = {from: 0, to: side.slots};
		/** The range that the keyboard chose last. */
		this.keyed = "";
		this.shades = [styled("div", "shade"), styled("div", "shade")];
		this.handles = ["Start", "End"].map((end, i) => {
			const handle = styled("div", "handle");

			handle.tabIndex = 0;
			handle.setAttribute("role", "slider");
			handle.setAttribute("aria-label", `${end} of the range ${title}`.trim());
			handle.setAttribute("aria-valuemin", "0");
			handle.setAttribute("aria-valuemax", String(this.seconds(side.slots)));
			handle.onkeydown = event => this.key(event, i ? "to" : "from");
			return handle;
		});
		plot.append(...this.shades, ...this.handles);
		plot.onpointerdown = event => this.drag(event);
	}

	/** @param {number} slot */
	seconds(slot) {
		return slot * this.side.slotWidth / 1e6;
	}

	/** @param {Slots} range */
	describe({from, to}) {
		return `${this.seconds(from).toFixed(3)} to ${this.seconds(to).toFixed(3)} s`;
	}

	/** @returns {string} How to ask sysprof-trace for the same samples. */
	option() {
		const [from, to] = [this.range.from, this.range.to].map(slot =>
			(this.side.start / 1e6 + this.seconds(slot)).toFixed(3));

		return `--time ${from},${to}`;
	}

	/**
	 * @param {Slots} range
	 * @returns {string} As the address has it.
	 */
	format({from, to}) {
		return to - from === this.side.slots ? "" : `${this.seconds(from)}-${this.seconds(to)}`;
	}

	/**
	 * @param {string} text From the address.
	 * @returns {Slots}
	 */
	show(text) {
		const {slots, slotWidth} = this.side;
		const [from, to] = text.split("-").map(part =>
			clamp(Math.round(Number(part) * 1e6 / slotWidth), 0, slots));

		this.range = from < to ? {from, to} : {from: 0, to: slots};
		this.draw(this.range);
		return this.range;
	}

	/** @param {Slots} range */
	draw({from, to}) {
		/** @type {function(number): string} */
		const share = slots => `${100 * slots / this.side.slots}%`;

		this.shades[0].style.width = share(from);
		this.shades[1].style.left = share(to);
		this.shades[1].style.width = share(this.side.slots - to);
		[from, to].forEach((slot, i) => {
			this.handles[i].style.left = share(slot);
			this.handles[i].setAttribute("aria-valuenow", String(this.seconds(slot)));
		});
	}

	/**
	 * @param {MouseEvent} event
	 * @returns {number} With a fraction.
	 */
	slotAt(event) {
		const {left, width} = this.plot.getBoundingClientRect();

		return clamp((event.clientX - left) / width, 0, 1) * this.side.slots;
	}

	/** @param {PointerEvent} start */
	drag(start) {
		const {plot, range} = this;
		// With no range chosen, a drag from the very edge is a drag like any other.
		const handle = this.format(range) ? this.handles.findIndex(made => made === start.target) : -1;
		const anchor = handle < 0 ? Math.round(this.slotAt(start)) : [range.to, range.from][handle];
		/** @type {function(PointerEvent): Slots} */
		const rangeTo = event => {
			const slot = Math.round(this.slotAt(event));
			const from = Math.min(anchor, slot, this.side.slots - 1);

			if (Math.abs(event.clientX - start.clientX) < MIN_DRAG)
				return range;
			return {from, to: Math.max(anchor, slot, from + 1)};
		};

		if (start.button)
			return;
		plot.setPointerCapture(start.pointerId);
		plot.onpointermove = event => this.draw(rangeTo(event));
		plot.onpointerup = plot.onpointercancel = event => {
			plot.onpointermove = plot.onpointerup = plot.onpointercancel = null;
			this.draw(range);
			if (event.type === "pointerup")
				this.onRange(this.format(rangeTo(event)), true);
		};
	}

	/**
	 * @param {KeyboardEvent} event
	 * @param {"from"|"to"} end
	 */
	key(event, end) {
		const {slots} = this.side;
		const {from, to} = this.range;
		const small = event.shiftKey ? 1 : Math.ceil(slots / 100);
		const large = Math.ceil(slots / 10);
		/** @type {Record<string, number>} */
		const steps = {
			ArrowLeft: -small, ArrowDown: -small, ArrowRight: small, ArrowUp: small,
			PageDown: -large, PageUp: large, Home: -slots, End: slots,
		};
		const step = steps[event.key];

		if (!step || event.altKey || event.ctrlKey || event.metaKey)
			return;
		event.preventDefault();

		const isNew = !this.keyed || this.keyed !== this.format(this.range);

		this.keyed = this.format(end === "from" ? {from: clamp(from + step, 0, to - 1), to} :
			{from, to: clamp(to + step, from + 1, slots)});
		this.onRange(this.keyed, isNew);
	}
}
