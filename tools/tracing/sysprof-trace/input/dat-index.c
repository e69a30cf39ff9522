// SPDX-License-Identifier: GPL-2.0
/* Follows trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5) to the sizes of the CPUs' data. */
#include <stdlib.h>
#include <unistd.h>

#include "decode/packed.h"
#include "input/dat-index.h"

#define MAGIC_SIZE		10
#define MAX_PARTS		(16 * MAX_CPUS)
#define SECTION_COMPRESSED	1

enum { OPTION_DONE = 0, OPTION_BUFFER = 3, OPTION_UNAME = 5 };

/* A place in the file. Past its end, everything reads as 0 and the index is damaged. */
struct cursor {
	struct dat_index	*index;
	int			fd;
	u64			at;
	bool			big_endian;
	u32			page_size;
};

static u64 number(struct cursor *c, size_t size)
{
	u8 bytes[sizeof(u64)];

	c->index->damaged |= pread(c->fd, bytes, size, c->at) != (ssize_t)size;
	c->at += size;
	return c->index->damaged ? 0 : get_number(bytes, size, c->big_endian);
}

static const char *string(struct cursor *c, char text[NAME_MAX + 1])
{
	for (size_t i = 0; i <= NAME_MAX; i++) {
		text[i] = number(c, 1);
		if (!text[i])
			return text;
	}
	c->index->damaged = true;
	return "";
}

/* Skips bytes that follow their number, which has @size bytes. */
static void skip_sized(struct cursor *c, size_t size)
{
	u64 len = number(c, size);

	c->index->damaged |= __builtin_add_overflow(c->at, len, &c->at);
}

static struct cursor moved(const struct cursor *c, u64 at)
{
	struct cursor copy = *c;

	copy.at = at;
	return copy;
}

static void read_uname(struct cursor option)
{
	string(&option, option.index->uname);
	option.index->uname[NAME_MAX] = '\0';
}

/* Each chunk has its compressed size, its true size, and its data. */
static void count_chunks(struct cursor c, u64 size, struct dat_cpu *part)
{
	u64 chunks = number(&c, 4), end = c.at + size;

	for (; chunks && c.at < end && !c.index->damaged; chunks--) {
		u64 packed = number(&c, 4), unpacked = number(&c, 4);

		c.at += packed;
		if (!unpacked || unpacked % part->page_size || c.at > end)
			break;
		part->pages += unpacked / part->page_size;
	}
	/* Writers differ in whether the size includes the number of chunks. */
	part->damaged = chunks || end - c.at > 4;
}

/* Takes the offset and size of a CPU's data. */
static void add_cpu(struct cursor *c, const char *buffer, u32 cpu, bool compressed)
{
	struct dat_index *index = c->index;
	u64 offset = number(c, 8), size = number(c, 8);
	struct dat_cpu *part;

	index->damaged |= cpu >= MAX_CPUS || !c->page_size || index->nr == MAX_PARTS;
	if (index->damaged || !size)
		return;
	index->cpus = xgrow(index->cpus, &index->room, index->nr + 1, sizeof(*index->cpus));
	part = &index->cpus[index->nr++];
	*part = (struct dat_cpu){
		.buffer = xstrdup(buffer), .cpu = cpu, .page_size = c->page_size,
	};
	if (compressed)
		count_chunks(moved(c, offset), size, part);
	else
		part->pages = size / c->page_size;
}

static void read_v7_buffer(struct cursor c)
{
	char name[NAME_MAX + 1], clock[NAME_MAX + 1];
	u64 section = number(&c, 8);
	/* A section's flags follow its ID. */
	struct cursor flags = moved(&c, section + 2);
	bool compressed = number(&flags, 2) & SECTION_COMPRESSED;
	const char *buffer = string(&c, name);

	string(&c, clock);
	c.page_size = number(&c, 4);
	for (u32 left = number(&c, 4); left && !c.index->damaged; left--)
		add_cpu(&c, buffer, number(&c, 4), compressed);
}

static void read_v7(struct cursor *c)
{
	char text[NAME_MAX + 1];
	u64 section;

	/* The compression's name and version. */
	string(c, text);
	string(c, text);
	for (section = number(c, 8); section && !c->index->damaged; section = number(c, 8)) {
		/* The sections of options are chained, each later in the file than the last. */
		c->index->damaged |= section < c->at;
		/* The header has an ID, flags, a description and a size. */
		c->at = section + 2 + 2 + 4 + 8;
		for (u16 id; (id = number(c, 2)) != OPTION_DONE; skip_sized(c, 4)) {
			if (id == OPTION_UNAME)
				read_uname(moved(c, c->at + 4));
			if (id == OPTION_BUFFER)
				read_v7_buffer(moved(c, c->at + 4));
		}
		c->at += 4;
	}
}

static void skip_v6_formats(struct cursor *c)
{
	for (u32 left = number(c, 4); left && !c->index->damaged; left--)
		skip_sized(c, 8);
}

static void read_v6_buffer(struct cursor c, const char *buffer, u32 cpus)
{
	char label[NAME_MAX + 1];

	if (strcmp(string(&c, label), "flyrecord"))
		return;
	for (u32 cpu = 0; cpu < cpus && !c.index->damaged; cpu++)
		add_cpu(&c, buffer, cpu, false);
}

static void read_v6(struct cursor *c)
{
	char text[NAME_MAX + 1];
	struct cursor label;
	u32 cpus;

	/* header_page, header_event, ftrace's formats, and those of each system. */
	for (int i = 0; i < 2; i++) {
		string(c, text);
		skip_sized(c, 8);
	}
	skip_v6_formats(c);
	for (u32 left = number(c, 4); left && !c->index->damaged; left--) {
		string(c, text);
		skip_v6_formats(c);
	}
	/* kallsyms, printk's formats, and the threads' names. */
	skip_sized(c, 4);
	skip_sized(c, 4);
	skip_sized(c, 8);
	cpus = number(c, 4);

	label = *c;
	if (starts_with(string(&label, text), "options")) {
		*c = label;
		for (u16 id; (id = number(c, 2)) != OPTION_DONE; skip_sized(c, 4)) {
			struct cursor option = moved(c, c->at + 4), data;

			if (id == OPTION_UNAME)
				read_uname(option);
			if (id != OPTION_BUFFER)
				continue;
			data = moved(c, number(&option, 8));
			read_v6_buffer(data, string(&option, text), cpus);
		}
	}
	read_v6_buffer(*c, "", cpus);
}

void dat_index_read(struct dat_index *index, int fd)
{
	struct cursor c = { .index = index, .fd = fd, .at = MAGIC_SIZE };
	char text[NAME_MAX + 1];
	const char *version;

	*index = (struct dat_index){};
	version = string(&c, text);
	c.big_endian = number(&c, 1);
	/* The size of a long. */
	c.at++;
	c.page_size = number(&c, 4);
	if (!strcmp(version, "6"))
		read_v6(&c);
	else if (!strcmp(version, "7"))
		read_v7(&c);
}

void dat_index_free(struct dat_index *index)
{
	for (size_t i = 0; i < index->nr; i++)
		free(index->cpus[i].buffer);
	free(index->cpus);
}
