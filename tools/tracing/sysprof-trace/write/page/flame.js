// SPDX-License-Identifier: GPL-2.0
// The flame graph: painting, the pointer, the keyboard and the tooltip.
/* global Layout, byId, element, clamp, showTip, hideTip, nameOffset, nameElement */
/* global MARK_COLOURS, kindColour, changeColour, isWait */
/* exported FlameGraph */

/**
 * @typedef {object} Scene
 * @property {Graph} graph
 * @property {string} zoom
 * @property {Measure} measure
 * @property {Marks} marks
 * @property {string} widths In a diff, whose time a box's width shows.
 */

const ROW_HEIGHT = 19;
const MIN_LABEL_WIDTH = 28;
const MIN_MARK_WIDTH = 4;
const PADDING = 8;

/** @type {Frame} */
const ROOT_FRAME = {name: "all", label: "all", file: "", kind: "thread", hash: 0};

class FlameGraph {
	/**
	 * @param {Scene} scene
	 * @param {function(string): void} onZoom
	 * @param {function(number): void} onChoose Takes a frame.
	 */
	constructor(scene, onZoom, onChoose) {
		this.scene = scene;
		this.onZoom = onZoom;
		this.onChoose = onChoose;
		this.scroller = byId("graph", HTMLElement);
		this.area = byId("rows", HTMLElement);
		// The graph's one stop for Tab. It outlasts the boxes, so it keeps the focus.
		this.cursor = byId("cursor", HTMLButtonElement);
		/** @type {{clientX: number, clientY: number}?} Where it is, if the tooltip is its. */
		this.pointer = null;
		this.usingKeys = false;
		this.layout = this.makeLayout();
		this.current = this.layout.focus;
		this.listen();
		this.draw();
		this.scrollToFocus();
		this.revealMarks();
	}

	listen() {
		this.scroller.onscroll = () => this.paint();
		addEventListener("scroll", () => this.updateTip());
		this.area.onmousemove = event => this.point(event);
		this.area.onmouseleave = () => this.point(null);
		this.area.onmousedown = event => event.preventDefault();
		this.area.onclick = event => {
			// A click from the keyboard or a screen reader has no position.
			const box = event.target === this.cursor ? this.current : this.boxAt(event);

			if (!box)
				return;
			this.current = box;
			this.cursor.focus({preventScroll: true});
			this.point(event.target === this.cursor ? null : event);
			this.usingKeys = event.target === this.cursor;
			this.onZoom(this.scene.graph.zoomTo(box.tree, box.call));
			this.updateTip();
		};
		this.cursor.onkeydown = event => this.key(event);
		this.cursor.onfocus = () => this.moveCursor(this.current);
		this.cursor.onblur = () => {
			this.usingKeys = false;
			this.updateTip();
		};
		matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.paint());
		new ResizeObserver(() => {
			if (this.area.clientWidth !== this.layout.width)
				this.show(this.scene);
			this.paint();
		}).observe(this.scroller);
	}

	makeLayout() {
		const {graph, zoom, measure, marks, widths} = this.scene;

		return new Layout(graph, zoom, this.area.clientWidth, tally => {
			const {before, after} = measure.amounts(tally);

			return (widths === "after" ? 0 : before) + (widths === "before" ? 0 : after);
		}, marks);
	}

	/** @param {Scene} scene */
	show(scene) {
		const {scene: {zoom, marks}, layout: {focus}, current} = this;

		this.scene = scene;
		this.layout = this.makeLayout();

		const {call, row, tree} = this.layout.focus;
		const moved = scene.zoom !== zoom || call.frame !== focus.call.frame || row !== focus.row ||
			tree.shape.step !== focus.tree.shape.step;
		const kept = (this.layout.rows[current.row] || []).find(box => box.call === current.call);

		this.current = !moved && kept || this.layout.focus;
		this.draw();
		if (moved)
			this.scrollToFocus();
		if (scene.marks !== marks || moved && !call.parent)
			this.revealMarks();
	}

	draw() {
		this.area.style.height = `${this.layout.rows.length * ROW_HEIGHT}px`;
		this.placeCursor();
		this.paint();
	}

	/**
	 * @param {Box} box
	 * @param {number} margin The rows to show on either side of it, if there is room.
	 */
	scrollTo(box, margin) {
		const room = this.scroller.clientHeight - ROW_HEIGHT;
		const gap = Math.min(margin * ROW_HEIGHT, room / 2);
		const top = this.area.offsetTop + box.row * ROW_HEIGHT;

		this.scroller.scrollTop = clamp(this.scroller.scrollTop, top - room + gap, top - gap);
		this.paint();
	}

	scrollToFocus() {
		this.scrollTo(this.layout.focus, this.scene.graph.upper ? Infinity : 8);
	}

	/** Scrolls to the widest box of the chosen function, or else of the search. */
	revealMarks() {
		if (this.scene.graph.upper || !this.scene.marks.stacks)
			return;

		const [widest] = this.layout.rows.flat().filter(box => this.mark(box))
			.sort((a, b) => this.mark(b) - this.mark(a) || b.width - a.width);

		if (widest)
			this.scrollTo(widest, 3);
	}

	/** @param {Box} box */
	frame(box) {
		return this.scene.graph.samples.profile.frames[box.call.frame] || ROOT_FRAME;
	}

	/**
	 * A thread's box is wider than its row in the table, which has only samples with no frames.
	 * @param {Box} box
	 */
	mark(box) {
		return box.call.parent && this.frame(box).kind === "thread" ? 0 :
			this.scene.marks.frames[box.call.frame] || 0;
	}

	/** @param {Box} box */
	colour(box) {
		const {graph, measure} = this.scene;

		if (this.mark(box))
			return MARK_COLOURS[this.mark(box)];
		if (graph.samples.profile.diff)
			return changeColour(measure.growth(box.call.tally));
		return kindColour(this.frame(box).kind, this.frame(box).hash);
	}

	/**
	 * @param {Box} box
	 * @returns {number} How much of it, from the right, has the colour of waiting.
	 */
	waitingPart(box) {
		const {waiting, after} = box.call.tally;

		return this.mark(box) || this.scene.graph.samples.profile.diff ? 0 : waiting / (after || 1);
	}

	/**
	 * @param {Box} box
	 * @returns {{left: number, width: number}} In whole pixels.
	 */
	span(box) {
		const exact = Math.round(box.x + box.width) - Math.round(box.x);
		const width = Math.max(exact > 3 ? exact - 1 : exact, this.mark(box) ? MIN_MARK_WIDTH : 1);

		return {left: Math.min(Math.round(box.x), this.layout.width - width), width};
	}

	/** Paints only the rows in view: a stack may be higher than a canvas can be. */
	paint() {
		const first = Math.max(0, Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - 4);
		const rows = this.layout.rows.slice(first, first + this.scroller.clientHeight / ROW_HEIGHT + 9);
		const canvas = byId("boxes", HTMLCanvasElement);
		const pen = canvas.getContext("2d");
		const labels = document.createDocumentFragment();
		const {fontSize, fontFamily, color: veil} = getComputedStyle(canvas);

		if (!pen)
			return;
		canvas.width = this.layout.width * devicePixelRatio;
		canvas.height = rows.length * ROW_HEIGHT * devicePixelRatio;
		canvas.style.top = `${first * ROW_HEIGHT}px`;
		canvas.style.width = `${this.layout.width}px`;
		pen.scale(devicePixelRatio, devicePixelRatio);
		pen.font = `${fontSize} ${fontFamily}`;

		for (const box of rows.flat().sort((a, b) => this.mark(a) - this.mark(b))) {
			const {left, width} = this.span(box);
			const offset = width >= MIN_LABEL_WIDTH ? nameOffset(this.frame(box)) : "";
			/** @type {function(string, number): void} */
			const fill = (colour, part) => {
				const from = left + Math.round((1 - part) * width);

				pen.fillStyle = colour;
				pen.fillRect(from, (box.row - first) * ROW_HEIGHT, left + width - from, ROW_HEIGHT - 1);
			};

			fill(this.colour(box), 1);
			if (this.waitingPart(box))
				fill(kindColour("blocked", this.frame(box).hash), this.waitingPart(box));
			if (box.outer)
				fill(veil, 1);
			// A part of an offset would say nothing.
			if (width >= Math.max(MIN_LABEL_WIDTH, offset ? pen.measureText(offset).width + PADDING : 0))
				labels.append(this.label(box));
		}
		byId("labels", HTMLElement).replaceChildren(labels);
		this.updateTip();
	}

	/**
	 * @param {HTMLElement} cover
	 * @param {Box} box
	 */
	place(cover, box) {
		const {left, width} = this.span(box);

		cover.style.left = `${left}px`;
		cover.style.top = `${box.row * ROW_HEIGHT}px`;
		cover.style.width = `${width}px`;
	}

	/** @param {Box} box */
	label(box) {
		const label = element("div", nameElement(this.frame(box)));

		this.place(label, box);
		return label;
	}

	placeCursor() {
		this.place(this.cursor, this.current);
		this.cursor.setAttribute("aria-label", this.describe(this.current).join(". "));
	}

	/** @param {Box} box */
	moveCursor(box) {
		this.current = box;
		this.pointer = null;
		this.usingKeys = true;
		this.placeCursor();
		this.scrollTo(box, 1);
	}

	/** @param {KeyboardEvent} event */
	key(event) {
		const {current, layout} = this;
		const row = layout.rows[current.row];
		const {tree, call: {parent}} = layout.focus;
		/** @type {function(Box|undefined): void} */
		const go = box => this.moveCursor(box || current);
		/** @type {Record<string, function(): unknown>} */
		const actions = {
			ArrowLeft: () => go(row[row.indexOf(current) - 1]),
			ArrowRight: () => go(row[row.indexOf(current) + 1]),
			ArrowUp: () => go(layout.touching(current, -1)),
			ArrowDown: () => go(layout.touching(current, 1)),
			Home: () => go(row[0]),
			End: () => go(row[row.length - 1]),
			Backspace: () => parent && this.onZoom(this.scene.graph.zoomTo(tree, parent)),
			c: () => this.frame(current).kind !== "thread" && this.onChoose(current.call.frame),
		};

		if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey)
			return;
		event.preventDefault();
		actions[event.key]();
	}

	/** @param {{clientX: number, clientY: number}} pointer */
	boxAt({clientX, clientY}) {
		const origin = this.area.getBoundingClientRect();
		const row = this.layout.rows[Math.floor((clientY - origin.top) / ROW_HEIGHT)] || [];
		const x = Math.floor(clientX - origin.left);
		const hits = row.filter(box => {
			const {left, width} = this.span(box);

			return x >= left && x < left + width + Number(width > 2);
		});

		// What was painted last is on top.
		return hits.sort((a, b) => this.mark(a) - this.mark(b)).pop();
	}

	/**
	 * @param {Box} box
	 * @returns {string[]}
	 */
	describe(box) {
		const {name, label, file, kind} = this.frame(box);
		const isCode = kind !== "thread" && kind !== "marker" && !isWait(kind);
		const place = isCode ? [file ? `${file} (${kind})` : kind] : [];

		return [label, ...place, ...this.scene.measure.describe(box.call.tally), name === label ? "" : name]
			.filter(line => line);
	}

	/** @param {MouseEvent?} event */
	point(event) {
		this.pointer = event && {clientX: event.clientX, clientY: event.clientY};
		this.updateTip();
	}

	updateTip() {
		const box = this.pointer && this.boxAt(this.pointer);
		const cursor = this.cursor.getBoundingClientRect();
		const view = this.scroller.getBoundingClientRect();

		if (this.pointer && box)
			showTip(this.describe(box), this.pointer.clientX + 12, this.pointer.clientY + 18, false);
		else if (this.usingKeys && cursor.bottom > view.top && cursor.top < view.bottom)
			showTip(this.describe(this.current), cursor.left, cursor.top - 4, true);
		else
			hideTip();
	}
}
