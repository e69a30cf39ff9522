// SPDX-License-Identifier: GPL-2.0
// What a box's colour says: where its code runs, or in a diff, how it changed.
/* exported MATCH_COLOUR, kindColour, changeColour */

const MATCH_COLOUR = "hsl(310, 90%, 74%)";

/** @type {Record<Kind, [number, number]>} Hue and saturation. */
const TINTS = {
	"user": [32, 92],
	"kernel": [208, 78],
	"guest user": [105, 52],
	"guest kernel": [168, 52],
	"thread": [220, 10],
	"marker": [260, 28],
};

/**
 * @param {Kind} kind
 * @param {string} name Picks the shade, so that neighbours can be told apart.
 */
function kindColour(kind, name) {
	const [hue, saturation] = TINTS[kind];
	let hash = 115;

	for (let i = 0; i < name.length; i++)
		hash = (hash * 31 + name.charCodeAt(i)) % 65521;
	return `hsl(${hue - 10 + hash % 21}, ${saturation}%, ${68 + hash % 11}%)`;
}

/** @param {Count} share */
function changeColour({before, after}) {
	const change = (after - before) / (Math.max(before, after) || 1);
	const strength = Math.abs(change);

	return `hsl(${change > 0 ? 5 : 212}, ${90 * Math.sqrt(strength)}%, ${88 - 22 * strength}%)`;
}
