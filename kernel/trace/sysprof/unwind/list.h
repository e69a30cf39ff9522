/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A list of frames that a program keeps in its own memory, as an interpreter does.
 * Documentation/trace/sysprof-format.rst has the syntax and the digest. This header
 * also builds on a host.
 */
#ifndef _SYSPROF_LIST_H
#define _SYSPROF_LIST_H

#include <linux/sysprof_rule.h>

#define SYSPROF_MAX_TEXTS	12
/* The words that one walk may read. */
#define SYSPROF_LIST_BUDGET	16384

/**
 * struct sysprof_text_shape - a string that a code object points to
 * @pointer: where the code object has its address
 * @form: where the string has a byte that says how it is stored
 * @mask: the bits of that byte which matter
 * @value: what they must be, for this shape to apply
 * @length: where the string has its length
 * @unit: the bytes for each unit of that
 * @data: where its contents begin
 * @most: only so many bytes at its end count
 */
struct sysprof_text_shape {
	u32	pointer, form, mask, value, length, unit, data, most;
};

/**
 * struct sysprof_list_shape - how to follow a list; most of these are offsets
 * @tag: a number of the user's, which samples repeat
 * @root: the address of the pointer to the first group of threads
 * @next_group: in a group, the pointer to the next one
 * @first_thread: and that to its first thread
 * @next_thread: in a thread, the pointer to the next one
 * @thread_key: and a word that is its thread pointer, or just below that
 * @key_slack: how far below
 * @top: and the pointer to its innermost frame
 * @top_inner: unless negative, that leads to a structure which has the pointer here
 * @caller: in a frame, the pointer to the next one
 * @code: and that to its code object
 * @position: and that to the place in there which it has reached
 * @mark: and a byte
 * @mark_value: the value of that which is reported
 * @type: in a code object, a word
 * @type_value: the address that it must hold
 * @number: and 32 bits that go into its digest
 * @nr_texts: the length of @texts
 * @texts: what else goes into that. Of those with one pointer, the first that applies counts.
 *
 * The two addresses count from where the start of the program's file would be mapped.
 */
struct sysprof_list_shape {
	u64	root, type_value;
	u32	tag;
	u32	next_group, first_thread;
	u32	next_thread, thread_key, key_slack, top;
	s32	top_inner;
	u32	caller, code, position, mark, mark_value;
	u32	type, number;
	u32	nr_texts;
	struct sysprof_text_shape texts[SYSPROF_MAX_TEXTS];
};

/**
 * struct sysprof_listed - a frame, as traces have it
 * @code: the address of its code object
 * @digest: of the object's number and texts; 0 if it is not of the right type
 * @position: counted from @code
 * @marked: 1 if its mark has the value that was asked for
 */
struct sysprof_listed {
	u64	code;
	u64	digest;
	u32	position;
	u32	marked;
};

/**
 * struct sysprof_list - a thread's frames
 * @frames: innermost first; NULL if they are not wanted
 * @tag: from the shape
 * @nr: how many
 * @stop: why there are no more; %SYSPROF_OK if the thread has no list
 */
struct sysprof_list {
	struct sysprof_listed	*frames;
	u32			tag;
	u16			nr;
	u8			stop;
};

unsigned long sysprof_list_walk(struct sysprof_list *list, unsigned int max,
				const struct sysprof_list_shape *shape, unsigned long base,
				unsigned long thread_pointer);

#endif /* _SYSPROF_LIST_H */
