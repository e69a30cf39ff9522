// SPDX-License-Identifier: GPL-2.0
// The controls change the address, and the page shows what the address says.
/* global Profile, Samples, Measure, Address, Graph, FlameGraph, FunctionTable, CallLists, Timeline */
/* global ThreadMenu, threadTest, stateTest, bestGrouping, searchFrames, showHeading, showLegend, byId */

/** With more thread names than this, their boxes would be too narrow to tell anything. */
const MAX_NAMES_APART = 100;

/**
 * Sets a menu, to its default if it has no such choice.
 * @param {string} id
 * @param {string} value
 * @param {string} fallback
 */
function showMenu(id, value, fallback) {
	const menu = byId(id, HTMLSelectElement);

	menu.value = [...menu.options].some(option => option.value === value) ? value : fallback;
	return menu.value;
}

class Page {
	/** @param {Data} data */
	constructor(data) {
		this.profile = new Profile(data);
		this.sharesAtFirst = data.shares;
		/** @type {Map<string, {inputs: unknown[], result: any}>} */
		this.steps = new Map();
		this.address = new Address(() => this.show());
		this.query = byId("search", HTMLInputElement);
		this.menu = new ThreadMenu(this.profile, thread => this.address.go({thread}));
		this.timeline = new Timeline(this.profile, this.address);
		this.table = new FunctionTable(this.profile, sort => this.address.adjust({sort}),
			frame => this.choose(frame));
		this.calls = new CallLists(frame => this.choose(frame));
		/** @type {FlameGraph?} */
		this.flame = null;

		showLegend(this.profile);
		for (const id of ["compare", "widths"])
			byId(id, HTMLElement).hidden = !this.profile.diff;
		byId("by", HTMLElement).hidden = this.profile.diff;
		byId("state", HTMLElement).hidden = !this.profile.hasWaits;
		this.listen();
		this.show();
	}

	listen() {
		const {address} = this;
		const order = byId("order", HTMLSelectElement);
		const merge = byId("merge", HTMLInputElement);

		for (const menu of ["by", "state", "compare", "widths"].map(id => byId(id, HTMLSelectElement)))
			menu.onchange = () => address.adjust({[menu.id]: menu.value});
		this.query.oninput = () => address.adjust({search: this.query.value});
		order.onchange = () => address.go({order: order.value, zoom: ""});
		merge.onchange = () => address.go({merge: merge.checked ? "yes" : "no"});
		byId("reset", HTMLElement).onclick = () => address.go({zoom: ""});
		byId("all-time", HTMLElement).onclick = () => address.go({range: "", before: ""});
		byId("whole", HTMLElement).onclick = () =>
			address.go({whole: address.state.whole ? "" : "yes", zoom: ""});
		byId("close", HTMLElement).onclick = () => this.choose(-1);
		byId("inspect", HTMLElement).onclick = () => {
			if (this.zoomedFunction() >= 0)
				this.choose(this.zoomedFunction());
		};
		document.onkeydown = event => this.shortcut(event);
	}

	/**
	 * Does a step of show() again only if what it depends on has changed.
	 * @template T
	 * @param {string} name
	 * @param {unknown[]} inputs
	 * @param {function(): T} work
	 * @returns {T}
	 */
	step(name, inputs, work) {
		let last = this.steps.get(name);

		if (!last || last.inputs.some((input, i) => input !== inputs[i]))
			this.steps.set(name, last = {inputs, result: work()});
		return last.result;
	}

	show() {
		const {profile, address: {state}} = this;
		const samples = this.showSelection(state);
		const shares = profile.diff &&
			showMenu("compare", state.compare, this.sharesAtFirst ? "shares" : "time") === "shares";
		const measure = this.step("measure", [samples, shares], () => new Measure(samples, shares));
		const sums = this.step("sums", [samples], () => samples.sums());
		const chosen = profile.frameOf(state.function);
		const matches = this.step("search", [state.search, measure], () =>
			this.showSearch(state.search, measure));

		this.step("table", [measure, matches, state.sort], () =>
			this.table.show(sums.filter(sum => !matches || matches[sum.id]), measure, state.sort));
		this.step("calls", [measure, chosen], () => this.calls.show(chosen, sums, measure));
		this.step("row", [measure, matches, state.sort, chosen], () => this.table.markChosen(chosen, false));
		this.step("reveal", [chosen], () => this.table.markChosen(chosen, true));
		this.showGraph(state, measure, this.marks(matches, chosen), chosen);
	}

	/**
	 * @param {State} state
	 * @returns {Samples}
	 */
	showSelection(state) {
		const key = this.step("menu", [state.thread], () => this.menu.show(state.thread));
		const hasThread = threadTest(key);
		const {threads, grouping, names} = this.step("threads", [key], () => {
			const shown = this.menu.threads.filter(hasThread);
			const frames = new Set(shown.map(thread => thread.frame));

			return {threads: shown, grouping: bestGrouping(shown), names: frames.size};
		});
		const by = /** @type {Grouping} */ (showMenu("by", state.by, grouping));
		const activity = this.profile.hasWaits ? showMenu("state", state.state, "") : "";
		const hasStack = stateTest(this.profile, activity);
		const ranges = this.timeline.showRanges(state);
		// Two builds of a program often differ in name, and should still line up.
		const merged = state.merge ? state.merge === "yes" : this.profile.diff || names > MAX_NAMES_APART;

		byId("merge", HTMLInputElement).checked = merged;
		this.step("timeline", [key, by, activity], () => this.timeline.showThreads(threads, by, key, activity));
		return this.step("samples", [key, activity, JSON.stringify(ranges), merged], () =>
			new Samples(this.profile, hasThread, hasStack, ranges, merged));
	}

	/**
	 * @param {string} query
	 * @param {Measure} measure
	 * @returns {boolean[]?} By frame, whether it matches; null with no search.
	 */
	showSearch(query, measure) {
		const {matches, problem} = searchFrames(this.profile.frames, query);
		const tally = matches && measure.samples.matching(frame => matches[frame]);
		const output = byId("matched", HTMLOutputElement);

		if (this.query.value !== query)
			this.query.value = query;
		this.query.setAttribute("aria-invalid", String(Boolean(problem)));
		if (!tally)
			output.value = problem;
		else if (tally.before || tally.after)
			output.value = `Matched ${measure.summarize(tally)}`;
		else
			output.value = "No function matches";
		return matches;
	}

	/**
	 * @param {boolean[]?} matches
	 * @param {number} chosen
	 * @returns {Marks}
	 */
	marks(matches, chosen) {
		return this.step("marks", [matches, chosen], () => {
			const frames = Uint8Array.from(this.profile.frames, (_, id) =>
				id === chosen ? 2 : Number(Boolean(matches && matches[id])));
			const stacks = matches || chosen >= 0 ? this.profile.find(id => frames[id] > 0) : null;

			return {frames, stacks};
		});
	}

	/**
	 * @param {State} state
	 * @param {Measure} measure
	 * @param {Marks} marks
	 * @param {number} chosen
	 */
	showGraph(state, measure, marks, chosen) {
		const {samples} = measure;
		const step = showMenu("order", state.order, "callers") === "callers" ? 1 : -1;
		const root = state.whole ? -1 : chosen;
		const graph = this.step("graph", [samples, step, root], () => new Graph(samples, {step, root}));
		const widths = this.profile.diff ? showMenu("widths", state.widths, "") : "";
		const scene = {graph, measure, marks, widths, zoom: state.zoom};

		this.step("scene", Object.values(scene), () => {
			if (this.flame)
				this.flame.show(scene);
			else
				this.flame = new FlameGraph(scene, zoom => this.address.go({zoom}),
					frame => this.choose(frame));
		});
		byId("empty", HTMLElement).hidden = graph.lower.items.length > 0;
		byId("whole", HTMLElement).setAttribute("aria-pressed", String(Boolean(state.whole)));
		// A button that is really disabled would drop the focus.
		byId("reset", HTMLElement).setAttribute("aria-disabled", String(!state.zoom));
		byId("inspect", HTMLElement).setAttribute("aria-disabled", String(this.zoomedFunction() < 0));
	}

	/** @returns {number} Its frame, or -1 if the zoom is at no function. */
	zoomedFunction() {
		const call = this.flame && this.flame.layout.focus.call;

		return call && call.parent && this.profile.frames[call.frame].kind !== "thread" ? call.frame : -1;
	}

	/** @param {number} frame -1 for none. */
	choose(frame) {
		const focused = document.activeElement;

		if (frame >= 0)
			this.address.go({function: this.profile.keyOf(frame), zoom: ""});
		else if (this.address.state.function)
			this.address.go({function: "", whole: "", zoom: ""});
		if (focused && focused.closest("[hidden]"))
			byId("cursor", HTMLElement).focus();
	}

	/** @param {KeyboardEvent} event */
	shortcut(event) {
		const {address} = this;
		const target = event.target instanceof Element ? event.target : document.body;

		if (event.altKey || event.ctrlKey || event.metaKey)
			return;
		if (event.key === "/" && target !== this.query) {
			event.preventDefault();
			this.query.focus();
			this.query.select();
		} else if (event.key !== "Escape") {
			return;
		} else if (target === this.query) {
			address.adjust({search: ""});
		} else if (target.closest("#timeline")) {
			address.go({range: "", before: ""});
		} else if (address.state.zoom) {
			address.go({zoom: ""});
		} else {
			this.choose(-1);
		}
	}
}

function start() {
	/** @type {Data} */
	const data = JSON.parse(byId("profile", HTMLScriptElement).text);

	showHeading(data);
	return new Page(data);
}

start();
