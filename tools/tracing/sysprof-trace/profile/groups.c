// SPDX-License-Identifier: GPL-2.0
/* Names the processes, threads, cgroups and files of a profile. */
#include <stdlib.h>

#include "profile/groups.h"

unsigned int groups_detail(unsigned int keys, bool diff)
{
	unsigned int detail = keys & GROUP_OWNER ? PROFILE_THREADS : 0;

	/* Between two runs, files move. */
	if (!diff || (keys & GROUP_CODE) == GROUP_FILE)
		detail |= PROFILE_FILES;
	return detail;
}

static bool is_main_thread(const struct call *call)
{
	return call->function->thread->tid == call->function->thread->pid;
}

/* A main thread has a name for each program that it has run. The busiest stands for all. */
static bool names_better(const struct call *call, const struct call *other)
{
	if (is_main_thread(call) != is_main_thread(other))
		return is_main_thread(call);
	return call->total[BEFORE] + call->total[AFTER] >
	       other->total[BEFORE] + other->total[AFTER];
}

void groups_init(struct groups *groups, const struct profile *profile, unsigned int keys)
{
	*groups = (struct groups){ .profile = profile, .keys = keys };
	if (!(keys & GROUP_PROCESS))
		return;
	for (struct call *call = profile->tree.root.callees; call; call = call->next) {
		const struct function *top = call->function;
		const struct call *other = map_get(&groups->namers, top->thread->pid, top->input);

		if (top->kind == FUNCTION_THREAD && (!other || names_better(call, other)))
			map_set(&groups->namers, top->thread->pid, top->input, call);
	}
}

void groups_free(struct groups *groups)
{
	map_free(&groups->namers);
	map_free(&groups->owners);
	strings_free(&groups->strings);
}

static const char *process_name(const struct groups *groups, const struct function *top)
{
	const struct call *namer = map_get(&groups->namers, top->thread->pid, top->input);

	return top->kind == FUNCTION_THREAD ? namer->function->name : top->name;
}

static const char *cgroup_name(struct groups *groups, const struct function *top)
{
	const char *name;
	char *path;

	/* [softirq] and [sysprof] are in no cgroup. */
	if (top->kind != FUNCTION_THREAD)
		return top->name;
	path = printable(*top->thread->cgroup ? top->thread->cgroup : "[unknown]");
	name = intern(&groups->strings, path);
	free(path);
	return name;
}

const struct owner *groups_owner(struct groups *groups, const struct function *top)
{
	unsigned int keys = groups->keys;
	bool has_ids = !profile_is_diff(groups->profile);
	struct owner new = {
		.process = keys & GROUP_PROCESS ? process_name(groups, top) : "",
		.thread = keys & GROUP_THREAD ? top->name : "",
		.cgroup = keys & GROUP_CGROUP ? cgroup_name(groups, top) : "",
		.pid = has_ids && keys & (GROUP_PROCESS | GROUP_THREAD) ? top->thread->pid : 0,
		.tid = has_ids && keys & GROUP_THREAD ? top->thread->tid : 0,
	};
	uintptr_t key = (uintptr_t)intern_bytes(&groups->strings, &new, sizeof(new));
	struct owner *owner = map_get(&groups->owners, key, 0);

	if (!owner) {
		owner = arena_copy(&groups->strings.arena, &new, sizeof(new));
		map_set(&groups->owners, key, 0, owner);
	}
	return owner;
}

const char *groups_file(struct groups *groups, const struct function *function)
{
	bool in_guest = function->kind == FRAME_GUEST_USER || function->kind == FRAME_GUEST_KERNEL;

	if (function->kind == FUNCTION_MARKER && (function->thread || function->state))
		return intern(&groups->strings, function->name);
	if (!*function->place)
		return intern(&groups->strings, "[no file]");
	if (in_guest || profile_is_diff(groups->profile) || groups->keys & GROUP_FUNCTION)
		return intern(&groups->strings, function->place);
	return intern_format(&groups->strings, "%s%s", function->file,
			     function->frame->unverified ? " (unverified)" : "");
}
