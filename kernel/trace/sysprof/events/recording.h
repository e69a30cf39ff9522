/* SPDX-License-Identifier: GPL-2.0 */
/* The instances that the module samples into, and the settings that they start with. */
#ifndef _SYSPROF_RECORDING_H
#define _SYSPROF_RECORDING_H

#include "../core/settings.h"

struct seq_buf;
struct sysprof_trace_info;
struct trace_event_file;

extern struct sysprof_settings sysprof_shared_settings;

int sysprof_recording_get(struct trace_event_file *file, const struct sysprof_trace_info *info);
void sysprof_recording_put(struct trace_event_file *file);
int sysprof_recording_prepare(const struct sysprof_settings *settings);
int sysprof_recording_print_stats(struct seq_buf *text);
void sysprof_recordings_free(void);

#endif /* _SYSPROF_RECORDING_H */
