// SPDX-License-Identifier: GPL-2.0
// The flame graph: layout, painting, zoom and the tooltip.
/* global byId, element, percent, points, plural, MATCH_COLOUR, kindColour, changeColour */
/* exported FlameGraph */

/** @typedef {{call: Call, x: number, width: number}} Box */

const ROW_HEIGHT = 19;
const MIN_BOX_WIDTH = 0.5;
const MIN_LABEL_WIDTH = 28;

/** @type {Frame} */
const ROOT_FRAME = {name: "all", file: "", kind: "thread"};

class FlameGraph {
	/** @param {View} view */
	constructor(view) {
		this.view = view;
		this.focus = view.root;
		this.widths = "both";
		/** @type {boolean[]} */
		this.matches = [];
		/** @type {Box[][]} */
		this.rows = [];
		this.scroller = byId("graph", HTMLElement);
		this.area = byId("rows", HTMLElement);
		this.tip = byId("tip", HTMLElement);
		this.reset = byId("reset", HTMLButtonElement);

		this.reset.onclick = () => this.zoom(this.view.root);
		this.scroller.onscroll = () => this.paint();
		this.area.onmousemove = event => this.showTip(event);
		this.area.onmouseleave = () => { this.tip.hidden = true; };
		this.area.onclick = event => {
			const box = this.boxAt(event);

			if (box)
				this.zoom(box.call);
		};
		new ResizeObserver(() => this.layOut()).observe(this.scroller);
	}

	/** @param {View} view */
	show(view) {
		this.view = view;
		this.scroller.scrollTop = 0;
		this.zoom(view.root);
	}

	/** @param {Call} call */
	zoom(call) {
		this.focus = call;
		this.reset.disabled = !call.parent;
		this.tip.hidden = true;
		this.layOut();
	}

	/** @param {boolean[]} matches By frame. */
	highlight(matches) {
		this.matches = matches;
		this.paint();
	}

	/** @param {Call} call */
	frame(call) {
		return this.view.profile.frames[call.frame] || ROOT_FRAME;
	}

	/** @param {Call} call */
	weight(call) {
		const {before, after} = this.view.share(call.count);

		return (this.widths === "after" ? 0 : before) + (this.widths === "before" ? 0 : after);
	}

	layOut() {
		const width = this.area.clientWidth;
		const scale = width / (this.weight(this.focus) || 1);
		let row = [{call: this.focus, x: 0, width}];

		this.rows = [];
		for (let call = this.focus.parent; call; call = call.parent)
			this.rows.unshift([{call, x: 0, width}]);
		while (row.length) {
			this.rows.push(row);
			row = row.flatMap(box => this.boxesUnder(box, scale));
		}
		this.area.style.height = `${this.rows.length * ROW_HEIGHT}px`;
		this.paint();
	}

	/**
	 * @param {Box} box
	 * @param {number} scale
	 * @returns {Box[]}
	 */
	boxesUnder(box, scale) {
		const boxes = [];
		let x = box.x;

		for (const call of this.view.callees(box.call)) {
			const width = this.weight(call) * scale;

			if (width >= MIN_BOX_WIDTH)
				boxes.push({call, x, width});
			x += width;
		}
		return boxes;
	}

	/** @param {Call} call */
	colour(call) {
		if (this.matches[call.frame])
			return MATCH_COLOUR;
		if (this.view.profile.diff)
			return changeColour(this.view.share(call.count));
		return kindColour(this.frame(call).kind, this.frame(call).name);
	}

	/** Paints only the rows in view: a stack may be higher than a canvas can be. */
	paint() {
		const first = Math.max(0, Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - 4);
		const rows = this.rows.slice(first, first + this.scroller.clientHeight / ROW_HEIGHT + 9);
		const canvas = byId("boxes", HTMLCanvasElement);
		const pen = canvas.getContext("2d");
		const labels = document.createDocumentFragment();

		if (!pen)
			return;
		canvas.width = this.area.clientWidth * devicePixelRatio;
		canvas.height = rows.length * ROW_HEIGHT * devicePixelRatio;
		canvas.style.top = `${first * ROW_HEIGHT}px`;
		canvas.style.width = `${this.area.clientWidth}px`;
		pen.scale(devicePixelRatio, devicePixelRatio);

		for (const box of rows.flat()) {
			pen.globalAlpha = box.call.depth < this.focus.depth ? 0.6 : 1;
			pen.fillStyle = this.colour(box.call);
			pen.fillRect(box.x, (box.call.depth - first) * ROW_HEIGHT,
				box.width > 3 ? box.width - 1 : box.width, ROW_HEIGHT - 1);
			if (box.width >= MIN_LABEL_WIDTH)
				labels.append(this.label(box));
		}
		byId("labels", HTMLElement).replaceChildren(labels);
	}

	/** @param {Box} box */
	label(box) {
		const label = element("button", this.frame(box.call).name);

		label.style.left = `${box.x}px`;
		label.style.top = `${box.call.depth * ROW_HEIGHT}px`;
		label.style.width = `${box.width - 1}px`;
		// A click from the keyboard has no position to look up.
		label.onclick = event => {
			event.stopPropagation();
			this.zoom(box.call);
		};
		return label;
	}

	/** @param {MouseEvent} event */
	boxAt(event) {
		const origin = this.area.getBoundingClientRect();
		const row = this.rows[Math.floor((event.clientY - origin.top) / ROW_HEIGHT)] || [];
		const x = event.clientX - origin.left;

		return row.find(box => x >= box.x && x < box.x + Math.max(box.width, 1));
	}

	/** @param {Call} call */
	describe(call) {
		const {name, file, kind} = this.frame(call);
		const share = this.view.share(call.count);
		const after = `${plural(call.count.after, "sample")}, ${percent(share.after)}`;
		const lines = [name];

		if (kind !== "thread" && kind !== "marker")
			lines.push(file ? `${file} (${kind})` : kind);
		if (this.view.profile.diff)
			lines.push(`Before: ${plural(call.count.before, "sample")}, ${percent(share.before)}`,
				`After: ${after}`, `Change: ${points(share.after - share.before)}`);
		else
			lines.push(after);
		return lines.join("\n");
	}

	/** @param {MouseEvent} event */
	showTip(event) {
		const box = this.boxAt(event);
		const tip = this.tip;

		tip.hidden = !box;
		if (!box)
			return;
		tip.textContent = this.describe(box.call);
		// Measure it where the window's edge does not squeeze it.
		tip.style.left = "0";
		tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8)}px`;
		tip.style.top = `${Math.min(event.clientY + 18, innerHeight - tip.offsetHeight - 8)}px`;
	}
}
