// SPDX-License-Identifier: GPL-2.0
/* The kernel's part alone: a list of no real interpreter's shape, true and forged. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "made-up-list.h"
#include "trace.h"

#define NR_FRAMES	100

static struct list_frame frames[NR_FRAMES];
static struct list_code codes[NR_FRAMES];
static struct list_thread threads[3];
static struct list_text name = { sizeof("a function"), "a function" };
static void (*forge)(void);

static __frame void interpret(void)
{
	for (int i = 0; i < NR_FRAMES; i++) {
		codes[i] = (struct list_code){ &list_code_type, i, &name };
		frames[i] = (struct list_frame){
			.caller = i + 1 < NR_FRAMES ? &frames[i + 1] : NULL, .code = &codes[i],
			.position = (char *)&codes[i] + i, .mark = i % 3 ? 0 : LIST_MARK,
		};
	}
	/* Another thread's record, one of ours that has no frames, and the true one. */
	threads[0] = (struct list_thread){ &threads[1], &threads, &frames[50] };
	threads[1] = (struct list_thread){ &threads[2], __builtin_thread_pointer(), NULL };
	threads[2] = (struct list_thread){ NULL, __builtin_thread_pointer() - 16, frames };
	list_group.first = threads;
	if (forge)
		forge();
	outer();
}

static struct trace *profile_list(void (*how)(void))
{
	pid_t pid;

	forge = how;
	pid = spawn(interpret);
	sample_only(pid);
	check_eq(describe_made_up_list(), 0);
	await_warm_up("user");
	await_stat("user", 50);
	finish(pid);
	return stop_and_read();
}

static uint64_t mix(uint64_t digest, uint64_t word)
{
	digest = (digest ^ word) * 0x9e3779b97f4a7c15;
	return digest ^ digest >> 32;
}

/* As the format's page defines it. */
static uint64_t digest_of(uint32_t number)
{
	uint64_t words[2] = {};

	memcpy(words, name.bytes, name.length);
	return mix(number, mix(mix(name.length, words[0]), words[1])) | 1;
}

static void check_frames(const struct entry *entry)
{
	const char *at = strchr(entry->body, '[') + 1;
	int i = field_dec(entry, "first");
	char wanted[80];

	check_eq(field_dec(entry, "tag"), LIST_TAG);
	for (; *at != ']'; i++, at += *at == ' ') {
		snprintf(wanted, sizeof(wanted), "%lx:%lx:%x:%d", (unsigned long)&codes[i],
			 (unsigned long)digest_of(i), i, !(i % 3));
		check(!strncmp(at, wanted, strlen(wanted)), "wanted %s at %.60s", wanted, at);
		at += strlen(wanted);
	}
	check_eq(i, strstr(entry->body, "frames=root") ? NR_FRAMES : 64);
}

TEST_BOTH(each_sample_has_its_threads_frames)
{
	struct trace *trace = profile_list(NULL);
	int ended = 0;

	for_each_entry(entry, trace, "sysprof_list:") {
		check_frames(entry);
		ended += !!strstr(entry->body, "frames=root");
	}
	check_range(ended, 50, trace->nr_samples);
	check_min(count_samples(trace, NULL, "root: spin inner outer ... spawn ... _start"), 50);
}

/* The native stack is whole all the same. */
static void check_forged(void (*how)(void), const char *wanted)
{
	struct trace *trace = profile_list(how);
	int found = 0;

	for_each_entry(entry, trace, "sysprof_list:")
		found += !!strstr(entry->body, wanted);
	check_min(found, 20);
	check_min(check_user(trace, "spin ...", "root: spin inner outer ... spawn ... _start"), 20);
}

#define FORGED(test, change, wanted)			\
	static void forge_##test(void)			\
	{						\
		change;					\
	}						\
	TEST(test)					\
	{						\
		check_forged(forge_##test, wanted);	\
	}

FORGED(a_loop_of_frames_ends_at_the_depth, frames[5].caller = frames, "frames=depth")
FORGED(a_loop_of_threads_ends_with_the_budget, threads[0].next = threads, "frames=budget []")
FORGED(a_frame_in_the_kernel_is_unreadable, frames[0].caller = (void *)0xffffffff81000000,
	"frames=unreadable")
FORGED(an_unmapped_frame_is_unreadable, frames[0].caller = (void *)0x10000, "frames=unreadable")
FORGED(code_of_another_type_has_no_digest, codes[0].type = NULL, ":0:0:1 ")
FORGED(a_text_longer_than_memory_is_unreadable, name.length = 1UL << 62, "frames=unreadable []")
FORGED(a_page_that_is_not_present_is_brought_in,
	frames[0].caller = mmap(NULL, 1 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
	"frames=root")

TEST(a_description_needs_a_recording_and_ends_with_it)
{
	check_eq(describe_made_up_list(), ENODEV);
	sampling_on();
	check_eq(describe_made_up_list(), 0);
	check_eq(describe_made_up_list(), 0);
	check(strstr(read_file("sysprof_lists", NULL), "lists=1 "), "it is not there once");
	end_session();
	check(strstr(read_file("sysprof_lists", NULL), "lists=0 "), "it is still there");
}

TEST(a_bad_description_is_refused)
{
	const char *head = "file=0:1:2 tag=0 root=0 groups=0:0 threads=0:0:0 top=0:0 frame=0:0:0";
	const char *tail = " mark=0:0 type=0:0 number=0", *text = " text=0:0:0:0:0:0:0:0";
	char line[2000];

	sampling_on();
	check_eq(try_write("sysprof_lists", head, strlen(head)), EINVAL);
	sprintf(line, "%s%s colour=red", head, tail);
	check_eq(try_write("sysprof_lists", line, strlen(line)), EINVAL);
	sprintf(line, "%s%s", head, tail);
	for (int texts = 0; texts <= 13; texts++, strcat(line, text))
		check_eq(try_write("sysprof_lists", line, strlen(line)), texts < 13 ? 0 : EINVAL);
	for (int nr = 13; nr <= 255; nr++) {
		sprintf(line, "file=0:1:%d%s%s", nr, strchr(head, ' '), tail);
		check_eq(try_write("sysprof_lists", line, strlen(line)), nr < 255 ? 0 : ENOSPC);
	}
}

TEST(a_new_file_wakes_a_poller)
{
	struct pollfd waiter = { open(control_path("sysprof_lists"), O_RDONLY), POLLPRI, 0 };
	pid_t pid = spawn(outer);
	char text[64];

	must(read(waiter.fd, text, sizeof(text)));
	check_eq(poll(&waiter, 1, 0), 0);
	sample_only(pid);
	check_eq(poll(&waiter, 1, -1), 1);
	finish(pid);
}
