// SPDX-License-Identifier: GPL-2.0
// The view lives in the address's fragment, so that Back, reloading and links all work.
/* exported Address */

/**
 * @typedef {object} State Each part is "" by default. A part that makes no sense is ignored.
 * @property {string} thread "name:NAME", "pid:PID" or "tid:TID".
 * @property {string} state "running", "waiting", "blocked" or "runnable".
 * @property {string} range "FROM-TO", in seconds on the timeline.
 * @property {string} before The same, for the first profile of a diff.
 * @property {string} by What the timeline's colours stand for: "pid", "tid" or "name".
 * @property {string} order "callers" or "callees", whichever come first.
 * @property {string} merge "yes" or "no": whether threads share their boxes.
 * @property {string} compare "time" or "shares".
 * @property {string} widths "before" or "after".
 * @property {string} search
 * @property {string} sort A column's key and an order, such as "total-up".
 * @property {string} function The key of the chosen function.
 * @property {string} whole "yes" to mark that in the whole graph.
 * @property {string} zoom Keys of frames, with dots between them.
 */

/** @type {State} */
const DEFAULT_STATE = {
	thread: "", state: "", range: "", before: "", by: "", order: "", merge: "", compare: "", widths: "",
	search: "", sort: "", function: "", whole: "", zoom: "",
};

/** Browsers refuse to change the address as often as a held key repeats. */
const REPLACE_INTERVAL_MS = 100;

class Address {
	/** @param {function(): void} onChange */
	constructor(onChange) {
		this.onChange = onChange;
		this.state = this.read();
		this.timer = 0;
		this.stale = false;
		addEventListener("popstate", () => {
			this.stale = false;
			this.state = this.read();
			onChange();
		});
	}

	/** @returns {State} */
	read() {
		return {...DEFAULT_STATE, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1)))};
	}

	/** @param {State} state */
	link(state) {
		const parts = Object.entries(state).filter(([, value]) => value);

		return location.href.split("#")[0] + (parts.length ? `#${new URLSearchParams(parts)}` : "");
	}

	/**
	 * Makes a change that Back undoes.
	 * @param {Partial<State>} change
	 */
	go(change) {
		const state = {...this.state, ...change};

		if (this.link(state) === this.link(this.state))
			return;
		this.flush();
		this.state = state;
		history.pushState(null, "", this.link(state));
		this.onChange();
	}

	/**
	 * Makes a change that is not worth a step in the history.
	 * @param {Partial<State>} change
	 */
	adjust(change) {
		this.state = {...this.state, ...change};
		this.stale = true;
		if (!this.timer)
			this.flush();
		this.onChange();
	}

	flush() {
		if (!this.stale)
			return;
		this.stale = false;
		history.replaceState(null, "", this.link(this.state));
		clearTimeout(this.timer);
		this.timer = setTimeout(() => {
			this.timer = 0;
			this.flush();
		}, REPLACE_INTERVAL_MS);
	}
}
