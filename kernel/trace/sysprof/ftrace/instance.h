/* SPDX-License-Identifier: GPL-2.0 */
/* The tracer's state in a tracing instance. */
#ifndef _SYSPROF_INSTANCE_H
#define _SYSPROF_INSTANCE_H

#include "../../trace.h"
#include "../core/session.h"

/**
 * struct sysprof_instance - kept from an instance's creation to its removal
 * @session: runs while the tracer is selected
 * @tr: the instance
 * @packed: write one entry for each sample, in place of the classic stream
 * @nr_pipes: the open trace_pipe files
 */
struct sysprof_instance {
	struct sysprof_session	session;
	struct trace_array	*tr;
	bool			packed;
	unsigned int		nr_pipes;
};

struct sysprof_instance *sysprof_instance_get(struct trace_array *tr,
					      const struct sysprof_ops *ops);
void sysprof_instance_set_packed(struct sysprof_instance *instance, bool packed);

#endif /* _SYSPROF_INSTANCE_H */
