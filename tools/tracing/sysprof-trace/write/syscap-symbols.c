// SPDX-License-Identifier: GPL-2.0
/* Writes __symbols__: ranges sorted by process and address, a range of zeros, and the names. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "write/syscap-symbols.h"

#define FILE_NAME	"__symbols__"
#define CHUNK_SIZE	32768
/* A range's end is inside it for Sysprof 3.46, and outside it later. With a gap, both work. */
#define ADDRESS_STEP	2

/* As Sysprof reads it. @name counts from the start of the file. */
struct range {
	u64	start;
	u64	end;
	u32	pid;
	u32	name;
	u32	tag;
	u32	padding;
};

struct jitmap_name {
	const char	*text;
	u32		use;		/* 1 more than its index in @used, or 0 */
	u32		offset;		/* among the names in the file */
};

/* @bits has one for each element of @used, so that many processes take little memory. */
struct symbols_process {
	u32	pid;
	u8	*bits;
	size_t	size;
};

struct chunks {
	SysprofCaptureWriter	*writer;
	u64			time;
	bool			ok;
	size_t			len;
	u8			data[CHUNK_SIZE];
};

static u64 address_at(u64 index)
{
	return SYSPROF_CAPTURE_JITMAP_MARK + (index + 1) * ADDRESS_STEP;
}

u64 syscap_symbols_add(struct syscap_symbols *symbols, const char *name)
{
	symbols->names = xgrow(symbols->names, &symbols->names_room, symbols->nr_names + 1,
			       sizeof(*symbols->names));
	symbols->names[symbols->nr_names].text = intern(&symbols->strings, name);
	return address_at(symbols->nr_names++);
}

static struct symbols_process *process_of(struct syscap_symbols *symbols, u32 pid)
{
	struct symbols_process *process = map_get(&symbols->processes, pid, 0);

	if (!process) {
		process = xcalloc(1, sizeof(*process));
		process->pid = pid;
		map_set(&symbols->processes, pid, 0, process);
	}
	return process;
}

static void use_address(struct syscap_symbols *symbols, struct symbols_process *process,
			u64 address)
{
	u32 index = (address - address_at(0)) / ADDRESS_STEP, bit;
	struct jitmap_name *name = &symbols->names[index];

	if (!name->use) {
		symbols->used = xgrow(symbols->used, &symbols->used_room, symbols->nr_used + 1,
				      sizeof(*symbols->used));
		symbols->used[symbols->nr_used] = index;
		name->use = ++symbols->nr_used;
	}
	bit = name->use - 1;
	process->bits = xgrow(process->bits, &process->size, bit / CHAR_BIT + 1, 1);
	process->bits[bit / CHAR_BIT] |= 1 << bit % CHAR_BIT;
}

void syscap_symbols_use(struct syscap_symbols *symbols, int pid, const u64 *addresses,
			unsigned int nr)
{
	struct symbols_process *process = NULL;
	u64 mark = MARK_USER;

	for (unsigned int i = 0; i < nr; i++) {
		if (addresses[i] >= MARK_LOWEST) {
			mark = addresses[i];
		} else if (mark != MARK_USER) {
			process = process ?: process_of(symbols, pid);
			use_address(symbols, process, addresses[i]);
		}
	}
}

static void flush_chunk(struct chunks *chunks, bool is_last)
{
	chunks->ok = chunks->ok &&
		     sysprof_capture_writer_add_file(chunks->writer, chunks->time, -1, -1,
						     FILE_NAME, is_last, chunks->data, chunks->len);
	chunks->len = 0;
}

static void put_bytes(struct chunks *chunks, const void *bytes, size_t len)
{
	if (chunks->len + len > CHUNK_SIZE)
		flush_chunk(chunks, false);
	memcpy(chunks->data + chunks->len, bytes, len);
	chunks->len += len;
}

static int compare_indexes(const void *a, const void *b)
{
	u32 x = *(const u32 *)a, y = *(const u32 *)b;

	return (x > y) - (x < y);
}

static int compare_processes(const void *a, const void *b)
{
	const struct symbols_process * const *x = a, * const *y = b;

	return compare_indexes(&(*x)->pid, &(*y)->pid);
}

/* Fills @indexes with those of the names that the process has, and returns how many. */
static size_t list_names(const struct syscap_symbols *symbols,
			 const struct symbols_process *process, u32 *indexes)
{
	size_t nr = 0;

	for (size_t byte = 0; byte < process->size; byte++) {
		for (unsigned int bits = process->bits[byte]; bits; bits &= bits - 1)
			indexes[nr++] = symbols->used[byte * CHAR_BIT + ffs(bits) - 1];
	}
	return nr;
}

static void put_ranges(struct syscap_symbols *symbols, struct chunks *chunks, u64 names_size)
{
	size_t nr_processes = symbols->processes.used, at = 0;
	struct symbols_process **processes = xcalloc(nr_processes, sizeof(*processes));
	u32 *indexes = xcalloc(symbols->nr_used, sizeof(*indexes));
	u64 names_start = sizeof(struct range);

	for (size_t i = 0; i < nr_processes; i++) {
		processes[i] = map_next(&symbols->processes, &at);
		names_start += list_names(symbols, processes[i], indexes) * sizeof(struct range);
	}
	qsort(processes, nr_processes, sizeof(*processes), compare_processes);
	if (names_start + names_size > UINT32_MAX) {
		errno = EFBIG;
		chunks->ok = false;
	}
	for (size_t i = 0; i < nr_processes && chunks->ok; i++) {
		size_t nr = list_names(symbols, processes[i], indexes);

		qsort(indexes, nr, sizeof(*indexes), compare_indexes);
		for (size_t j = 0; j < nr; j++) {
			struct range range = {
				.start	= address_at(indexes[j]),
				.end	= address_at(indexes[j]) + 1,
				.pid	= processes[i]->pid,
				.name	= names_start + symbols->names[indexes[j]].offset,
			};

			put_bytes(chunks, &range, sizeof(range));
		}
	}
	put_bytes(chunks, &(struct range){}, sizeof(struct range));
	free(indexes);
	free(processes);
}

bool syscap_symbols_write(struct syscap_symbols *symbols, SysprofCaptureWriter *writer, u64 time)
{
	struct chunks chunks = { .writer = writer, .time = time, .ok = true };
	u64 names_size = 0;

	if (!symbols->nr_used)
		return true;
	for (size_t i = 0; i < symbols->nr_used; i++) {
		struct jitmap_name *name = &symbols->names[symbols->used[i]];

		name->offset = names_size;
		names_size += strlen(name->text) + 1;
	}
	put_ranges(symbols, &chunks, names_size);
	for (size_t i = 0; i < symbols->nr_used; i++) {
		const char *text = symbols->names[symbols->used[i]].text;

		put_bytes(&chunks, text, strlen(text) + 1);
	}
	flush_chunk(&chunks, true);
	return chunks.ok;
}

void syscap_symbols_free(struct syscap_symbols *symbols)
{
	struct symbols_process *process;

	for (size_t at = 0; (process = map_next(&symbols->processes, &at));) {
		free(process->bits);
		free(process);
	}
	map_free(&symbols->processes);
	strings_free(&symbols->strings);
	free(symbols->names);
	free(symbols->used);
}
