// SPDX-License-Identifier: GPL-2.0
// The sortable table of functions.
/* global RowList, nameCell, shareCell, changeCell, byId, element, styled, duration */
/* exported FunctionTable */

/**
 * @typedef {(number|string)[]} Rank Rows are compared by its first element, then its second.
 *
 * @typedef {object} Order
 * @property {string} key What stands for it in the address.
 * @property {string} sign What the heading shows.
 * @property {boolean} descending
 * @property {function(Sum, Measure): Rank} rank
 *
 * @typedef {object} Column
 * @property {string} title
 * @property {string} className "extra" if a narrow table leaves it out.
 * @property {Order[]} orders Each click on the heading takes the next.
 * @property {function(Sum, Measure): HTMLElement} cell
 */

/**
 * @param {string} key
 * @param {function(Sum, Measure): number|string} value
 * @returns {Order[]} Descending, then ascending.
 */
function plainOrders(key, value) {
	/** @type {function(Sum, Measure): Rank} */
	const rank = (sum, measure) => [value(sum, measure)];

	return [
		{key: `${key}-down`, sign: "\u25be", descending: true, rank},
		{key: `${key}-up`, sign: "\u25b4", descending: false, rank},
	];
}

/**
 * @param {"self"|"total"} part
 * @returns {Order[]} In each, a real change goes before noise.
 */
function changeOrders(part) {
	/** @type {function(Sum, Measure): Rank} */
	const size = (sum, measure) => [Number(measure.isReal(sum[part])), Math.abs(measure.change(sum[part]))];
	/** @type {function(Sum, Measure): Rank} */
	const growth = (sum, measure) => [Math.sign(measure.growth(sum[part])), measure.change(sum[part])];

	return [
		{key: `${part}-change`, sign: "\u25be", descending: true, rank: size},
		{key: `${part}-grew`, sign: "\u25be grew", descending: true, rank: growth},
		{key: `${part}-shrank`, sign: "\u25be shrank", descending: false, rank: growth},
	];
}

/**
 * @param {string} title
 * @param {"self"|"total"} part
 * @param {boolean} diff
 * @returns {Column[]}
 */
function numberColumns(title, part, diff) {
	/** @type {function(string, "before"|"after"): Column} */
	const amount = (heading, side) => ({
		title: heading, className: "extra",
		orders: plainOrders(`${part}-${side}`, sum => sum[part][side]),
		cell: (sum, measure) => element("td", measure.format(measure.amounts(sum[part])[side])),
	});

	if (diff) {
		return [
			{title: `${title} change`, className: "", orders: changeOrders(part),
				cell: (sum, measure) => changeCell(measure, sum[part])},
			amount("Before", "before"),
			amount("After", "after"),
		];
	}
	return [
		{title, className: "", orders: plainOrders(part, sum => sum[part].after),
			cell: (sum, measure) => shareCell(measure.samples.share(sum[part]).after)},
		{title: `${title} time`, className: "extra",
			orders: plainOrders(`${part}-time`, sum => sum[part].after),
			cell: sum => element("td", duration(sum[part].after))},
	];
}

/** @returns {Column[]} The two parts of the total time. */
function stateColumns() {
	/** @type {function(string, function(Tally): number): Column} */
	const column = (title, time) => ({
		title, className: "extra", orders: plainOrders(title.toLowerCase(), sum => time(sum.total)),
		cell: sum => element("td", duration(time(sum.total))),
	});

	return [column("Running", tally => tally.after - tally.waiting), column("Waiting", tally => tally.waiting)];
}

/**
 * @param {Rank} a
 * @param {Rank} b
 */
function compareRanks(a, b) {
	const at = a.findIndex((value, i) => value !== b[i]);

	return at < 0 ? 0 : a[at] < b[at] ? -1 : 1;
}

class FunctionTable {
	/**
	 * @param {Profile} profile
	 * @param {function(string): void} onSort
	 * @param {function(number): void} onChoose Takes a frame.
	 */
	constructor({diff, hasWaits}, onSort, onChoose) {
		this.scroller = byId("functions", HTMLElement);
		this.list = new RowList(byId("table", HTMLTableSectionElement), this.scroller, onChoose);
		/** @type {Column[]} */
		this.columns = [
			...numberColumns("Self", "self", diff),
			...numberColumns("Total", "total", diff),
			...hasWaits && !diff ? stateColumns() : [],
			{title: "Function", className: "function", cell: sum => nameCell(sum.frame),
				orders: plainOrders("name", sum => sum.frame.label).reverse()},
			{title: "File", className: "file", cell: sum => element("td", sum.frame.file),
				orders: plainOrders("file", sum => sum.frame.file).reverse()},
		];
		this.order = this.columns[0].orders[0];
		// They are made once, so that sorting does not drop the focus.
		this.headings = this.columns.map(({title, className, orders}) => {
			const heading = styled("th", className, element("button", title));

			heading.onclick = () => onSort(orders[(orders.indexOf(this.order) + 1) % orders.length].key);
			return heading;
		});
		this.scroller.classList.toggle("diff", diff);
		byId("columns", HTMLElement).append(...this.headings);
	}

	/** @param {string} sort The key of an order. */
	showOrder(sort) {
		const all = this.columns.flatMap(column => column.orders);

		this.order = all.find(order => order.key === sort) || all[0];
		this.headings.forEach((heading, i) => {
			const {title, orders} = this.columns[i];
			const sorts = orders.includes(this.order);
			const direction = this.order.descending ? "descending" : "ascending";

			heading.children[0].textContent = sorts ? `${title} ${this.order.sign}` : title;
			heading.setAttribute("aria-sort", sorts ? direction : "none");
		});
	}

	/**
	 * @param {Sum[]} sums
	 * @param {Measure} measure
	 * @param {string} sort
	 */
	show(sums, measure, sort) {
		this.showOrder(sort);

		const sign = this.order.descending ? -1 : 1;
		const ranked = sums.map(sum => ({sum, rank: this.order.rank(sum, measure)}))
			.sort((a, b) => sign * compareRanks(a.rank, b.rank) || b.sum.total.after - a.sum.total.after);

		this.list.show(ranked.map(({sum}) => sum.id), index => this.columns.map(column => {
			const cell = column.cell(ranked[index].sum, measure);

			if (column.className)
				cell.classList.add(column.className);
			return cell;
		}));
		this.scroller.scrollTop = 0;
	}

	/**
	 * @param {number} frame -1 for none.
	 * @param {boolean} reveal Scroll the table, and not the page, to its row.
	 */
	markChosen(frame, reveal) {
		const row = this.list.markChosen(frame, reveal);
		const {scroller} = this;

		if (row && reveal) {
			scroller.scrollTop = Math.max(row.offsetTop + row.offsetHeight - scroller.clientHeight,
				Math.min(scroller.scrollTop, row.offsetTop - this.headings[0].offsetHeight));
		}
	}
}
