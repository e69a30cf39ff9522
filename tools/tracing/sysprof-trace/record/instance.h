/* SPDX-License-Identifier: GPL-2.0 */
/* A private trace instance, with the sysprof tracer set up in it. */
#ifndef SYSPROF_TRACE_INSTANCE_H
#define SYSPROF_TRACE_INSTANCE_H

#include <tracefs.h>

#include "record/recording.h"

/* @pipes has each CPU's trace_pipe_raw, or -1. */
struct instance {
	struct tracefs_instance	*tracefs;
	struct tep_handle	*tep;
	int			*pipes;
	unsigned int		nr_cpus;

	/* private: */
	int			guard;
};

/* Leaves tracing off. Call instance_remove() even if it fails. */
int instance_create(struct instance *instance, const struct record_options *options);

int instance_switch(struct instance *instance, bool on);
void instance_remove(struct instance *instance);

#endif /* SYSPROF_TRACE_INSTANCE_H */
