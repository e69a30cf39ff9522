/* SPDX-License-Identifier: GPL-2.0 */
/* A private trace instance, set up for the built-in tracer or for sysprof.ko. */
#ifndef SYSPROF_TRACE_INSTANCE_H
#define SYSPROF_TRACE_INSTANCE_H

#include <tracefs.h>

#include "record/options.h"

/* @pipes has each CPU's trace_pipe_raw, or -1. @lists is sysprof_lists, or -1. */
struct instance {
	struct tracefs_instance	*tracefs;
	int			*pipes;
	int			lists;
	unsigned int		nr_cpus;
	bool			uses_module;

	/* private: */
	int			guard;
	char			*module_settings;
};

/* Loads the module if need be, and leaves sampling off. Call instance_remove() even if it fails. */
int instance_create(struct instance *instance, const struct record_options *options);

/* @name is that of a sysprof_* file, without the prefix. */
bool instance_has_setting(struct instance *instance, const char *name);
/* Before the start. 0 leaves the default. */
int instance_set_number(struct instance *instance, const char *name, u64 value);

int instance_start(struct instance *instance);

/* In wall mode, this blocks until another thread has read the samples of all waiting threads. */
int instance_stop(struct instance *instance);

void instance_remove(struct instance *instance);

#endif /* SYSPROF_TRACE_INSTANCE_H */
