// SPDX-License-Identifier: GPL-2.0
/*
 * A member is written in one system call, straight from the ring buffer where that is
 * mapped. libarchive would copy it once more, at the expense of the profiled work.
 */
#include <errno.h>
#include <kbuffer.h>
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

/* The kernel's struct buffer_data_page, without its data. */
struct page_header {
	u64		time;
	unsigned long	len;
} __attribute((__packed__));

struct spool {
	struct syscap_file	file;
	u64			size;		/* of the members that were written whole */
	u64			nr_pages;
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

static void fill_header(struct tar_header *header, size_t size)
{
	unsigned int sum = 0;

	put_octal(header->size, sizeof(header->size), size);
	for (size_t at = 0; at < sizeof(*header); at++)
		sum += ((const u8 *)header)[at];
	put_octal(header->checksum, sizeof(header->checksum) - 1, sum);
}

static const struct tar_header blank_header = {
	.mode = "0000600", .uid = "0000000", .gid = "0000000", .mtime = "00000000000",
	.checksum = "        ", .type = REGTYPE, .magic = TMAGIC, .version = TVERSION,
};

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
	for (size_t i = 0; i < description->nr_files; i++) {
		if (spool_add_file(spool, &description->files[i]))
			return -1;
	}
	return 0;
}

int spool_add_entries(struct spool *spool, const struct page_part *part)
{
	struct page_header page = { .time = part->time, .len = part->len };
	struct tar_header header = blank_header;

	snprintf(header.name, sizeof(header.name), "cpu%u/%" PRIu64, part->cpu, spool->nr_pages++);
	return add_member(spool, &header, &page, sizeof(page), part->bytes, part->len);
}

/* The file belongs to the caller of sudo, so its lengths are checked as any input's are. */
static bool read_page(struct kbuffer *kbuffer, u32 cpu, u8 *page, size_t size,
		      const struct spool_reader *reader)
{
	const u8 *entry, *first = page + sizeof(struct page_header), *end = page + size;
	unsigned long long time;

	if (first > end || ((struct page_header *)page)->len != (size_t)(end - first))
		return false;
	kbuffer_load_subbuffer(kbuffer, page);
	for (entry = kbuffer_read_event(kbuffer, &time); entry;
	     entry = kbuffer_next_event(kbuffer, &time)) {
		int len = kbuffer_event_size(kbuffer);

		if (entry < first || len < (int)sizeof(u32) || len > end - entry)
			return false;
		reader->entry(reader->data, cpu, time, entry, len);
	}
	return true;
}

static bool read_member(struct kbuffer *kbuffer, const struct described_file *member,
			const struct spool_reader *reader)
{
	const char *number = member->name + strlen("cpu");
	u64 cpu;

	if (!starts_with(member->name, "cpu")) {
		reader->file(reader->data, member);
		return true;
	}
	return take_dec(&number, &cpu) && cpu < MAX_CPUS &&
	       read_page(kbuffer, cpu, (u8 *)member->data, member->size, reader);
}

int spool_read(struct spool *spool, struct tep_handle *tep, const struct spool_reader *reader)
{
	struct kbuffer *kbuffer = tep_kbuffer(tep);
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
		member.data = xgrow(member.data, &room, member.size + PAGE_SLACK, 1);
		member.data[member.size] = '\0';
		if (pread(fd, member.data, member.size, at + TAR_BLOCK) != (ssize_t)member.size ||
		    !read_member(kbuffer, &member, reader))
			break;
		at += TAR_BLOCK + roundup(member.size, TAR_BLOCK);
		if (reader->between_pages)
			reader->between_pages(reader->data, at, spool->size);
	}
	free(member.data);
	kbuffer_free(kbuffer);
	if (at < spool->size)
		return fail("cannot read %s back: it has been changed", spool->file.name);
	return 0;
}
