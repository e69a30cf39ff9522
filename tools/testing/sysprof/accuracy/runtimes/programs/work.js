// SPDX-License-Identifier: GPL-2.0
// main > outer > middle > leaf, through each tier of the compiler.
/* eslint-env node, es6 */
"use strict";

function leaf(sum) {
	for (let i = 0; i < 2000; i++)
		sum = Math.imul(sum ^ i, 33) + (sum >>> 7) & 0xfffffff;
	return sum;
}

function middle(sum) {
	for (let i = 0; i < 8; i++)
		sum ^= leaf(sum + i);
	return sum;
}

function outer(sum) {
	for (let i = 0; i < 8; i++)
		sum ^= middle(sum + i);
	return sum;
}

function main(end) {
	for (let sum = 0; Date.now() < end;)
		sum = outer(sum);
}

main(Date.now() + Number(process.argv[2]));
