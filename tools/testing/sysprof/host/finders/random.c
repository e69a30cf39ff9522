// SPDX-License-Identifier: GPL-2.0
/*
 * Seeded property tests: fuzz.c's assertions hold for noise, and for damaged real files.
 *
 *	ARCH-random GO-PROGRAM
 */
#include <string.h>

#include "fuzz.h"

#define HEADER	4
#define ROUNDS	6000
#define NOISE	4096
#define GO_ROUNDS	500
/* The runtime's assembly lies just before the entry point. */
#define GO_ASSEMBLY	16384

static void fill(u8 *bytes, size_t size)
{
	while (size--)
		*bytes++ = random();
}

/* Few random words are instructions of arm64, so some of the noise is made of real ones. */
static void fill_with_code(u8 *bytes, size_t size, const struct memory *file)
{
	const u8 *code = file->bytes + (file->code.start - file->base);
	size_t words = (file->code.end - file->code.start) / sizeof(u32);

	for (size_t at = 0; at < size; at += sizeof(u32))
		memcpy(bytes + at, code + random() % words * sizeof(u32), sizeof(u32));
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

/* The program is large, so the damage is aimed at what a walk of the sound one reads. */
static bool damage_go_program(int number, const struct memory *file)
{
	struct fuzz_read reads[FUZZ_READS];
	u8 *input;

	input = calloc(1, HEADER + file->size);
	memcpy(input + HEADER, file->bytes, file->size);
	fuzz_go_steps = 0;
	for (int i = 0; i < GO_ROUNDS; i++) {
		u32 pc = file->header.e_entry - file->base - random() % GO_ASSEMBLY / 4 * 4;

		memcpy(input + 1, &pc, HEADER - 1);
		LLVMFuzzerTestOneInput(input, HEADER + file->size);
		memcpy(reads, fuzz_reads, sizeof(reads));
		for (int damage = 1 + random() % 32; damage; damage--) {
			const struct fuzz_read *read = &reads[random() % FUZZ_READS];

			fill(input + HEADER + read->offset + random() % read->len, 1);
		}
		LLVMFuzzerTestOneInput(input, HEADER + file->size);
		for (struct fuzz_read *read = reads; read < reads + FUZZ_READS; read++)
			memcpy(input + HEADER + read->offset, file->bytes + read->offset,
			       read->len);
	}
	free(input);
	printf("# %ld steps between Go's stacks\n", fuzz_go_steps);
	if (!fuzz_go_steps)
		fuzz_steps = 0;
	return report(number, "a_damaged_go_program_ends_the_walk_within_its_budget");
}

int main(int argc, char **argv)
{
	struct memory file, go;
	u8 *input;
	bool ok;

	if (argc != 2)
		errx(2, "usage: %s GO-PROGRAM", argv[0]);
	srandom(1);
	memory_load(&file, fuzz_seed_file, FUZZ_BASE);
	memory_load(&go, argv[1], FUZZ_BASE);
	input = malloc(HEADER + max(file.size, NOISE));
	puts("1..3");
	for (int i = 0; i < ROUNDS; i++) {
		fill(input, HEADER + NOISE);
		LLVMFuzzerTestOneInput(input, HEADER + NOISE - random() % 64);
		if (i % 2)
			continue;
		input[0] = 0;
		input[1] &= ~3;
		fill_with_code(input + HEADER, NOISE, &go);
		LLVMFuzzerTestOneInput(input, HEADER + NOISE);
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
	ok &= damage_go_program(3, &go);
	free(input);
	free(file.bytes);
	elf_end(file.elf);
	free(go.bytes);
	elf_end(go.elf);
	return !ok;
}
