// SPDX-License-Identifier: GPL-2.0
// What a colour says: where a box's code runs, how it changed, or whose time it is.
/* exported MARK_COLOURS, SERIES_COLOURS, OTHERS_COLOUR, kindColour, changeColour */

/** By mark: none, a match of the search, the chosen function. */
const MARK_COLOURS = ["", "hsl(310, 90%, 74%)", "hsl(268, 100%, 79%)"];

/** These can be told apart with the common kinds of colour blindness, on light and on dark. */
const SERIES_COLOURS = ["#3d8fd1", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#8fd0f5", "#c9c02c"];
const OTHERS_COLOUR = "#9aa1ab";

/** @type {Record<Kind, [number, number]>} Hue and saturation. */
const TINTS = {
	"user": [32, 92],
	"kernel": [208, 78],
	"guest user": [105, 52],
	"guest kernel": [168, 52],
	"thread": [220, 10],
	"marker": [260, 20],
	"blocked": [140, 30],
	"runnable": [140, 30],
};

/**
 * @param {Kind} kind
 * @param {number} hash Picks the shade, so that neighbours can be told apart.
 */
function kindColour(kind, hash) {
	const [hue, saturation] = TINTS[kind];

	return `hsl(${hue - 10 + hash % 21}, ${saturation}%, ${68 + hash % 11}%)`;
}

/** @param {number} growth From -1, for code that is gone, to 1, for code that is new. */
function changeColour(growth) {
	const strength = Math.abs(growth);

	return `hsl(${growth > 0 ? 5 : 212}, ${90 * Math.sqrt(strength)}%, ${86 - 20 * strength}%)`;
}
