/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is known of interpreters and of the functions that they run, whatever the language.
 * It comes as lines of name=value pairs, so that a recorder's raw file can hold it too.
 */
#ifndef SYSPROF_TRACE_SCRIPTS_H
#define SYSPROF_TRACE_SCRIPTS_H

#include "resolve/intern.h"

/* The member of a tar stream that has such lines. */
#define SCRIPTS_FILE	"scripts"

/**
 * struct script_function - a code object of an interpreter
 * @text: the line that describes it
 * @name: qualified
 * @object: its source file
 * @begin: the least position that a frame can have in it
 * @ready: before this one, the frame is being set up, and is not yet a call
 * @end: the position after its last
 * @nr_lines: the length of @lines
 * @lines: each holds from its position on
 */
struct script_function {
	const char	*text;
	const char	*name;
	struct object	*object;
	u32		begin;
	u32		ready;
	u32		end;
	u32		nr_lines;
	struct script_line {
		u32	position;
		u32	line;
	}		lines[];
};

#define MAX_LOOP_PARTS	8

/* An interpreter's file. Its loop is the function that runs frames, in all its parts. */
struct interpreter {
	const char	*language;
	unsigned int	nr_parts;
	struct {
		u64	start;
		u64	end;
	}		loop[MAX_LOOP_PARTS];
};

struct scripts {
	struct map	functions;	/* by digest */
	struct map	interpreters;	/* by device and inode */
	struct map	frames;		/* by function and position */
	size_t		bytes;
};

/* Takes lines that begin with "interpreter" or "function", and skips others. */
void scripts_take(struct resolver *resolver, const char *text);
void scripts_free(struct scripts *scripts);

/* Have the functions taken all the memory that they may? */
bool scripts_are_full(const struct resolver *resolver);

/* These return NULL for what is not known. */
const struct script_function *script_function(const struct resolver *resolver, u64 digest);
const struct interpreter *script_interpreter(const struct resolver *resolver,
					     const struct object *object);

bool interpreter_runs_frames(const struct interpreter *interpreter, u64 offset);

/* The frame at a position in a function. */
const struct frame *script_frame(struct resolver *resolver, const struct script_function *function,
				 u32 position);

/* The same frame from a capture, with or without its line as the options now say. */
const struct frame *script_frame_again(struct resolver *resolver, const struct frame *frame);

/* A frame such as "[python: unnamed]". */
const struct frame *script_marker(struct resolver *resolver, const struct interpreter *interpreter,
				  const char *what);

#endif /* SYSPROF_TRACE_SCRIPTS_H */
