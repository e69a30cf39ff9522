// SPDX-License-Identifier: GPL-2.0
// Runs 40 functions for 100 ms each, and frees each one's code for the next to take its place.
"use strict";

function run(number) {
	new Function(`return function work${number}(end) {
		let sum = 0;
		while (Date.now() < end) {
			for (let i = 0; i < 5000; i++)
				sum = Math.imul(sum ^ i, 33) & 0xfffffff;
		}
		return sum;
	}`)()(Date.now() + 100);
}

for (let number = 0; number < 40; number++) {
	run(number);
	global.gc();
}
