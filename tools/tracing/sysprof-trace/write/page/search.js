// SPDX-License-Identifier: GPL-2.0
// Finding functions by name.
/* exported searchFrames */

/**
 * Plain text is the default because names are full of brackets and stars.
 * @param {Frame[]} frames
 * @param {string} query Text, in either case, or /regexp/ with any flags.
 * @returns {{matches: boolean[]?, problem: string}} By frame; null if there is no search.
 */
function searchFrames(frames, query) {
	const text = query.trim();
	const [, source, flags] = /^\/(.+)\/([a-z]*)$/.exec(text) || [];
	let problem = "";

	if (!text)
		return {matches: null, problem};
	if (source) {
		try {
			// With g or y, a test would go on from where the last one ended.
			const pattern = new RegExp(source, flags.replace(/[gy]/g, ""));
			const matches = frames.map(({name, label}) => pattern.test(label) || pattern.test(name));

			return {matches, problem};
		} catch (error) {
			problem = "Not a valid regular expression";
		}
	} else if (text.startsWith("/")) {
		problem = "End the regular expression with /";
	}

	// Generated code can have a path in its name, which may look like a faulty expression.
	const lower = text.toLowerCase();
	const matches = frames.map(({name, label}) => `${label}\n${name}`.toLowerCase().includes(lower));

	return problem && !matches.includes(true) ? {matches: null, problem} : {matches, problem: ""};
}
