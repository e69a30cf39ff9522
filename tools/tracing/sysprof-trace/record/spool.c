// SPDX-License-Identifier: GPL-2.0
/*
 * A member is written in one system call, straight from the ring buffer where that is
 * mapped. libarchive would copy it once more, at the expense of the profiled work.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <tar.h>
#include <unistd.h>

#include "decode/fields.h"
#include "record/spool.h"
#include "write/syscap-file.h"

#define TAR_BLOCK	512

struct tar_header {
	char	name[100];
	char	mode[8];
	char	uid[8];
	char	gid[8];
	char	size[12];
	char	mtime[12];
	char	checksum[8];
	char	type;
	char	link[100];
	char	magic[TMAGLEN];
	char	version[TVERSLEN];
	char	unused[247];
};

struct spool {
	struct syscap_file	file;
	u64			size;		/* of the members that were written whole */
	u64			nr_pages;
	unsigned int		word;		/* the kernel's */
	bool			failed;
};

struct spool *spool_create(const char *path)
{
	struct spool *spool = xcalloc(1, sizeof(*spool));

	/* A limit on the file's size is to be met as a full disk is. */
	signal(SIGXFSZ, SIG_IGN);
	if (path) {
		if (!syscap_file_open(&spool->file, path))
			return spool;
	} else {
		spool->file.name = "a temporary file";
		spool->file.fd = open_temporary();
		if (spool->file.fd >= 0)
			return spool;
	}
	spool_close(spool);
	return NULL;
}

int spool_install(struct spool *spool)
{
	return syscap_file_install(&spool->file);
}

void spool_close(struct spool *spool)
{
	if (spool)
		syscap_file_close(&spool->file);
	free(spool);
}

/* Fills all of the field but its last byte. */
static void put_octal(char *field, size_t size, u64 value)
{
	for (size_t at = size - 1; at--; value /= 8)
		field[at] = '0' + value % 8;
	field[size - 1] = '\0';
}

/* Returns the end of the digits. This takes a tenth of the time of sprintf(). */
static char *put_decimal(char *to, u64 value)
{
	if (value >= 10)
		to = put_decimal(to, value / 10);
	*to = '0' + value % 10;
	return to + 1;
}

static const struct tar_header blank_header = {
	.mode = "0000600", .uid = "0000000", .gid = "0000000", .mtime = "00000000000",
	.checksum = "        ", .type = REGTYPE, .magic = TMAGIC, .version = TVERSION,
};

static unsigned int sum_bytes(const void *bytes, size_t size)
{
	unsigned int sum = 0;

	while (size--)
		sum += ((const u8 *)bytes)[size];
	return sum;
}

/* @header is a blank one with a name. */
static void fill_header(struct tar_header *header, size_t size)
{
	static unsigned int blank_sum;

	blank_sum = blank_sum ?: sum_bytes(&blank_header, sizeof(blank_header));
	put_octal(header->size, sizeof(header->size), size);
	put_octal(header->checksum, sizeof(header->checksum) - 1,
		  blank_sum + sum_bytes(header->name, strlen(header->name)) +
		  sum_bytes(header->size, sizeof(header->size)));
}

/* After a short write, the next one says why. */
static int write_pieces(int fd, const struct iovec *pieces, int nr)
{
	ssize_t done = TEMP_FAILURE_RETRY(writev(fd, pieces, nr));

	for (const struct iovec *piece = pieces; done >= 0 && piece < pieces + nr; piece++) {
		size_t written = MIN((size_t)done, piece->iov_len);

		done -= written;
		if (write_all(fd, piece->iov_base + written, piece->iov_len - written))
			return -1;
	}
	return done;
}

static int add_member(struct spool *spool, struct tar_header *header, const void *head,
		      size_t head_size, const void *body, size_t body_size)
{
	static const char zeros[TAR_BLOCK];
	size_t size = head_size + body_size, padding = -size % TAR_BLOCK;
	const struct iovec pieces[] = {
		{ header, sizeof(*header) },
		{ (void *)head, head_size },
		{ (void *)body, body_size },
		{ (void *)zeros, padding },
	};

	if (spool->failed)
		return -1;
	fill_header(header, size);
	if (write_pieces(spool->file.fd, pieces, ARRAY_SIZE(pieces))) {
		spool->failed = true;
		return fail("cannot write %s: %s", spool->file.name, strerror(errno));
	}
	spool->size += sizeof(*header) + size + padding;
	return 0;
}

int spool_add_file(struct spool *spool, const struct described_file *file)
{
	struct tar_header header = blank_header;

	snprintf(header.name, sizeof(header.name), "%s", file->name);
	return add_member(spool, &header, "", 0, file->data, file->size);
}

int spool_add_description(struct spool *spool, const struct description *description)
{
	spool->word = tep_get_header_page_size(description->tep);
	for (size_t i = 0; i < description->nr_files; i++) {
		if (spool_add_file(spool, &description->files[i]))
			return -1;
	}
	return 0;
}

int spool_add_entries(struct spool *spool, const struct page_part *part)
{
	struct tar_header header = blank_header;
	u8 page[PAGE_HEADER_SIZE(sizeof(u64))];
	char *name = put_decimal(stpcpy(header.name, "cpu"), part->cpu);

	put_decimal(stpcpy(name, "/"), spool->nr_pages++);
	page_part_header(part, page, spool->word);
	return add_member(spool, &header, page, PAGE_HEADER_SIZE(spool->word), part->bytes,
			  part->len);
}

/* The file belongs to the caller of sudo, so its lengths are checked as any input's are. */
static bool read_page(const struct spool *spool, u32 cpu, const u8 *page, size_t size,
		      const struct spool_reader *reader)
{
	struct page_part part;

	if (size < PAGE_HEADER_SIZE(spool->word))
		return false;
	part = page_part_of(cpu, page, spool->word);
	return part.len == size - PAGE_HEADER_SIZE(spool->word) &&
	       page_part_take(&part, NO_LIMIT, reader->entry, reader->data);
}

static bool read_member(const struct spool *spool, const struct described_file *member,
			const struct spool_reader *reader)
{
	const char *number = member->name + strlen("cpu");
	u64 cpu;

	if (!starts_with(member->name, "cpu")) {
		reader->file(reader->data, member);
		return true;
	}
	return take_dec(&number, &cpu) && cpu < MAX_CPUS &&
	       read_page(spool, cpu, (u8 *)member->data, member->size, reader);
}

int spool_read(struct spool *spool, const struct spool_reader *reader)
{
	struct tar_header header;
	struct described_file member = { .name = header.name };
	int fd = spool->file.fd;
	size_t room = 0;
	u64 at = 0;

	while (at < spool->size && pread(fd, &header, sizeof(header), at) == sizeof(header)) {
		header.name[sizeof(header.name) - 1] = '\0';
		header.size[sizeof(header.size) - 1] = '\0';
		member.size = strtoul(header.size, NULL, 8);
		if (member.size > spool->size - at)
			break;
		member.data = xgrow(member.data, &room, member.size + 1, 1);
		member.data[member.size] = '\0';
		if (pread(fd, member.data, member.size, at + TAR_BLOCK) != (ssize_t)member.size ||
		    !read_member(spool, &member, reader))
			break;
		at += TAR_BLOCK + roundup(member.size, TAR_BLOCK);
		if (reader->between_pages)
			reader->between_pages(reader->data, at, spool->size);
	}
	free(member.data);
	if (at < spool->size)
		return fail("cannot read %s back: it has been changed", spool->file.name);
	return 0;
}
