// SPDX-License-Identifier: GPL-2.0
/*
 * The boot-time selftest: spin in a known function, called from a known place,
 * and find both in well-formed samples.
 */
#include <linux/jiffies.h>
#include <linux/sched.h>

#include "classic.h"
#include "instance.h"
#include "selftest.h"

#define WANTED_SAMPLES	3
/* This early, timers fire only with the scheduler's tick. */
#define SPIN_JIFFIES	2
#define TIMEOUT		(5 * HZ)
/* No compiler makes more of spin() than this many bytes. */
#define SPIN_SIZE	256

/* The sample that is being read. */
struct check {
	unsigned long	spin_return;
	bool		open;
	long		depth;
	bool		in_spin;
	bool		from_caller;
	unsigned int	named;
	const char	*fault;
};

static noinline notrace __no_sanitize_address __no_kcsan unsigned long spin(void)
{
	unsigned long start = jiffies;

	/* Without this, the frame-pointer unwinder would miss a leaf's caller. */
	asm volatile("" : : "r" (__builtin_frame_address(0)));
	while (jiffies - start < SPIN_JIFFIES)
		barrier();
	return _RET_IP_;
}

static void check_entry(struct check *check, const struct special_entry *field)
{
	unsigned long addr = field->arg2;

	if (field->arg1 == SYSPROF_BEGIN) {
		if (check->open || field->arg2 || field->arg3 != field->ent.pid)
			check->fault = "bad begin";
		check->open = true;
		check->depth = 0;
		check->in_spin = false;
		check->from_caller = false;
	} else if (!check->open) {
		check->fault = "entry outside a sample";
	} else if (field->arg1 == SYSPROF_KERNEL_FRAME) {
		if (!__kernel_text_address(addr) || field->arg3)
			check->fault = "bad kernel frame";
		if (check->depth == 0)
			check->in_spin = addr - (unsigned long)spin < SPIN_SIZE;
		if (check->depth == 1)
			check->from_caller = addr == check->spin_return;
		check->depth++;
	} else if (field->arg1 == SYSPROF_END) {
		if (field->arg2 != field->ent.pid || field->arg3 != check->depth)
			check->fault = "bad end";
		if (check->in_spin && check->from_caller && field->arg2 == current->pid)
			check->named++;
		check->open = false;
	} else {
		check->fault = "entry of a kind that boot cannot cause";
	}
}

/* Reads this CPU's samples, with none being written. */
static void check_buffer(struct check *check, struct trace_buffer *buffer)
{
	struct ring_buffer_event *event;
	bool torn = false;
	unsigned long lost;

	guard(irqsave)();
	while ((event = ring_buffer_consume(buffer, smp_processor_id(), NULL, &lost))) {
		struct special_entry *field = ring_buffer_event_data(event);

		/* The buffer is still of its minimal size, and may have wrapped. */
		if (lost) {
			torn = true;
			check->open = false;
		}
		if (field->ent.type != TRACE_SPECIAL || (torn && field->arg1 != SYSPROF_BEGIN))
			continue;
		torn = false;
		check_entry(check, field);
	}
	if (check->open)
		check->fault = "sample without an end";
}

int sysprof_selftest(struct tracer *tracer, struct trace_array *tr)
{
	unsigned long deadline = jiffies + TIMEOUT;
	struct check check = {};
	int err;

	err = tracer_init(tracer, tr);
	if (err) {
		pr_warn("sysprof: cannot start: %d\n", err);
		return err;
	}

	migrate_disable();
	while (!check.fault && check.named < WANTED_SAMPLES) {
		check.spin_return = spin();
		/* A rule that a tick has no time for is found by a worker. */
		cond_resched();
		check_buffer(&check, tr->array_buffer.buffer);
		if (time_after(jiffies, deadline))
			check.fault = "no sample names the busy function";
	}
	migrate_enable();

	tracer->reset(tr);
	/* These counts are not the user's. */
	memset(&tr->sysprof->session.last, 0, sizeof(tr->sysprof->session.last));

	if (!check.fault)
		return 0;
	pr_warn("sysprof: %s\n", check.fault);
	return -EINVAL;
}
