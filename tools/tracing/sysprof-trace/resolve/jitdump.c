// SPDX-License-Identifier: GPL-2.0
/* Reads the records that load and move code, and skips the rest. */
#include <byteswap.h>
#include <sys/stat.h>

#include "resolve/jitdump.h"

#define JITDUMP_MAGIC		0x4a695444
/* The times are the processor's counter, and not CLOCK_MONOTONIC. */
#define JITDUMP_ARCH_TIMESTAMP	1
#define MAX_NAME		8192

enum { JIT_CODE_LOAD, JIT_CODE_MOVE };

struct file_header {
	u32	magic;
	u32	version;
	u32	size;
	u32	machine;
	u32	padding;
	u32	pid;
	u64	time;
	u64	flags;
};

struct record_header {
	u32	type;
	u32	size;
	u64	time;
};

/* The name and the code follow. */
struct code_load {
	u32	pid;
	u32	tid;
	u64	vma;
	u64	address;
	u64	size;
	u64	index;
};

struct code_move {
	u32	pid;
	u32	tid;
	u64	vma;
	u64	old_address;
	u64	address;
	u64	size;
	u64	index;
};

static u32 get32(const struct jitdump *dump, u32 value)
{
	return dump->swapped ? bswap_32(value) : value;
}

static u64 get64(const struct jitdump *dump, u64 value)
{
	return dump->swapped ? bswap_64(value) : value;
}

static bool read_header(struct jitdump *dump, FILE *file)
{
	struct file_header header;

	rewind(file);
	if (!fread(&header, sizeof(header), 1, file))
		return false;
	dump->swapped = header.magic != JITDUMP_MAGIC;
	if (get32(dump, header.magic) != JITDUMP_MAGIC || get32(dump, header.size) < sizeof(header))
		return false;
	dump->has_times = !(get64(dump, header.flags) & JITDUMP_ARCH_TIMESTAMP);
	dump->offset = get32(dump, header.size);
	return true;
}

static bool read_load(struct jitdump *dump, FILE *file, size_t size, struct time_range made)
{
	struct code_load load;
	char text[MAX_NAME];
	const char *name;
	size_t len;

	if (size < sizeof(load) || !fread(&load, sizeof(load), 1, file))
		return false;
	len = fread(text, 1, MIN(size - sizeof(load), sizeof(text)), file);
	name = intern_bytes(&dump->code.names, text, strnlen(text, len));
	map_set(&dump->names, get64(dump, load.index), 0, (void *)name);
	code_table_add(&dump->code, get64(dump, load.address), get64(dump, load.size), name, made);
	return true;
}

static bool read_move(struct jitdump *dump, FILE *file, size_t size, struct time_range made)
{
	struct code_move move;
	const char *name;

	if (size < sizeof(move) || !fread(&move, sizeof(move), 1, file))
		return false;
	name = map_get(&dump->names, get64(dump, move.index), 0);
	if (name)
		code_table_add(&dump->code, get64(dump, move.address), get64(dump, move.size), name,
			       made);
	return true;
}

bool jitdump_read(struct jitdump *dump, FILE *file, bool use_times)
{
	struct record_header record;
	struct stat st;

	if (fstat(fileno(file), &st))
		return false;
	/* The JIT may not have flushed its buffer yet. */
	if ((u64)st.st_size < sizeof(struct file_header))
		return true;
	if (!dump->offset && !read_header(dump, file))
		return false;

	while (!fseeko(file, dump->offset, SEEK_SET) && fread(&record, sizeof(record), 1, file)) {
		u32 type = get32(dump, record.type), size = get32(dump, record.size);
		u64 time = get64(dump, record.time);
		struct time_range made = { time, time };

		if (size < sizeof(record))
			return false;
		if (dump->offset + size > (u64)st.st_size)
			break;
		if (!use_times || !dump->has_times)
			made = ANY_TIME;
		if (type == JIT_CODE_LOAD && !read_load(dump, file, size - sizeof(record), made))
			return false;
		if (type == JIT_CODE_MOVE && !read_move(dump, file, size - sizeof(record), made))
			return false;
		dump->offset += size;
	}
	return true;
}

void jitdump_free(struct jitdump *dump)
{
	map_free(&dump->names);
	code_table_free(&dump->code);
}
