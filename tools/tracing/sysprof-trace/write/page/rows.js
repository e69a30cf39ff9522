// SPDX-License-Identifier: GPL-2.0
// Rows of functions that the pointer or the keyboard can choose from.
/* global element, styled, clamp, percent, nameElement */
/* exported RowList, nameCell, shareCell, changeCell */

/**
 * @param {Frame} frame
 * @returns {HTMLElement} Its file shows only where the table has no column for that.
 */
function nameCell(frame) {
	const cell = styled("td", "function", nameElement(frame), styled("span", "place", frame.file));

	cell.title = `${frame.name}\n${frame.file}`.trim();
	return cell;
}

/** @param {number} share */
function shareCell(share) {
	const cell = styled("td", "share", percent(share));

	cell.style.setProperty("--share", percent(share));
	return cell;
}

/**
 * @param {Measure} measure
 * @param {Tally} tally
 */
function changeCell(measure, tally) {
	const growth = measure.growth(tally);

	return styled("td", growth > 0 ? "grew" : growth < 0 ? "shrank" : "noise", measure.describeChange(tally));
}

const ROWS_AT_A_TIME = 200;
const MOST_ROWS_AT_A_TIME = 3000;
const ROWS_IN_A_PAGE = 10;

/** The body of a table. It is one stop for Tab, and gains rows as its end comes into view. */
class RowList {
	/**
	 * @param {HTMLTableSectionElement} body
	 * @param {HTMLElement} scroller
	 * @param {function(number): void} onChoose Takes a frame.
	 */
	constructor(body, scroller, onChoose) {
		this.body = body;
		this.onChoose = onChoose;
		/** @type {number[]} */
		this.frames = [];
		/** @type {function(number): HTMLElement[]} */
		this.cells = () => [];
		this.chosen = -1;
		/** The row that Tab goes to. */
		this.stop = 0;
		scroller.addEventListener("scroll", () => {
			const last = body.rows[body.rows.length - 1];

			if (last && last.getBoundingClientRect().top < 2 * innerHeight)
				this.extend(body.rows.length);
		});
	}

	/**
	 * @param {number[]} frames
	 * @param {function(number): HTMLElement[]} cells Takes an index of frames.
	 */
	show(frames, cells) {
		const hadFocus = this.body.contains(document.activeElement);

		this.frames = frames;
		this.cells = cells;
		this.stop = 0;
		this.body.replaceChildren();
		this.extend(0);
		if (hadFocus && frames.length)
			this.focus(0);
	}

	/** @param {number} index The rows from here on are needed. */
	extend(index) {
		const end = Math.min(index + ROWS_AT_A_TIME, this.frames.length);

		for (let i = this.body.rows.length; i < end; i++)
			this.body.append(this.makeRow(i));
	}

	/** @param {number} index */
	makeRow(index) {
		const row = element("tr", ...this.cells(index));

		row.tabIndex = index === this.stop ? 0 : -1;
		row.setAttribute("aria-selected", String(this.frames[index] === this.chosen));
		row.onfocus = () => this.moveStop(index);
		row.onclick = () => this.onChoose(this.frames[index]);
		row.onkeydown = event => this.key(event, index);
		return row;
	}

	/** @param {number} index */
	moveStop(index) {
		this.extend(index);
		this.body.rows[this.stop].tabIndex = -1;
		this.body.rows[index].tabIndex = 0;
		this.stop = index;
	}

	/** @param {number} index */
	focus(index) {
		this.moveStop(index);
		this.body.rows[index].focus({preventScroll: true});
		this.body.rows[index].scrollIntoView({block: "nearest"});
	}

	/**
	 * @param {number} frame -1 for none.
	 * @param {boolean} needed Make its row, unless that is very far down.
	 * @returns {HTMLElement?} Its row, if it has one.
	 */
	markChosen(frame, needed) {
		const index = this.frames.indexOf(frame);

		this.chosen = frame;
		[...this.body.rows].forEach((row, i) => row.setAttribute("aria-selected", String(i === index)));
		if (index < 0 || index >= this.body.rows.length + (needed ? MOST_ROWS_AT_A_TIME : 0))
			return null;
		this.moveStop(index);
		return this.body.rows[index];
	}

	/**
	 * @param {KeyboardEvent} event
	 * @param {number} index
	 */
	key(event, index) {
		const all = this.frames.length;
		/** @type {Record<string, number>} */
		const steps = {ArrowUp: -1, ArrowDown: 1, PageUp: -ROWS_IN_A_PAGE, PageDown: ROWS_IN_A_PAGE, Home: -all,
			End: this.body.rows.length - 1 - index};

		if (event.key === "Enter" || event.key === " ")
			this.onChoose(this.frames[index]);
		else if (event.key in steps)
			this.focus(clamp(index + steps[event.key], 0, all - 1));
		else
			return;
		event.preventDefault();
	}
}
