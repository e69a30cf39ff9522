// SPDX-License-Identifier: GPL-2.0
// Making elements and wording numbers. Names only ever become text nodes.
/* exported byId, element, styled, swatch, clamp, percent, signed, duration, plural, showTip, hideTip */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
	const found = document.getElementById(id);

	if (!(found instanceof type))
		throw new Error(`the page has no ${id}`);
	return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(string|Node)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, ...children) {
	const made = document.createElement(tag);

	made.append(...children);
	return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(string|Node)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function styled(tag, className, ...children) {
	const made = element(tag, ...children);

	made.className = className;
	return made;
}

/** @param {string} colour */
function swatch(colour) {
	const made = styled("span", "swatch");

	made.style.background = colour;
	return made;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
	return Math.max(least, Math.min(value, most));
}

/** @param {number} share */
function percent(share) {
	return `${(100 * share).toFixed(2)}%`;
}

/**
 * @param {number} change
 * @param {function(number): string} format
 */
function signed(change, format) {
	return (change > 0 ? "+" : "") + format(change);
}

const NUMBER_FORMAT = new Intl.NumberFormat("en", {maximumFractionDigits: 2});

/** @param {number} usec */
function duration(usec) {
	if (Math.abs(usec) >= 1e8)
		return `${NUMBER_FORMAT.format(usec / 1e6)} s`;
	return `${NUMBER_FORMAT.format(usec / 1e3)} ms`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function plural(count, noun) {
	return `${NUMBER_FORMAT.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {string[]} lines The first is the heading.
 * @param {number} x Where in the window the tooltip should begin.
 * @param {number} y Where its top should be, or its bottom.
 * @param {boolean} above It ends at y.
 */
function showTip(lines, x, y, above) {
	const tip = byId("tip", HTMLElement);

	tip.replaceChildren(...lines.map(line => element("div", line)));
	tip.hidden = false;
	// Measure it where the window's edge does not squeeze it.
	tip.style.left = "0";
	tip.style.left = `${clamp(x, 0, innerWidth - tip.offsetWidth - 8)}px`;
	tip.style.top = `${clamp(above ? y - tip.offsetHeight : y, 0, innerHeight - tip.offsetHeight - 8)}px`;
}

function hideTip() {
	byId("tip", HTMLElement).hidden = true;
}
