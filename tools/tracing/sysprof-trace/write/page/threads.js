// SPDX-License-Identifier: GPL-2.0
// Grouping threads by name, process or thread, and the menu that chooses a group.
/* global byId, element, duration, plural */
/* exported threadTest, groupThreads, groupLabel, ThreadMenu */

/**
 * @typedef {"name"|"pid"|"tid"} Grouping
 * @typedef {{key: string, by: Grouping, time: number, threads: Thread[]}} Group
 */

/** The most entries of each kind in the menu, until all are asked for. */
const MENU_LIMIT = 200;
const LIST_ALL = "more";

/**
 * @param {Thread} thread
 * @param {Grouping} by
 * @returns {string} What stands for its group in the address.
 */
function groupKey(thread, by) {
	return by === "name" || !thread[by] ? `name:${thread.name}` : `${by}:${thread[by]}`;
}

/**
 * @param {string} key
 * @returns {Grouping}
 */
function groupingOf(key) {
	return key.startsWith("pid:") ? "pid" : key.startsWith("tid:") ? "tid" : "name";
}

/**
 * @param {string} key Of a group, or "" for all threads.
 * @returns {function(Thread): boolean}
 */
function threadTest(key) {
	const by = groupingOf(key);

	return thread => !key || groupKey(thread, by) === key;
}

/**
 * A thread that is renamed or runs another program is called by the name that took most time.
 * @param {Group} group
 */
function groupLabel({threads, by}) {
	const leaders = threads.filter(thread => thread.tid === thread.pid);
	const named = (leaders.length ? leaders : threads).reduce((a, b) => b.time > a.time ? b : a);

	return by === "name" || !named[by] ? named.name : `${named.name} (${named[by]})`;
}

/**
 * @param {Thread[]} threads
 * @param {Grouping} by
 * @returns {Group[]} The busiest first.
 */
function groupThreads(threads, by) {
	/** @type {Map<string, Group>} */
	const groups = new Map();

	for (const thread of threads) {
		const key = groupKey(thread, by);
		const group = groups.get(key) || {key, by, time: 0, threads: []};

		group.time += thread.time;
		group.threads.push(thread);
		groups.set(key, group);
	}
	return [...groups.values()].sort((a, b) => b.time - a.time);
}

class ThreadMenu {
	/**
	 * @param {Profile} profile
	 * @param {function(string): void} onChoose
	 */
	constructor(profile, onChoose) {
		const threads = profile.sides.flatMap(side => side.threads);
		const processes = groupThreads(threads.filter(thread => thread.pid), "pid");
		const threaded = processes.filter(group => group.threads.some(({tid}) => tid !== group.threads[0].tid));

		this.threads = threads;
		/** @type {[string, Group[]][]} */
		this.sections = [
			["Processes", processes],
			["Threads", groupThreads(threaded.flatMap(group => group.threads), "tid")],
			["Threads of one name", groupThreads(threads, "name")],
		];
		this.chosen = "";
		this.select = byId("thread", HTMLSelectElement);
		this.select.onchange = () => {
			if (this.select.value === LIST_ALL)
				this.fill(Infinity);
			else
				onChoose(this.select.value);
		};
		this.fill(MENU_LIMIT);
	}

	/** @param {Group} group */
	option(group) {
		return new Option(`${groupLabel(group)}: ${duration(group.time)}`, group.key);
	}

	/** @param {number} limit */
	fill(limit) {
		const left = this.sections.reduce((sum, [, groups]) => sum + Math.max(0, groups.length - limit), 0);

		this.select.replaceChildren(new Option("All threads", ""));
		for (const [label, groups] of this.sections.filter(section => section[1].length)) {
			const section = element("optgroup");

			section.label = label;
			for (const group of groups.slice(0, limit))
				section.append(this.option(group));
			this.select.append(section);
		}
		if (left)
			this.select.append(new Option(`List ${plural(left, "more choice")}\u2026`, LIST_ALL));
		this.show(this.chosen);
	}

	/**
	 * @param {string} key From the address.
	 * @returns {string} It, or "" if the profile has no such threads.
	 */
	show(key) {
		const [group] = key ? groupThreads(this.threads.filter(threadTest(key)), groupingOf(key)) : [];

		this.select.value = this.chosen = group ? key : "";
		if (this.select.selectedIndex < 0) {
			this.select.add(this.option(group), 0);
			this.select.value = key;
		}
		return this.chosen;
	}
}
