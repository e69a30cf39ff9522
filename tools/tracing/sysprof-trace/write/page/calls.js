// SPDX-License-Identifier: GPL-2.0
// The chosen function: its time, and lists of all its callers and callees.
/* global RowList, Tally, nameCell, shareCell, changeCell, byId, element, plural */
/* exported CallLists */

class CallLists {
	/** @param {function(number): void} onChoose Takes a frame. */
	constructor(onChoose) {
		this.bar = byId("chosen", HTMLElement);
		this.scroller = byId("calls", HTMLElement);
		this.lists = [{noun: "caller", step: -1}, {noun: "callee", step: 1}].map(({noun, step}) => ({
			noun, step,
			heading: byId(`${noun}-count`, HTMLElement),
			list: new RowList(byId(`${noun}s`, HTMLTableSectionElement), this.scroller, onChoose),
		}));
	}

	/**
	 * @param {number} id The function's frame, or -1 for none.
	 * @param {Sum[]} sums
	 * @param {Measure} measure
	 */
	show(id, sums, measure) {
		const hadFocus = this.scroller.contains(document.activeElement);

		this.bar.hidden = this.scroller.hidden = id < 0;
		if (id < 0)
			return;

		const {name, label, file} = measure.samples.profile.frames[id];
		const {self, total} = sums.find(sum => sum.id === id) || {self: new Tally(), total: new Tally()};
		/** @type {function(Tally): string} */
		const words = tally => measure.diff ? `${measure.summarize(tally)} (${measure.describeChange(tally)})` :
			measure.describe(tally)[0];

		byId("chosen-name", HTMLElement).textContent = label;
		byId("chosen-file", HTMLElement).textContent = file;
		byId("chosen-total", HTMLElement).textContent = `Total: ${words(total)}`;
		byId("chosen-self", HTMLElement).textContent = `Self: ${words(self)}`;
		byId("full-name", HTMLElement).textContent = name === label ? "" : name;
		for (const {noun, step, heading, list} of this.lists) {
			this.fill(list, measure.samples.neighbours(id, step), measure);
			heading.textContent = plural(list.frames.length, noun);
		}
		this.scroller.scrollTop = 0;
		// The list that had the focus may now be empty.
		if (hadFocus && !this.scroller.contains(document.activeElement))
			byId("close", HTMLElement).focus();
	}

	/**
	 * @param {RowList} list
	 * @param {Map<number, Tally>} neighbours
	 * @param {Measure} measure
	 */
	fill(list, neighbours, measure) {
		const {samples} = measure;
		const rows = [...neighbours].sort(([, a], [, b]) => b.before + b.after - a.before - a.after);

		list.show(rows.map(([frame]) => frame), index => {
			const [frame, tally] = rows[index];

			return [
				measure.diff ? changeCell(measure, tally) : shareCell(samples.share(tally).after),
				element("td", measure.diff ? measure.summarize(tally) : measure.format(tally.after)),
				nameCell(samples.profile.frames[frame]),
			];
		});
	}
}
