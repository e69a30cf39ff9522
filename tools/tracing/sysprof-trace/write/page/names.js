// SPDX-License-Identifier: GPL-2.0
// Showing a function's name where there may not be room for all of it.
/* global styled */
/* exported nameOffset, nameElement */

/**
 * @param {Frame} frame
 * @returns {string} What tells a frame with no symbol from the others of its file; else "".
 */
function nameOffset(frame) {
	const [offset] = /\+0x[0-9a-f]+$/.exec(frame.label) || [""];

	return offset;
}

/**
 * @param {string} name
 * @returns {number} Where its last "::" outside brackets ends, or 0. An operator or a
 *	lambda says little without the name before it, so that one stays with it.
 */
function scopeLength(name) {
	let length = 0;

	for (let at = 0, depth = 0; at < name.length; at++) {
		depth += Number("<([".includes(name[at])) - Number(">)]".includes(name[at]));
		if (depth || !name.startsWith("::", at))
			continue;
		if (name.startsWith("::operator", at) || name.startsWith("::{", at))
			break;
		length = at + 2;
	}
	return length;
}

/**
 * @param {Frame} frame
 * @returns {HTMLElement} The name in two parts, of which the style sheet cuts the first one
 *	first: the file before an offset, or the scope before a C++ or Rust name.
 */
function nameElement(frame) {
	const name = frame.label;
	const offset = nameOffset(frame);
	const cut = offset ? name.length - offset.length : scopeLength(name);

	return styled("span", "name", styled("span", "head", name.slice(0, cut)),
		styled("span", "tail", name.slice(cut)));
}
