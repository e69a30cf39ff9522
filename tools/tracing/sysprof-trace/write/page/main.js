// SPDX-License-Identifier: GPL-2.0
// The heading and the controls.
/* global Profile, View, FlameGraph, FunctionTable */
/* global byId, element, percent, plural, kindColour, changeColour */

/** @typedef {{label: string, ids: Set<number>}} ThreadChoice */

const MAX_OPEN_TOTALS = 10;
const MAX_THREADS_OF_A_NAME = 64;

/** @param {Data} data */
function showHeading(data) {
	document.title = byId("title", HTMLElement).textContent = data.title;
	for (const totals of data.totals) {
		const [summary, ...lines] = totals.trim().split("\n");
		const details = element("details", element("summary", summary),
			element("ul", ...lines.map(line => element("li", line))));

		details.open = data.totals.length * lines.length <= MAX_OPEN_TOTALS;
		byId("totals", HTMLElement).append(details);
	}
}

/** @param {Profile} profile */
function showLegend(profile) {
	/** @type {Kind[]} */
	const kinds = ["user", "kernel", "guest user", "guest kernel"];
	const entries = profile.diff ? [
		["grew", changeColour({before: 0, after: 1})],
		["same", changeColour({before: 1, after: 1})],
		["shrank", changeColour({before: 1, after: 0})],
	] : kinds.filter(kind => profile.frames.some(frame => frame.kind === kind))
		.map(kind => [kind, kindColour(kind, "")]);

	for (const [text, colour] of entries) {
		const swatch = element("i");

		swatch.style.background = colour;
		byId("legend", HTMLElement).append(element("li", swatch, text));
	}
}

/**
 * @param {Profile} profile
 * @returns {ThreadChoice[]} All threads; then by name, busiest first; and where
 *	threads share a name, the busiest of them.
 */
function threadChoices(profile) {
	const samples = profile.threads.map(() => 0);
	/** @type {Map<string, number[]>} */
	const byName = new Map();
	/** @type {function(number[]): number} */
	const sum = ids => ids.reduce((total, id) => total + samples[id], 0);
	/** @type {function(string, number[]): ThreadChoice} */
	const choice = (name, ids) => ({label: `${name}: ${plural(sum(ids), "sample")}`, ids: new Set(ids)});
	/** @type {function(number): string} */
	const tid = id => profile.threads[id].tid ? ` (${profile.threads[id].tid})` : "";
	const choices = [{label: "All threads", ids: new Set(profile.threads.keys())}];

	profile.thread.forEach((id, i) => { samples[id] += profile.before[i] + profile.after[i]; });
	profile.threads.forEach(({name}, id) => {
		const ids = byName.get(name) || [];

		ids.push(id);
		byName.set(name, ids);
	});
	for (const [name, ids] of [...byName].sort((a, b) => sum(b[1]) - sum(a[1]))) {
		if (ids.length > 1)
			choices.push(choice(`${name} (${ids.length} threads)`, ids));
		for (const id of ids.sort((a, b) => samples[b] - samples[a]).slice(0, MAX_THREADS_OF_A_NAME))
			choices.push(choice((ids.length > 1 ? "\u2003" : "") + name + tid(id), [id]));
	}
	return choices;
}

/**
 * Plain text is the default because names are full of brackets and stars.
 * @param {string} query
 * @returns {function(string): boolean}
 * @throws {SyntaxError}
 */
function matcher(query) {
	if (/^\/.+\/$/.test(query)) {
		const pattern = new RegExp(query.slice(1, -1));

		return name => pattern.test(name);
	}
	return name => name.toLowerCase().includes(query.toLowerCase());
}

class Page {
	/** @param {Profile} profile */
	constructor(profile) {
		const widths = byId("widths", HTMLSelectElement);

		this.profile = profile;
		this.choices = threadChoices(profile);
		this.query = byId("search", HTMLInputElement);
		this.order = byId("order", HTMLSelectElement);
		this.thread = byId("thread", HTMLSelectElement);
		for (const {label} of this.choices)
			this.thread.append(element("option", label));

		this.view = this.select();
		this.graph = new FlameGraph(this.view);
		this.table = new FunctionTable(this.view, frame => this.pick(frame));
		this.table.show(this.view);

		this.query.oninput = () => this.table.filter(this.search());
		this.order.onchange = this.thread.onchange = () => this.reselect();
		widths.hidden = !profile.diff;
		widths.onchange = () => {
			this.graph.widths = widths.value;
			this.graph.layOut();
		};
		document.onkeydown = event => this.shortcut(event);
	}

	select() {
		const {ids} = this.choices[this.thread.selectedIndex];

		return new View(this.profile, id => ids.has(id), this.order.value === "callees");
	}

	reselect() {
		this.view = this.select();
		this.graph.show(this.view);
		this.table.show(this.view);
		this.search();
	}

	/** @param {Frame} frame A function to find in the graph. */
	pick(frame) {
		this.query.value = `/^${frame.name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$/`;
		this.search();
	}

	/** @returns {boolean[]} By frame, whether it matches; empty with no search. */
	search() {
		const matched = byId("matched", HTMLOutputElement);
		/** @type {boolean[]} */
		let matches = [];

		matched.value = "";
		try {
			if (this.query.value)
				matches = this.profile.frames.map(frame => frame.name).map(matcher(this.query.value));
		} catch (error) {
			matched.value = "Not a valid regular expression";
		}
		if (matches.length) {
			const {before, after} = this.view.share(this.view.matching(matches));

			matched.value = this.profile.diff ?
				`Matched ${percent(before)} before, ${percent(after)} after` :
				`Matched ${percent(after)}`;
		}
		this.graph.highlight(matches);
		return matches;
	}

	/** @param {KeyboardEvent} event */
	shortcut(event) {
		if (event.target === this.query)
			return;
		if (event.key === "Escape") {
			this.graph.zoom(this.view.root);
		} else if (event.key === "/") {
			event.preventDefault();
			this.query.select();
		}
	}
}

function start() {
	/** @type {Data} */
	const data = JSON.parse(byId("profile", HTMLScriptElement).text);
	const profile = new Profile(data);

	showHeading(data);
	showLegend(profile);
	return new Page(profile);
}

start();
