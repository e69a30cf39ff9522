// SPDX-License-Identifier: GPL-2.0
// What does not change with the view: the title, the totals and the graph's legend.
/* global byId, element, styled, swatch, kindColour, changeColour */
/* exported showHeading, showLegend */

const MAX_OPEN_TOTALS = 10;
const MIN_WIDTH_FOR_OPEN_TOTALS = 800;

/** @param {Data} data */
function showHeading(data) {
	document.title = byId("title", HTMLElement).textContent = data.title;
	for (const {totals, advice} of data.sides) {
		const warnings = advice.split("\n").filter(line => line);
		const [summary, ...lines] = totals.trim().split("\n").filter(line => !warnings.includes(line));
		const details = element("details", element("summary", summary),
			element("ul", ...lines.map(line => element("li", line))));

		details.open = data.sides.length === 1 && lines.length <= MAX_OPEN_TOTALS &&
			innerWidth >= MIN_WIDTH_FOR_OPEN_TOTALS;
		byId("totals", HTMLElement).append(details);
		if (warnings.length)
			byId("totals", HTMLElement).append(styled("p", "advice", warnings.join("\n")));
	}
}

/** @param {Profile} profile */
function showLegend(profile) {
	/** @type {Kind[]} */
	const kinds = ["user", "kernel", "guest user", "guest kernel"];
	const entries = profile.diff ?
		[["grew", changeColour(1)], ["same, or ~noise", changeColour(0)], ["shrank", changeColour(-1)]] :
		kinds.filter(kind => profile.frames.some(frame => frame.kind === kind))
			.map(kind => [kind, kindColour(kind, 115)]);

	if (profile.hasWaits && !profile.diff)
		entries.push(["waiting", kindColour("blocked", 115)]);
	for (const [text, colour] of entries)
		byId("legend", HTMLElement).append(element("li", swatch(colour), text));
}
