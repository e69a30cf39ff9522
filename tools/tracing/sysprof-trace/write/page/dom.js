// SPDX-License-Identifier: GPL-2.0
// Making elements and wording numbers. Names only ever become text nodes.
/* exported byId, element, percent, points, plural */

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

/** @param {number} share */
function percent(share) {
	return `${(100 * share).toFixed(2)}%`;
}

/** @param {number} change A difference of two shares. */
function points(change) {
	return (change > 0 ? "+" : "") + percent(change);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function plural(count, noun) {
	return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
