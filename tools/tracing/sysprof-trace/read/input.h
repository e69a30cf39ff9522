/* SPDX-License-Identifier: GPL-2.0 */
/* The bytes of a file or a pipe, gunzipped if need be. */
#ifndef SYSPROF_TRACE_INPUT_H
#define SYSPROF_TRACE_INPUT_H

#include <zlib.h>

#include "util/util.h"

#define INPUT_BUFFER	(256 * 1024)

/**
 * struct input - an open input
 * @name: for messages
 * @at: the next byte
 * @end: the end of the bytes that have been read
 * @failed: reading failed, and a message has said so
 */
struct input {
	const char	*name;
	char		*at;
	char		*end;
	bool		failed;

	/* private: */
	int		fd;
	char		*buffer;
	u8		*compressed;
	z_stream	zlib;
	bool		in_member;
	bool		ended;
	u64		done;
	u64		size;
};

int input_open(struct input *input, const char *path);
void input_close(struct input *input);

/* Makes @len bytes, up to %INPUT_BUFFER, ready at @input->at. False if there are fewer. */
bool input_need(struct input *input, size_t len);

/* A descriptor that can seek, for the caller to close. Call before taking any bytes. */
int input_as_file(struct input *input);

#endif /* SYSPROF_TRACE_INPUT_H */
