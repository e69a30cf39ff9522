/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a fuzzer's input into choices. */
#ifndef SYSPROF_WALKS_INPUT_H
#define SYSPROF_WALKS_INPUT_H

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include <linux/kernel.h>
#include <linux/string.h>

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static const u8 *input;
static size_t input_left;

/* The inputs that led to a long walk. A run with none would show nothing. */
static long long_walks;

static __attribute__((__destructor__)) void report_long_walks(void)
{
	printf("long walks: %ld\n", long_walks);
}

/* A number of that many bytes; 0 once the input is used up. */
static inline u64 take(size_t bytes)
{
	u64 value = 0;

	bytes = min(bytes, input_left);
	memcpy(&value, input, bytes);
	input += bytes;
	input_left -= bytes;
	return value;
}

#endif /* SYSPROF_WALKS_INPUT_H */
