/* SPDX-License-Identifier: GPL-2.0 */
/* Names for generated code, from the files in which JITs list it. */
#ifndef SYSPROF_TRACE_JIT_H
#define SYSPROF_TRACE_JIT_H

#include "resolve/intern.h"

struct jit_names *jit_names_new(struct resolver *resolver);
void jit_names_free(struct jit_names *names);
void jit_names_go_live(struct jit_names *names);

/* See resolver_hold(). */
bool jit_hold(struct jit_names *names, struct object *object);

/* See resolver_inherit(). @old is @object as the predecessor has it. */
void jit_inherit(const struct object *object, const struct object *old);

/* The function at @addr in anonymous memory at @time, which is 0 if unknown; or NULL. */
const char *jit_look_up(struct jit_names *names, struct object *object, u64 addr, u64 time);

#endif /* SYSPROF_TRACE_JIT_H */
