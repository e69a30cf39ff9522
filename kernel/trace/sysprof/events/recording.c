// SPDX-License-Identifier: GPL-2.0
/*
 * A recording runs while any of the module's events is enabled in an instance.
 *
 * A module cannot add files to an instance, or even learn its name. So a recording
 * copies its settings when it starts, and is known by the process that started it.
 */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "buffer.h"
#include "recording.h"

/* How long the last recording's end waits for tasks to leave the module's code. */
#define QUIET_TIMEOUT	(HZ / 2)

/**
 * struct recording - one that is prepared, running or over
 * @list: in recordings, the latest first
 * @owner: the process that prepared or started it
 * @settings: while it is only prepared
 * @started: it is running or over
 * @nr_events: how many are enabled; not 0 while it runs
 * @buffer: its session and instance
 */
struct recording {
	struct list_head	list;
	struct pid		*owner;
	struct sysprof_settings	settings;
	bool			started;
	unsigned int		nr_events;
	struct sysprof_buffer	buffer;
};

/* Nests in ftrace's event_mutex, and in the lock of the module's parameters. */
static DEFINE_MUTEX(recordings_mutex);
static LIST_HEAD(recordings);

/* For a recording that its process has not prepared. */
struct sysprof_settings sysprof_shared_settings = SYSPROF_DEFAULT_SETTINGS;

static struct recording *recording_create(const struct sysprof_settings *settings)
{
	struct recording *recording = kzalloc(sizeof(*recording), GFP_KERNEL);

	if (!recording)
		return NULL;
	recording->owner = get_pid(task_tgid(current));
	recording->settings = *settings;
	list_add(&recording->list, &recordings);
	return recording;
}

static void recording_free(struct recording *recording)
{
	list_del(&recording->list);
	put_pid(recording->owner);
	kfree(recording);
}

static bool is_own(const struct recording *recording)
{
	return recording->owner == task_tgid(current);
}

static struct recording *find_own(bool started)
{
	struct recording *recording;

	list_for_each_entry(recording, &recordings, list)
		if (is_own(recording) && recording->started == started)
			return recording;
	return NULL;
}

static struct recording *find_running(const struct trace_array *tr)
{
	struct recording *recording;

	list_for_each_entry(recording, &recordings, list)
		if (recording->nr_events && recording->buffer.plain.tr == tr)
			return recording;
	return NULL;
}

/* Nobody can ask for those whose process has ended, or has started another since. */
static void free_forgotten(void)
{
	struct recording *recording, *next;

	list_for_each_entry_safe(recording, next, &recordings, list)
		if (!recording->nr_events &&
		    (is_own(recording) || !pid_has_task(recording->owner, PIDTYPE_TGID)))
			recording_free(recording);
}

static int recording_start(struct trace_event_file *file, const struct sysprof_trace_info *info)
{
	struct recording *recording = find_own(false);
	int err;

	if (!recording)
		recording = recording_create(&sysprof_shared_settings);
	if (!recording)
		return -ENOMEM;
	err = sysprof_buffer_start(&recording->buffer, file, info, &recording->settings);
	if (err) {
		recording_free(recording);
		return err;
	}
	recording->started = true;
	recording->nr_events = 1;
	list_move(&recording->list, &recordings);
	free_forgotten();
	return 0;
}

/**
 * sysprof_recording_get - an event is being enabled
 * @file: the event, in its instance
 * @info: the IDs of all the events
 *
 * Context: Process. May sleep.
 * Return: 0, or a negative errno.
 */
int sysprof_recording_get(struct trace_event_file *file, const struct sysprof_trace_info *info)
{
	struct recording *recording;
	int err;

	guard(mutex)(&recordings_mutex);
	recording = find_running(file->tr);
	if (recording) {
		recording->nr_events++;
		return 0;
	}
	if (!try_module_get(THIS_MODULE))
		return -ENODEV;
	err = recording_start(file, info);
	if (err)
		module_put(THIS_MODULE);
	return err;
}

/* So that an rmmod which follows at once is not refused for a walk that is just ending. */
static void wait_until_unused(void)
{
#ifdef CONFIG_MODULE_UNLOAD
	unsigned long deadline = jiffies + QUIET_TIMEOUT;
	struct recording *recording;

	list_for_each_entry(recording, &recordings, list)
		if (recording->nr_events)
			return;
	while (module_refcount(THIS_MODULE) > 1 && time_before(jiffies, deadline))
		fsleep(USEC_PER_MSEC);
#endif
}

/**
 * sysprof_recording_put - an event is being disabled
 * @file: the event, in its instance
 *
 * Context: Process. May sleep.
 */
void sysprof_recording_put(struct trace_event_file *file)
{
	struct recording *recording;

	guard(mutex)(&recordings_mutex);
	recording = find_running(file->tr);
	if (--recording->nr_events)
		return;
	sysprof_buffer_stop(&recording->buffer);
	wait_until_unused();
	module_put(THIS_MODULE);
}

/**
 * sysprof_recording_prepare - set up the next recording that this process starts
 * @settings: its settings
 *
 * Context: Process. May sleep.
 * Return: 0, or -ENOMEM.
 */
int sysprof_recording_prepare(const struct sysprof_settings *settings)
{
	guard(mutex)(&recordings_mutex);
	free_forgotten();
	return recording_create(settings) ? 0 : -ENOMEM;
}

/**
 * sysprof_recording_print_stats - write the counts of this process's recording, or the latest
 * @text: where
 *
 * Context: Process. May sleep.
 * Return: 0, or -ENOMEM.
 */
int sysprof_recording_print_stats(struct seq_buf *text)
{
	static const struct sysprof_stats none;
	struct recording *recording;

	guard(mutex)(&recordings_mutex);
	recording = find_own(true);
	if (recording)
		return sysprof_session_print_stats(&recording->buffer.session, text);
	list_for_each_entry(recording, &recordings, list)
		if (recording->started)
			return sysprof_session_print_stats(&recording->buffer.session, text);
	sysprof_stats_print(text, &none, NULL);
	return 0;
}

/**
 * sysprof_recordings_free - forget all recordings, of which none runs
 */
void sysprof_recordings_free(void)
{
	struct recording *recording, *next;

	guard(mutex)(&recordings_mutex);
	list_for_each_entry_safe(recording, next, &recordings, list)
		recording_free(recording);
}
