// SPDX-License-Identifier: GPL-2.0
/* Samples of guests that run nothing of ours. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "trace.h"

#define ROOT	" run _start"

static pid_t start_vm(const char *how)
{
	pid_t pid = spawn_program("vmm", how);
	char *path;

	must(asprintf(&path, "%s/guest%d", start_dir, *how == '4' ? 64 : 32));
	guest_kernel_symbols = path;
	guest_user_symbols = path;
	release(pid);
	return pid;
}

static long long vm_stat(pid_t vm, const char *what)
{
	char name[64];

	snprintf(name, sizeof(name), "vm_%d_%s", vm, what);
	return stat_now(name);
}

static struct trace *sample_guests(const char *mode, int nr)
{
	set("trace", "\n");
	set("buffer_size_kb", "4096");
	set("current_tracer", "sysprof");
	set("tracing_on", "1");
	await_warm_up(mode);
	await_stat(mode, nr);
	return stop_and_read();
}

/* Checks the chain of each sample that a vCPU spent in leaf(), and returns their number. */
static int check_vcpu(struct trace *trace, pid_t vm, int vcpu, bool user, const char *wanted)
{
	int count = 0;

	for_each_sample(sample, trace) {
		const struct stack *stack = user ? &sample->user : &sample->kernel;

		if (!sample->guest || field_dec(sample->entry, "vm") != (uint64_t)vm ||
		    field_dec(sample->entry, "vcpu") != (uint64_t)vcpu)
			continue;
		check(stack_is(user ? &sample->kernel : &sample->user, "none:"), "wrong mode: %s",
		      sample->entry->line);
		if (!stack_is(stack, "leaf ..."))
			continue;
		check(stack_is(stack, wanted), "wanted '%s', got '%s'", wanted, stack_text(stack));
		count++;
	}
	return count;
}

TEST_BOTH(each_chain_is_under_its_own_vm_and_vcpu_in_its_share)
{
	pid_t one = start_vm("4,0,ab"), two = start_vm("4,3,cd");
	struct trace *trace;

	sample_guests("guest_user", 100);
	trace = sample_guests("guest_user", 500);
	int counts[] = {
		check_vcpu(trace, one, 0, false, "root: leaf inner_a outer_a" ROOT),
		check_vcpu(trace, one, 1, false, "root: leaf inner_b outer_b" ROOT),
		check_vcpu(trace, two, 0, true, "root: leaf inner_c outer_c" ROOT),
		check_vcpu(trace, two, 1, true, "root: leaf inner_d outer_d" ROOT),
	};

	for (int i = 0; i < 4; i++)
		check_share("a vCPU", counts[i], counts[0] + counts[1] + counts[2] + counts[3], 25);
	check_eq(vm_stat(one, "kernel"), stat_now("guest_kernel"));
	check_eq(vm_stat(two, "user"), stat_now("guest_user"));
	check_eq(vm_stat(one, "user") + vm_stat(two, "kernel"), 0);
}

TEST(a_32_bit_guest_is_walked_under_any_paging)
{
	static const char * const guests[] = { "0,0,a", "2,0,a", "2,3,a", "3,0,a", "3,3,a" };

	for (size_t i = 0; i < sizeof(guests) / sizeof(*guests); i++) {
		bool user = guests[i][2] == '3';
		pid_t vm = start_vm(guests[i]);
		struct trace *trace = sample_guests(user ? "guest_user" : "guest_kernel", 50);

		note("%s", guests[i]);
		check_min(check_vcpu(trace, vm, 0, user, "root: leaf inner_a outer_a" ROOT), 30);
		finish(vm);
	}
}

TEST_BOTH(bad_chains_end_with_a_reason)
{
	pid_t vm = start_vm("4,0,lufn");
	struct trace *trace = sample_guests("guest_kernel", 400);

	check_min(check_vcpu(trace, vm, 0, false, "no_progress: leaf"), 20);
	check_min(check_vcpu(trace, vm, 1, false, "unreadable: leaf"), 20);
	check_min(check_vcpu(trace, vm, 2, false, "bad_address: leaf"), 20);
	/* A plain walk would have run() call leaf(), or leave frameless() out. */
	check_min(check_vcpu(trace, vm, 3, false, "no_rule: leaf"), 20);
	check_min(vm_stat(vm, "unreadable"), 20);
}

TEST(page_table_isolation_does_not_hide_the_user_stack)
{
	struct trace *trace;

	start_vm("4,0,i");
	trace = sample_guests("guest_kernel", 50);
	check_min(count_samples(trace, "root: * * * *", "root: system_call isolated" ROOT), 30);
}

TEST(the_walk_sets_no_accessed_bit)
{
	pid_t vm = start_vm("4,0,t");
	struct trace *trace = sample_guests("guest_kernel", 50);

	check_min(check_vcpu(trace, vm, 0, false, "root: leaf inner_a outer_a tamper" ROOT), 30);
	must(kill(vm, SIGTERM));
	await_success(vm);
}

TEST_BOTH(the_depth_can_be_chosen)
{
	pid_t vm = start_vm("4,0,e");
	struct trace *trace = sample_guests("guest_kernel", 20);

	check_min(check_vcpu(trace, vm, 0, false, "depth: leaf inner_a outer_a recurse ..."), 10);
	for_each_sample(sample, trace)
		check(!sample->guest || !stack_is(&sample->kernel, "leaf ...") ||
		      sample->kernel.nr == 512, "%d frames", sample->kernel.nr);
	set("sysprof_guest_depth", "2");
	check_min(check_vcpu(sample_guests("guest_kernel", 20), vm, 0, false,
			     "depth: leaf inner_a"),
		  10);
}

static void check_recovery(int depth)
{
	struct trace *trace;

	set("sysprof_guest_depth", "%d", depth);
	set("buffer_size_kb", "4096");
	set("current_tracer", "sysprof");
	start_vm("4,0,r");
	await_stat("stop_depth", 40);
	trace = stop_and_read();
	check_min(count_samples(trace, "no_rule: leaf", "none:"), 10);
	check_min(count_samples(trace, "depth: leaf inner_a ...", "none:"), 20);
}

TEST(long_chains_win_back_the_trust_that_bad_ones_have_lost)
{
	check_recovery(512);
}

TEST(a_small_depth_does_not_keep_a_kernel_from_being_trusted)
{
	check_recovery(2);
}

TEST(a_vm_that_was_not_chosen_is_sampled_as_the_hosts_work)
{
	pid_t chosen = start_vm("4,0,a"), other = start_vm("4,0,b");
	struct trace *trace;

	set("sysprof_guest_vm", "%d", chosen);
	trace = sample_guests("guest_kernel", 100);
	check_eq(check_vcpu(trace, other, 0, false, "..."), 0);
	check_min(count_samples(trace, "root: ... kvm_vcpu_ioctl ...", "root: ... run_vcpu ..."),
		  30);
	set("sysprof_guest_depth", "0");
	check_eq(check_vcpu(sample_guests("kernel", 50), chosen, 0, false, "..."), 0);
}

TEST(vms_come_and_are_killed_while_they_are_sampled)
{
	set("sysprof_sample_period", "500");
	set("current_tracer", "sysprof");
	for (int i = 0; i < 8; i++) {
		pid_t vm = start_vm("4,0,eu");

		await_stat("guest_kernel", 5);
		finish(vm);
	}
	check_min(stop_and_read()->nr_samples, 40);
}

TEST(kvm_can_be_unloaded_and_loaded_while_tracing)
{
	bool module = !access("/sys/module/kvm_amd/initstate", F_OK);
	pid_t vm;

	set("current_tracer", "sysprof");
	if (module)
		check(!system("modprobe -r kvm-amd && ! test -e /dev/kvm && modprobe kvm-amd"),
		      "cannot reload KVM");
	vm = start_vm("4,0,a");
	check_min(check_vcpu(sample_guests("guest_kernel", 30), vm, 0, false, "root: leaf ..."),
		  10);
}
