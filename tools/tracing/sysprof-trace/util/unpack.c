// SPDX-License-Identifier: GPL-2.0
/*
 * libarchive unpacks xz, zstd, bzip2 and lz4. Gzip goes to zlib, since libarchive
 * does not check gzip's CRC, and drops the last 64 KiB of a stream that is cut short.
 */
#include <archive.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <zlib.h>

#include "util/unpack.h"

#define GZIP_ONLY	16
#define UTF16_UNIT	2

static bool begins_with(struct input *input, const char *magic)
{
	return input_need(input, strlen(magic)) && !memcmp(input->at, magic, strlen(magic));
}

/* What came before the fault is kept, if there is any. */
static void stop_at_fault(struct input *input, bool got_some, const char *fault, const char *detail)
{
	input->ended = true;
	if (got_some)
		warning("%s: the compressed data is %s (%s); reading stops there", input->name,
			fault, detail);
	else if (!input->below->failed)
		input->failed = fail("cannot read %s: the compressed data is %s (%s)", input->name,
				     fault, detail);
}

struct gzip {
	z_stream	zlib;
	bool		in_member;
	bool		got_some;
};

static size_t read_gzip(struct input *input, void *to, size_t room)
{
	struct input *below = input->below;
	struct gzip *gzip = input->state;
	z_stream *zlib = &gzip->zlib;

	zlib->next_out = to;
	zlib->avail_out = room;
	while (zlib->avail_out == room && !input->ended &&
	       (input_need(below, 1) || gzip->in_member)) {
		int status;

		zlib->next_in = (u8 *)below->at;
		zlib->avail_in = below->end - below->at;
		status = inflate(zlib, Z_NO_FLUSH);
		below->at = (char *)zlib->next_in;
		gzip->in_member = status == Z_OK;
		gzip->got_some |= zlib->avail_out < room;
		if (status == Z_STREAM_END)
			inflateReset(zlib);
		else if (status != Z_OK)
			stop_at_fault(input, gzip->got_some,
				      status == Z_BUF_ERROR ? "cut short" : "damaged",
				      zlib->msg ?: "gzip");
	}
	return room - zlib->avail_out;
}

static void free_gzip(void *state)
{
	struct gzip *gzip = state;

	inflateEnd(&gzip->zlib);
	free(gzip);
}

static void push_gzip(struct input *input)
{
	static const struct input_layer layer = { read_gzip, free_gzip };
	struct gzip *gzip = xcalloc(1, sizeof(*gzip));

	input_push(input, &layer, gzip);
	input->decoded = true;
	if (inflateInit2(&gzip->zlib, MAX_WBITS + GZIP_ONLY) != Z_OK)
		input->failed = fail("out of memory");
}

static la_ssize_t give_bytes(struct archive *archive, void *data, const void **bytes)
{
	struct input *input = data;
	la_ssize_t len;

	(void)archive;
	input_need(input, 1);
	*bytes = input->at;
	len = input->end - input->at;
	input->at = input->end;
	return len;
}

int archive_open_input(struct archive *archive, struct input *input)
{
	return archive_read_open(archive, input, NULL, give_bytes, NULL);
}

/* @block is what is left of libarchive's latest. */
struct filters {
	struct archive	*archive;
	const void	*block;
	size_t		len;
	bool		got_some;
};

static void check_status(struct input *input, int status)
{
	struct filters *filters = input->state;

	if (status == ARCHIVE_EOF)
		input->ended = true;
	else if (status != ARCHIVE_OK)
		stop_at_fault(input, filters->got_some, "cut short or damaged",
			      archive_error_string(filters->archive) ?: "libarchive");
}

/* By blocks, as archive_read_data() would wait until it had filled all the room. */
static size_t read_filters(struct input *input, void *to, size_t room)
{
	struct filters *filters = input->state;
	la_int64_t offset;

	while (!filters->len && !input->ended)
		check_status(input, archive_read_data_block(filters->archive, &filters->block,
							    &filters->len, &offset));
	if (input->ended)
		return 0;
	room = MIN(room, filters->len);
	memcpy(to, filters->block, room);
	filters->block += room;
	filters->len -= room;
	filters->got_some = true;
	return room;
}

static void free_filters(void *state)
{
	struct filters *filters = state;

	archive_read_free(filters->archive);
	free(filters);
}

static void push_filters(struct input *input)
{
	static const struct input_layer layer = { read_filters, free_filters };
	struct filters *filters = xcalloc(1, sizeof(*filters));
	struct archive *archive = archive_read_new();
	struct archive_entry *entry;

	/* Not all that it has: some read far ahead in a live pipe, and some run programs. */
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_filter_bzip2(archive);
	archive_read_support_filter_lz4(archive);
	archive_read_support_format_empty(archive);
	archive_read_support_format_raw(archive);
	filters->archive = archive;
	input_push(input, &layer, filters);
	check_status(input, archive_open_input(archive, input->below) ?:
			    archive_read_next_header(archive, &entry));
	input->decoded |= archive_filter_count(archive) > 1;
}

static size_t read_utf16(struct input *input, void *to, size_t room)
{
	struct input *below = input->below;
	size_t need = UTF16_UNIT;
	char *next = to;

	while (next == to && input_need(below, need)) {
		size_t have = below->end - below->at;
		int err = iconv(input->state, &below->at, &have, &next, &room) ? errno : 0;

		/* Half of a surrogate pair waits for the other, and is dropped if that is wrong. */
		need = err == EINVAL ? 2 * UTF16_UNIT : UTF16_UNIT;
		if (err == EILSEQ)
			below->at += UTF16_UNIT;
	}
	return next - (char *)to;
}

static void free_utf16(void *state)
{
	iconv_close(state);
}

static void push_utf16(struct input *input)
{
	static const struct input_layer layer = { read_utf16, free_utf16 };
	iconv_t converter = iconv_open("UTF-8", "UTF-16");

	if (converter == (iconv_t)-1) {
		input->failed = fail("cannot convert %s from UTF-16: %s", input->name,
				     strerror(errno));
		return;
	}
	input_push(input, &layer, converter);
	input->decoded = true;
}

void unpack(struct input *input)
{
	if (begins_with(input, "\x1f\x8b"))
		push_gzip(input);
	push_filters(input);
	if (begins_with(input, "\xff\xfe") || begins_with(input, "\xfe\xff"))
		push_utf16(input);
}
