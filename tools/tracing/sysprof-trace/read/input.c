// SPDX-License-Identifier: GPL-2.0
/* Buffered input that a signal ends without losing what has arrived, as gzread() would. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "read/input.h"

#define GZIP_MAGIC	"\x1f\x8b"
#define GZIP_ONLY	16
#define WAKE_MS		200
/* After a signal, a writer that goes on is read for this long. */
#define DRAIN_TIME	(200 * NSEC_PER_MSEC)

static bool wait_for_bytes(struct input *input)
{
	struct pollfd fd = { .fd = input->fd, .events = POLLIN };
	static u64 deadline;

	while (!interrupted) {
		deadline = 0;
		if (poll(&fd, 1, WAKE_MS) > 0)
			return true;
	}
	deadline = deadline ?: now() + DRAIN_TIME;
	return now() < deadline && poll(&fd, 1, 0) > 0;
}

static size_t read_raw(struct input *input, void *to, size_t room)
{
	while (!input->ended && (input->size || wait_for_bytes(input))) {
		ssize_t got = read(input->fd, to, room);

		if (got > 0) {
			input->done += got;
			progress("Reading", input->done, input->size);
			return got;
		}
		if (got && (errno == EINTR || errno == EAGAIN))
			continue;
		if (got)
			input->failed = fail("cannot read %s: %s", input->name, strerror(errno));
		break;
	}
	input->ended = true;
	return 0;
}

static size_t read_gzip(struct input *input, void *to, size_t room)
{
	z_stream *zlib = &input->zlib;

	zlib->next_out = to;
	zlib->avail_out = room;
	while (zlib->avail_out == room) {
		int status;

		if (!zlib->avail_in) {
			zlib->next_in = input->compressed;
			zlib->avail_in = read_raw(input, input->compressed, INPUT_BUFFER);
		}
		if (!zlib->avail_in && !input->in_member)
			break;
		status = inflate(zlib, Z_NO_FLUSH);
		input->in_member = status == Z_OK;
		if (status == Z_STREAM_END) {
			inflateReset(zlib);
		} else if (status != Z_OK) {
			warning("%s: the compressed data %s; reading stops there", input->name,
				status == Z_BUF_ERROR ? "is cut short" : "is damaged");
			input->ended = true;
			zlib->avail_in = 0;
		}
	}
	return room - zlib->avail_out;
}

bool input_need(struct input *input, size_t len)
{
	size_t have = input->end - input->at, got = 1;

	if (have >= len)
		return true;
	input->at = memmove(input->buffer, input->at, have);
	while (have < len && got) {
		got = (input->compressed ? read_gzip : read_raw)(input, input->at + have,
								 INPUT_BUFFER - have);
		have += got;
	}
	input->end = input->at + have;
	return have >= len;
}

int input_open(struct input *input, const char *path)
{
	bool is_stdin = !strcmp(path, "-");
	struct stat st;

	*input = (struct input){
		.name	= is_stdin ? "standard input" : path,
		.fd	= is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
	};
	if (input->fd < 0 || fstat(input->fd, &st))
		return fail("cannot read %s: %s", input->name, strerror(errno));
	input->size = S_ISREG(st.st_mode) ? st.st_size : 0;
	/* One more, for a null after the last line. */
	input->buffer = xmalloc(INPUT_BUFFER + 1);
	input->at = input->buffer;
	input->end = input->buffer;
	if (!input_need(input, 2) || memcmp(input->at, GZIP_MAGIC, 2))
		return 0;

	input->compressed = (u8 *)input->buffer;
	input->zlib.next_in = input->compressed;
	input->zlib.avail_in = input->end - input->at;
	input->buffer = xmalloc(INPUT_BUFFER + 1);
	input->at = input->buffer;
	input->end = input->buffer;
	input->failed = inflateInit2(&input->zlib, MAX_WBITS + GZIP_ONLY) != Z_OK;
	input->ended |= input->failed;
	return 0;
}

void input_close(struct input *input)
{
	if (input->compressed)
		inflateEnd(&input->zlib);
	free(input->compressed);
	free(input->buffer);
	close(input->fd);
	progress_clear();
}

int input_as_file(struct input *input)
{
	int fd;

	if (input->size && !input->compressed &&
	    lseek(input->fd, 0, SEEK_CUR) == (off_t)input->done)
		return lseek(input->fd, 0, SEEK_SET) ?: dup(input->fd);
	fd = open_temporary();
	while (fd >= 0 && input_need(input, 1)) {
		if (write_all(fd, input->at, input->end - input->at)) {
			fail("cannot keep a copy of %s: %s", input->name, strerror(errno));
			close(fd);
			return -1;
		}
		input->at = input->end;
	}
	if (fd >= 0)
		lseek(fd, 0, SEEK_SET);
	return fd;
}
