/* SPDX-License-Identifier: GPL-2.0 */
/* A list of frames, as an interpreter might keep, for a test to fill in or to forge. */
#ifndef SYSPROF_MADE_UP_LIST_H
#define SYSPROF_MADE_UP_LIST_H

#include <stdint.h>

#define LIST_TAG	7
#define LIST_MARK	5

struct list_text {
	unsigned long	length;
	char		bytes[24];
};

struct list_code {
	const void		*type;
	uint32_t		number;
	struct list_text	*name;
};

struct list_frame {
	struct list_frame	*caller;
	struct list_code	*code;
	void			*position;
	char			unused, mark;
};

struct list_thread {
	struct list_thread	*next;
	void			*key;
	struct list_frame	*top;
};

extern struct list_group {
	struct list_thread	*first;
	struct list_group	*next;
} list_group;

extern const long list_code_type;

/* Describes the list to the tracer, for this program's file. Returns 0 or an errno. */
int describe_made_up_list(void);

#endif /* SYSPROF_MADE_UP_LIST_H */
