// SPDX-License-Identifier: GPL-2.0
/* Seeded property tests: fuzz.c's assertions hold for noise, and for a damaged real file. */
#include <string.h>

#include "fuzz.h"

#define HEADER	4
#define ROUNDS	6000
#define NOISE	4096

static void fill(u8 *bytes, size_t size)
{
	while (size--)
		*bytes++ = random();
}

/* A test in which no walk ever got anywhere would show nothing. */
static bool report(int number, const char *name)
{
	bool ok = fuzz_steps > ROUNDS / 100;

	printf("%sok %d %s: %ld walks, %ld with a caller\n", ok ? "" : "not ", number, name,
	       fuzz_walks, fuzz_steps);
	fuzz_walks = 0;
	fuzz_steps = 0;
	return ok;
}

int main(void)
{
	struct memory file;
	u8 *input;
	bool ok;

	srandom(1);
	memory_load(&file, fuzz_seed_file, FUZZ_BASE);
	input = malloc(HEADER + max(file.size, NOISE));
	puts("1..2");
	for (int i = 0; i < ROUNDS; i++) {
		fill(input, HEADER + NOISE);
		LLVMFuzzerTestOneInput(input, HEADER + NOISE - random() % 64);
	}
	ok = report(1, "random_bytes_end_the_walk_within_its_budget");

	for (int i = 0; i < ROUNDS; i++) {
		u32 pc = file.code.start - file.base + random() % 2048 / 4 * 4;

		input[0] = 0;
		memcpy(input + 1, &pc, HEADER - 1);
		memcpy(input + HEADER, file.bytes, file.size);
		for (int damage = random() % 64; damage; damage--)
			fill(input + HEADER + (random() % file.size & ~0xe00), 1);
		LLVMFuzzerTestOneInput(input, HEADER + file.size);
	}
	ok &= report(2, "a_damaged_file_ends_the_walk_within_its_budget");
	free(input);
	free(file.bytes);
	elf_end(file.elf);
	return !ok;
}
