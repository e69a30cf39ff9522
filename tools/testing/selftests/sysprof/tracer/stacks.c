// SPDX-License-Identifier: GPL-2.0
/* What is in a sample, wherever the tick lands. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "trace.h"

#define AREA		(4 << 20)
#define ONE_DOWN	" descend"
#define TWO_DOWN	" descend descend"

#define SHARE(name, tenths)				\
	static __frame void name(void)			\
	{						\
		spin((tenths) * SPIN_ROUNDS / 10);	\
		keep_frame();				\
	}
SHARE(sixty, 6)
SHARE(thirty, 3)
SHARE(ten, 1)

static __frame void three_chains(void)
{
	for (;;) {
		sixty();
		descend(1, thirty);
		descend(2, ten);
	}
}

TEST_BOTH(time_is_shared_out_among_exactly_the_true_chains)
{
	struct trace *trace = profile(spawn(three_chains), 1000);
	int a = weigh_samples(trace, NULL, "root: spin sixty three_chains" SPAWNED);
	int b = weigh_samples(trace, NULL, "root: spin thirty descend three_chains" SPAWNED);
	int c = weigh_samples(trace, NULL, "root: spin ten" TWO_DOWN " three_chains" SPAWNED);

	check_eq(a + b + c, weigh_samples(trace, NULL, "spin ..."));
	check_min(a + b + c, 900);
	check_share("sixty", a, a + b + c, 60);
	check_share("thirty", b, a + b + c, 30);
	check_share("ten", c, a + b + c, 10);
}

static __frame void read_zeros(void)
{
	static char buffer[65536];
	int fd = open("/dev/zero", O_RDONLY);

	for (;;)
		must(read(fd, buffer, sizeof(buffer)));
}

TEST_BOTH(a_system_call_has_both_stacks)
{
	struct trace *trace = profile(spawn(read_zeros), 200);

	check_min(count_samples(trace, "root: ... vfs_read ksys_read ...",
				"root: * ... read_zeros" SPAWNED), 100);
	check_kernel(trace, "... vfs_read ...",
		     "root: ... entry_SYSCALL*|el0t_64_sync|syscall_common|handle_sys*");
	check_eq(count_samples(trace, "... sysprof_tick|hrtimer_interrupt ...", NULL), 0);
}

static __frame void touch_pages(void)
{
	for (;;) {
		char *area = mmap(NULL, AREA, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		for (int at = 0; at < AREA; at += 4096)
			area[at] = 1;
		munmap(area, AREA);
	}
}

TEST_BOTH(a_page_fault_has_both_stacks)
{
	struct trace *trace = profile(spawn(touch_pages), 300);
	const char *fault = "root: ... handle_mm_fault ...";

	check_min(count_samples(trace, fault, "root: touch_pages" SPAWNED), 20);
	check_min(count_samples(trace, "root: ...", NULL) + count_samples(trace, "none:", NULL),
		  trace->nr_samples * 99 / 100);
}

static void go_deep(void)
{
	descend(600, outer);
}

/* In Linux 6.1, a line of the trace has half the room. */
static int frames_in_a_line(void)
{
	struct utsname kernel;

	must(uname(&kernel));
	return strncmp(kernel.release, "6.1.", 4) ? 512 : 280;
}

TEST_BOTH(a_sample_holds_512_frames)
{
	struct trace *trace;
	int full = 0;

	set("buffer_size_kb", "4096");
	trace = profile_user(spawn(go_deep), 30);
	for_each_sample(sample, trace) {
		if (!stack_is(&sample->user, "spin ..."))
			continue;
		check_range(sample->kernel.nr + sample->user.nr, frames_in_a_line(), 512);
		full += stack_is(&sample->user, "depth: spin inner outer descend ... descend");
	}
	check_min(full, 15);
}

TEST_BOTH(the_depth_limit_counts_kernel_and_user_frames_together)
{
	struct trace *trace;

	set("sysprof_max_depth", "3");
	trace = profile(spawn(read_zeros), 100);
	for_each_sample(sample, trace)
		check_range(sample->kernel.nr + sample->user.nr, 1, 3);
	check_min(count_samples(trace, "depth: * * *", "depth:"), 50);
	check_min(stat_now("stop_depth"), 50);
}

TEST_BOTH(a_stack_that_just_fits_is_whole)
{
	struct trace *trace = profile_user(spawn(outer), 20);
	int depth = 0;

	for_each_sample(sample, trace)
		depth = stack_is(&sample->user, "spin ...") ? sample->user.nr : depth;
	set("trace", "\n");
	set("sysprof_max_depth", "%d", depth);
	trace = profile_user(spawn(outer), 40);
	check_min(count_samples(trace, "none:", "root: spin inner outer" SPAWNED), 10);
}

TEST_BOTH(a_kernel_thread_has_no_user_stack)
{
	struct trace *trace;
	int found = 0;

	set("buffer_size_kb", "4096");
	sampling_on();
	while (!found) {
		/* A worker frees a network namespace. */
		for (int i = 0; i < 5; i++)
			check(!system("unshare -n true"), "unshare failed");
		sleep_ms(100);
		trace = stop_and_read();
		found = check_kernel(trace, "... worker_thread ...",
				     "root: ... kthread ret_from_* ...");
		check_eq(count_samples(trace, "... worker_thread ...", "none:"), found);
		set("trace", "\n");
		sampling_on();
	}
}

/* Each closed socket and file leaves RCU work, which a softirq does after the next tick. */
static void make_softirq_work(void)
{
	for (int i = 0; i < 3000; i++)
		close(socket(AF_INET, SOCK_DGRAM, 0));
}

/* PREEMPT_RT does that work in threads, which are then rightly blamed for it. */
static void check_softirq(void (*meanwhile)(void), const char *interrupted)
{
	struct utsname name;
	bool threaded = !uname(&name) && strstr(name.version, "PREEMPT_RT");
	struct trace *trace;
	int found = 0;

	pin_to_cpu(0, 0);
	set("buffer_size_kb", "8192");
	sampling_on();
	while (found < 3) {
		make_softirq_work();
		meanwhile();
		trace = stop_and_read();
		for_each_sample(sample, trace) {
			bool in_rcu =
				stack_is(&sample->kernel,
					 "... rcu_core|rcu_do_batch|rcu_process_callbacks ...");

			check(!in_rcu || !stack_is(&sample->user, "spin ..."), "blamed: %s",
			      sample->entry->line);
			found += in_rcu && (sample->softirq || threaded);
			if (!sample->softirq)
				continue;
			check(!sample->pid && stack_is(&sample->user, "none:"), "blamed: %s",
			      sample->entry->line);
			check(!in_rcu || !stack_is(&sample->kernel, interrupted), "%s",
			      stack_text(&sample->kernel));
		}
		set("trace", "\n");
		sampling_on();
	}
}

static void be_idle(void)
{
	sleep_ms(100);
}

TEST_BOTH(softirq_work_on_an_idle_cpu_is_sampled)
{
	check_softirq(be_idle, "... default_idle*|r4k_wait ...");
}

static void be_busy(void)
{
	for (uint64_t end = now_ns() + 100000000; now_ns() < end;)
		inner();
}

TEST_BOTH(softirq_work_is_not_blamed_on_the_interrupted_task)
{
	check_softirq(be_busy, "... *sys_socket|*sys_close ...");
}

static __frame void call_probed(void)
{
	for (;;)
		descend(2, inner);
}

TEST_BOTH(uretprobed_functions_keep_their_callers)
{
	struct trace *trace = profile_user(spawn(outer), 5);
	const struct frame *frame = NULL;
	char probe[512];
	int fd;

	for_each_sample(sample, trace)
		frame = stack_is(&sample->user, "spin ...") ? sample->user.frames : frame;
	check(frame, "no sample in spin()");
	snprintf(probe, sizeof(probe), "r:selftest/descend %s:%#llx\n", frame->mapping->path,
		 (unsigned long long)((uintptr_t)descend - frame->addr + frame_offset(frame)));
	fd = open(TRACING "/uprobe_events", O_WRONLY | O_APPEND);
	must(write(fd, probe, strlen(probe)));
	set("events/selftest/descend/enable", "1");
	set("trace", "\n");
	trace = profile(spawn(call_probed), 200);
	set("events/selftest/descend/enable", "0");
	must(dprintf(fd, "-:selftest/descend\n"));

	check(next_entry(trace, NULL, "descend:"), "the probe never fired");
	check_min(check_user(trace, "spin ...",
			     "root: spin inner" TWO_DOWN " call_probed" SPAWNED), 50);
}
