/* SPDX-License-Identifier: GPL-2.0 */
/* Buffered bytes from a file or a pipe, through any layers that decode them. */
#ifndef SYSPROF_TRACE_UTIL_INPUT_H
#define SYSPROF_TRACE_UTIL_INPUT_H

#include "util/util.h"

#define INPUT_BUFFER	(256 * 1024)
#define INPUT_MAX_NEED	(INPUT_BUFFER / 2)

struct input;

/**
 * struct input_layer - one step from the file's bytes to the reader's
 * @read: waits for some bytes and returns their number, or 0 at the end
 * @free: frees the input's state
 */
struct input_layer {
	size_t	(*read)(struct input *input, void *to, size_t room);
	void	(*free)(void *state);
};

/**
 * struct input - an open input
 * @name: for messages
 * @at: the next byte
 * @end: the end of the bytes that have been read; one more may be written there
 * @failed: reading failed, and a message has said so
 * @below: what a layer reads from
 * @state: the layer's own
 * @decoded: the bytes are no longer the file's
 * @ended: the layer has no more to give
 * @fd: the file
 * @size: its size, or 0 if it is a pipe
 * @written: when it was last written, in nanoseconds since 1970
 */
struct input {
	const char			*name;
	char				*at;
	char				*end;
	bool				failed;
	struct input			*below;
	void				*state;
	bool				decoded;
	bool				ended;
	int				fd;
	u64				size;
	u64				written;

	/* private: */
	const struct input_layer	*layer;
	char				*buffer;
	u64				done;
	bool				from_start;
};

/* "-" is standard input. The input has no layers yet. */
int input_open_raw(struct input *input, const char *path);
void input_close(struct input *input);

/* Makes @len bytes, up to %INPUT_MAX_NEED, ready at @input->at. False if there are fewer. */
bool input_need(struct input *input, size_t len);

/* From here on, @input gives what @layer makes of the bytes that it would have given. */
void input_push(struct input *input, const struct input_layer *layer, void *state);

/* A descriptor that can seek, for the caller to close. Call before taking any bytes. */
int input_as_file(struct input *input);

#endif /* SYSPROF_TRACE_UTIL_INPUT_H */
