// SPDX-License-Identifier: GPL-2.0
// The sortable table of functions.
/* global byId, element, percent, points, plural */
/* exported FunctionTable */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {"text"|"count"|"share"|"change"} type
 * @property {function(Sum, View): string|number} value
 */

const ROWS_AT_A_TIME = 200;

/**
 * @param {string} title
 * @param {"self"|"total"} part
 * @param {boolean} diff
 * @returns {Column[]}
 */
function numberColumns(title, part, diff) {
	/** @type {function(Sum, View): Count} */
	const share = (sum, all) => all.share(sum[part]);

	if (!diff) {
		return [
			{title, type: "share", value: (sum, all) => share(sum, all).after},
			{title: `${title} samples`, type: "count", value: sum => sum[part].after},
		];
	}
	return [
		{title: `${title} change`, type: "change",
			value: (sum, all) => share(sum, all).after - share(sum, all).before},
		{title: "Before", type: "share", value: (sum, all) => share(sum, all).before},
		{title: "After", type: "share", value: (sum, all) => share(sum, all).after},
	];
}

/**
 * @param {Column} column
 * @param {string|number} value
 */
function tableCell(column, value) {
	const cell = element("td");

	cell.className = column.type;
	if (typeof value === "string") {
		cell.textContent = cell.title = value;
	} else if (column.type === "share") {
		cell.textContent = percent(value);
		cell.style.setProperty("--share", percent(value));
	} else if (column.type === "change") {
		cell.textContent = points(value);
		if (value)
			cell.className = value > 0 ? "grew" : "shrank";
	} else {
		cell.textContent = value.toLocaleString("en");
	}
	return cell;
}

class FunctionTable {
	/**
	 * @param {View} view
	 * @param {function(Frame): void} onPick
	 */
	constructor(view, onPick) {
		this.view = view;
		this.onPick = onPick;
		/** @type {Sum[]} */
		this.sums = [];
		/** @type {boolean[]} */
		this.matches = [];
		/** @type {Column[]} */
		this.columns = [
			...numberColumns("Self", "self", view.profile.diff),
			...numberColumns("Total", "total", view.profile.diff),
			{title: "Function", type: "text", value: sum => sum.frame.name},
			{title: "File", type: "text", value: sum => sum.frame.file},
		];
		this.sortedBy = this.columns[0];
		this.descending = true;
		this.limit = ROWS_AT_A_TIME;
		this.more = byId("more", HTMLButtonElement);
		this.more.onclick = () => {
			this.limit += ROWS_AT_A_TIME;
			this.paint();
		};
	}

	/** @param {View} view */
	show(view) {
		this.view = view;
		this.sums = view.sums();
		this.sort();
	}

	/** @param {boolean[]} matches By frame; empty to show every function. */
	filter(matches) {
		this.matches = matches;
		this.limit = ROWS_AT_A_TIME;
		this.paint();
	}

	sort() {
		const {type, value} = this.sortedBy;
		const sign = this.descending ? -1 : 1;
		// A large fall matters as much as a large rise.
		const keyed = this.sums.map(sum => ({sum, key: type === "change" ?
			Math.abs(Number(value(sum, this.view))) : value(sum, this.view)}));

		keyed.sort((a, b) => sign * (Number(a.key > b.key) - Number(a.key < b.key)) ||
			b.sum.total.after - a.sum.total.after);
		this.sums = keyed.map(entry => entry.sum);
		byId("columns", HTMLElement).replaceChildren(...this.columns.map(c => this.heading(c)));
		this.paint();
	}

	/** @param {Column} column */
	heading(column) {
		const heading = element("th", element("button", column.title));

		heading.classList.toggle("text", column.type === "text");
		if (column === this.sortedBy)
			heading.setAttribute("aria-sort", this.descending ? "descending" : "ascending");
		heading.onclick = () => {
			this.descending = column === this.sortedBy ? !this.descending : column.type !== "text";
			this.sortedBy = column;
			this.sort();
		};
		return heading;
	}

	paint() {
		const sums = this.matches.length ? this.sums.filter(sum => this.matches[sum.id]) : this.sums;

		byId("table", HTMLElement).replaceChildren(...sums.slice(0, this.limit).map(sum => {
			const row = element("tr", ...this.columns.map(column =>
				tableCell(column, column.value(sum, this.view))));

			row.onclick = () => this.onPick(sum.frame);
			return row;
		}));
		this.more.hidden = sums.length <= this.limit;
		this.more.textContent = `Show more of ${plural(sums.length, "function")}`;
	}
}
