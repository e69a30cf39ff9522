/* SPDX-License-Identifier: GPL-2.0 */
/* The core's interface to a front end. */
#ifndef _SYSPROF_SESSION_H
#define _SYSPROF_SESSION_H

#include "state.h"

struct seq_buf;

int sysprof_core_init(void);
void sysprof_core_exit(void);

void sysprof_session_init(struct sysprof_session *session, const struct sysprof_ops *ops,
			  const struct sysprof_settings *settings);
int sysprof_session_start(struct sysprof_session *session);
void sysprof_session_stop(struct sysprof_session *session);
void sysprof_session_sync(struct sysprof_session *session, const struct cpumask *allowed);
int sysprof_session_set(struct sysprof_session *session, const struct sysprof_setting *setting,
			const char *text);
void sysprof_sessions_sync_soon(void);
int sysprof_session_print_stats(struct sysprof_session *session, struct seq_buf *text);

#endif /* _SYSPROF_SESSION_H */
