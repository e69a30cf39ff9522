/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the tracer of the interpreters that it samples, and names their code while it lives. */
#ifndef SYSPROF_TRACE_INTERPRETERS_H
#define SYSPROF_TRACE_INTERPRETERS_H

#include "decode/list.h"
#include "resolve/intern.h"

struct interpreters;

/* @control is sysprof_lists, or -1. */
struct interpreters *interpreters_new(struct resolver *resolver, int control);
void interpreters_free(struct interpreters *interpreters);

/* Takes a file that has been sampled for the first time, and is held. */
void interpreters_take_file(struct interpreters *interpreters, struct object *object);

/* Names the functions of a list that are new, from the memory of the process @pid. */
void interpreters_take_list(struct interpreters *interpreters, int pid,
			    const struct list_part *part);

/* Hands over the lines that the resolver has been given since the last call; or NULL. */
char *interpreters_news(struct interpreters *interpreters);

/* The longest that the recorder should wait, if new code is not to be gone by then. */
int interpreters_wait_ms(const struct interpreters *interpreters);

#endif /* SYSPROF_TRACE_INTERPRETERS_H */
