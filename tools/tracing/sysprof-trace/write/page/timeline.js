// SPDX-License-Identifier: GPL-2.0
// The timeline: a stacked chart of CPU use, with waiting threads above it, and its legend.
/* global RangePicker, groupThreads, groupLabel, byId, element, styled, swatch, clamp, plural, showTip, hideTip */
/* global SERIES_COLOURS, OTHERS_COLOUR, stateTest */
/* exported Timeline, bestGrouping */

/**
 * @typedef {object} Series
 * @property {string} label
 * @property {string} colour
 * @property {boolean} waiting
 * @property {Float64Array} times By slot.
 */

const MIN_COLUMN_WIDTH = 3;
/** With fewer samples of a busy CPU in a column, the chart would show chance more than load. */
const SAMPLES_PER_COLUMN = 20;
const MIN_COLUMNS = 16;
const MIN_CHART_SHARE = 0.3;
const MIN_TICK_SPACING = 90;
const WAITING_OPACITY = 0.4;

/**
 * @param {Thread[]} threads
 * @returns {Grouping} Processes; but threads if there is only one process, and names if
 *	most of the time would be that of "others".
 */
function bestGrouping(threads) {
	const groups = groupThreads(threads, "pid");
	const processes = groups.filter(group => group.threads[0].pid);
	/** @type {function(Group[]): number} */
	const time = some => some.reduce((sum, group) => sum + group.time, 0);

	if (!processes.length || time(groups.slice(0, SERIES_COLOURS.length)) < time(groups) / 2)
		return "name";
	return processes.length === 1 && groupThreads(processes[0].threads, "tid").length > 1 ? "tid" : "pid";
}

/**
 * @param {number} value
 * @returns {number[]} Those of 1, 2, 5, 10, 20 and so on between the powers of ten around it.
 */
function roundNumbers(value) {
	return [1, 2, 5, 10].map(factor => Number(`${factor}e${Math.floor(Math.log10(value))}`));
}

/**
 * @param {number} load
 * @param {boolean} waiting Not all of it is on CPUs.
 */
function describeLoad(load, waiting) {
	const rounded = Number(load.toPrecision(2));

	return `${rounded} ${waiting ? "thread" : "CPU"}${rounded === 1 ? "" : "s"}`;
}

/** The chart of one side. */
class Chart {
	/**
	 * @param {Side} side
	 * @param {string} title
	 * @param {function(string, boolean): void} onRange
	 */
	constructor(side, title, onRange) {
		this.side = side;
		this.title = title;
		/** @type {Series[]} */
		this.series = [];
		this.canvas = element("canvas");
		this.level = styled("div", "level");
		this.axis = styled("div", "axis");
		this.plot = styled("div", "plot", this.canvas, this.level);
		this.picker = new RangePicker(this.plot, side, title, onRange);
		this.plot.onmousemove = event => this.showTip(event);
		this.plot.onmouseleave = hideTip;
		byId("charts", HTMLElement).append(this.plot, this.axis);
		new ResizeObserver(() => this.paint()).observe(this.plot);
	}

	/**
	 * @param {Group[]} groups Those with colours of their own.
	 * @param {Thread[]} threads All that are shown, of either side.
	 * @param {Profile} profile
	 * @param {string} state As stateTest() takes it.
	 */
	show(groups, threads, profile, state) {
		const shown = new Set(threads);
		const ours = this.side.threads.filter(thread => shown.has(thread));
		const named = groups.map(group => new Set(group.threads));
		const others = ours.filter(thread => !named.some(group => group.has(thread)));
		const hasStack = stateTest(profile, state);

		this.series = (profile.hasWaits && state !== "running" ? [false, true] : [false]).flatMap(waiting => {
			/** @type {function(number): boolean} */
			const counts = stack => hasStack(stack) && waiting === (profile.state[stack] !== "running");

			return groups.map((group, i) => ({
				label: groupLabel(group), colour: SERIES_COLOURS[i], waiting,
				times: this.sum(ours.filter(thread => named[i].has(thread)), counts),
			})).concat({label: "others", colour: OTHERS_COLOUR, waiting, times: this.sum(others, counts)});
		});
		this.paint();
	}

	/**
	 * @param {Thread[]} threads
	 * @param {function(number): boolean} counts Takes a stack.
	 * @returns {Float64Array} Their time, by slot.
	 */
	sum(threads, counts) {
		const times = new Float64Array(this.side.slots);
		const changes = new Float64Array(this.side.slots + 2);
		let waits = 0;

		for (const thread of threads) {
			for (let cell = thread.from; cell < thread.to; cell++) {
				if (!counts(this.side.stack[cell]))
					continue;
				if (cell < thread.longWaits)
					this.spread(cell, times);
				else
					this.spreadWait(cell, changes);
			}
		}
		return times.map((time, slot) => time + Math.round(waits += changes[slot]));
	}

	/**
	 * A sample that stands for more time than a slot has is spread over those around it.
	 * @param {number} cell
	 * @param {Float64Array} times
	 */
	spread(cell, times) {
		const {slots, slotWidth, slot, time, samples} = this.side;
		const count = Math.min(Math.ceil(time[cell] / (samples[cell] || 1) / slotWidth), slots);
		const from = clamp(slot[cell] - Math.floor((count - 1) / 2), 0, slots - count);

		for (let at = from; at < from + count; at++)
			times[at] += time[cell] / count;
	}

	/**
	 * A long wait is noted only where it begins and ends.
	 * @param {number} cell
	 * @param {Float64Array} changes By slot, how much more time it has than the one before.
	 */
	spreadWait(cell, changes) {
		const {slotWidth, slot, time} = this.side;

		for (const [edge, sign] of [[slot[cell], 1], [slot[cell] + time[cell] / slotWidth, -1]]) {
			changes[Math.floor(edge)] += sign * (1 - edge % 1) * slotWidth;
			changes[Math.floor(edge) + 1] += sign * (edge % 1) * slotWidth;
		}
	}

	/** @returns {Slots[]} They differ by one slot at most, so that the last is no stub. */
	columns() {
		const {slots, slotWidth, grain} = this.side;
		const steady = Math.max(MIN_COLUMNS, slots * slotWidth / (SAMPLES_PER_COLUMN * grain));
		const count = Math.floor(clamp(Math.min(steady, this.plot.clientWidth / MIN_COLUMN_WIDTH), 1, slots));

		return Array.from({length: count}, (_, i) =>
			({from: Math.floor(i * slots / count), to: Math.floor((i + 1) * slots / count)}));
	}

	/**
	 * @param {Slots} column
	 * @returns {number[]} By series, how many CPUs it kept busy, or how many of its threads waited.
	 */
	loads({from, to}) {
		return this.series.map(({times}) =>
			times.subarray(from, to).reduce((a, b) => a + b, 0) / ((to - from) * this.side.slotWidth));
	}

	paint() {
		const pen = this.canvas.getContext("2d");
		const width = this.canvas.width = Math.round(this.plot.clientWidth * devicePixelRatio);
		const height = this.canvas.height = Math.round(this.plot.clientHeight * devicePixelRatio);
		const columns = this.columns();
		const loads = columns.map(column => this.loads(column));
		const peak = Math.max(...loads.map(column => column.reduce((a, b) => a + b, 0)));

		if (!pen)
			return;
		columns.forEach(({from, to}, i) => {
			const [left, right] = [from, to].map(slot => Math.round(slot / this.side.slots * width));
			let bottom = height;

			loads[i].forEach((load, series) => {
				const rise = load && load / peak * height;

				pen.globalAlpha = this.series[series].waiting ? WAITING_OPACITY : 1;
				pen.fillStyle = this.series[series].colour;
				pen.fillRect(left, bottom - rise, right - left, rise);
				bottom -= rise;
			});
		});
		this.drawLevel(peak || 1);
		this.drawAxis();
	}

	/**
	 * The line is at a round load, and not at the peak, which is partly chance.
	 * @param {number} peak
	 */
	drawLevel(peak) {
		const [load] = roundNumbers(peak).filter(round => round <= 1.001 * peak).slice(-1);
		const text = describeLoad(load, this.series.some(({waiting}) => waiting));

		this.level.style.height = `${Math.round(100 * load / peak)}%`;
		this.level.replaceChildren(element("span", this.title ? `${this.title}: ${text}` : text));
	}

	drawAxis() {
		const seconds = this.picker.seconds(this.side.slots);
		const least = seconds * MIN_TICK_SPACING / (this.plot.clientWidth || 1);
		const step = roundNumbers(least).find(round => round >= least) || least;

		this.axis.replaceChildren();
		for (let i = 0; i * step < seconds - least / 2; i++) {
			const tick = element("span", `${Number((i * step).toPrecision(6))} s`);

			tick.style.left = `${100 * i * step / seconds}%`;
			this.axis.append(tick);
		}
	}

	/** @param {MouseEvent} event */
	showTip(event) {
		const slot = Math.min(Math.floor(this.picker.slotAt(event)), this.side.slots - 1);
		const [column] = this.columns().filter(({to}) => slot < to);
		const lines = this.loads(column).flatMap((load, i) => {
			const {label, waiting} = this.series[i];

			return load ? `${label}: about ${describeLoad(load, waiting)}${waiting ? " waiting" : ""}` : [];
		});

		showTip([this.picker.describe(column), ...lines], event.clientX + 12,
			this.plot.getBoundingClientRect().bottom + 18, false);
	}
}

class Timeline {
	/**
	 * @param {Profile} profile
	 * @param {Address} address
	 */
	constructor(profile, address) {
		const longest = Math.max(...profile.sides.map(side => side.slots * side.slotWidth));

		this.profile = profile;
		this.address = address;
		this.legend = byId("series", HTMLElement);
		/** @type {("before"|"range")[]} For each chart, its part of the address. */
		this.parts = profile.diff ? ["before", "range"] : ["range"];
		this.charts = profile.sides.map((side, i) =>
			new Chart(side, profile.diff ? ["Before", "After"][i] : "", (range, isNew) =>
				address[isNew ? "go" : "adjust"]({[this.parts[i]]: range})));
		// The charts of a diff have one scale of time, unless that leaves too little of one.
		for (const {side, plot, axis} of this.charts) {
			const share = side.slots * side.slotWidth / longest;

			plot.style.width = axis.style.width = `${100 * Math.max(share, MIN_CHART_SHARE)}%`;
		}
		// A trace may have no time stamps.
		byId("timeline", HTMLElement).hidden = profile.sides.every(side => side.slots < 2);
	}

	/**
	 * @param {Thread[]} threads
	 * @param {Grouping} by
	 * @param {string} chosen The key of the group that the page shows.
	 * @param {string} state As stateTest() takes it.
	 */
	showThreads(threads, by, chosen, state) {
		const groups = groupThreads(threads, by);
		const named = groups.slice(0, SERIES_COLOURS.length);
		const others = groups.length - named.length;
		const focused = [...this.legend.querySelectorAll("button")].find(b => b === document.activeElement);
		const buttons = named.map((group, i) => {
			const {key} = group;
			const label = groupLabel(group);
			const button = element("button", swatch(SERIES_COLOURS[i]), label);

			button.value = key;
			button.title = key === chosen ? "Show all threads" : `Show only ${label}`;
			button.setAttribute("aria-pressed", String(key === chosen));
			button.onclick = () => this.address.go({thread: key === chosen ? "" : key});
			return button;
		});

		this.charts.forEach(chart => chart.show(named, threads, this.profile, state));
		this.legend.replaceChildren(...buttons);
		if (others)
			this.legend.append(element("span", swatch(OTHERS_COLOUR), plural(others, "other")));
		if (focused && buttons.length)
			(buttons.find(button => button.value === focused.value) || buttons[0]).focus();
	}

	/**
	 * @param {State} state
	 * @returns {Slots[]} By side.
	 */
	showRanges(state) {
		const ranges = this.charts.map(({picker}, i) => picker.show(state[this.parts[i]]));
		const chosen = this.charts.filter(({picker}) => picker.format(picker.range));
		const output = byId("range", HTMLOutputElement);

		output.value = chosen.map(({title, picker}) => `${title} ${picker.describe(picker.range)}`.trim())
			.join("; ") || "Drag to choose a range";
		output.title = chosen.map(({picker}) => picker.option()).join("\n");
		byId("all-time", HTMLButtonElement).setAttribute("aria-disabled", String(!chosen.length));
		return ranges;
	}
}
