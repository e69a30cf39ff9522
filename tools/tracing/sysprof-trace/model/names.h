/* SPDX-License-Identifier: GPL-2.0 */
/* Names a trace's samples. */
#ifndef SYSPROF_TRACE_MODEL_NAMES_H
#define SYSPROF_TRACE_MODEL_NAMES_H

#include "model/metadata.h"

struct names;

/* @metadata must outlive it. */
struct names *names_new(struct metadata *metadata);
void names_free(struct names *names);

/* The object that a process of @thread has in a mapping. */
struct object *names_object(struct names *names, const struct traced_space *space,
			    const struct traced_mapping *map, const struct thread *thread);

/* A kernel frame that the kernel named. @module is empty for the kernel itself. */
const struct frame *names_symbol(struct names *names, const char *name, size_t len,
				 const char *module, size_t module_len);

/**
 * names_sample - name a tick
 * @names: the trace's
 * @tick: the tick
 * @thread: from metadata_thread(), when the tick was read
 * @last_chance: do without the metadata that has not come
 * @sample: the result
 *
 * Return: False if it should wait for more metadata.
 */
bool names_sample(struct names *names, const struct tick *tick, struct known_thread *thread,
		  bool last_chance, struct sample *sample);

#endif /* SYSPROF_TRACE_MODEL_NAMES_H */
