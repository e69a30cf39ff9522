// SPDX-License-Identifier: GPL-2.0
/* The command-line options that say what to sample. */
#include <limits.h>
#include <stdlib.h>

#include "model/sample.h"
#include "record/options.h"

#define MIN_PERIOD	100
#define MAX_PERIOD	10000000
#define MAX_DEPTH	512
#define USEC_PER_SEC	1000000

const struct option record_long_options[] = {
	{ "all-cpus",	no_argument, NULL, 'a' },
	{ "pid",	required_argument, NULL, 'p' },
	{ "cpu",	required_argument, NULL, 'C' },
	{ "duration",	required_argument, NULL, 'd' },
	{ "freq",	required_argument, NULL, 'F' },
	{ "cgroup",	required_argument, NULL, OPT_CGROUP },
	{ "wall",	no_argument, NULL, OPT_WALL },
	{ "off-cpu",	no_argument, NULL, OPT_OFF_CPU },
	{ "period",	required_argument, NULL, OPT_PERIOD },
	{ "depth",	required_argument, NULL, OPT_DEPTH },
	{ "guest-depth", required_argument, NULL, OPT_GUEST_DEPTH },
	{ "guest-vm",	required_argument, NULL, OPT_GUEST_VM },
	{ "frame-pointers", no_argument, NULL, OPT_FRAME_POINTERS },
	{ "buffer",	required_argument, NULL, OPT_BUFFER },
	{}
};

const char record_options_help[] =
	"  -p, --pid LIST       these running processes and all their descendants\n"
	"      --cgroup PATH    this version 2 cgroup and those below it\n"
	"  -C, --cpu LIST       all that runs on these CPUs, such as 0,2-3\n"
	"  -a, --all-cpus       the whole machine; the default with no command\n"
	"  -d, --duration SECS  stop after this long\n"
	"      --wall           elapsed time: where threads run, and where they wait\n"
	"      --off-cpu        only where they wait\n"
	"      --period US      microseconds between samples; 1000 by default\n"
	"  -F, --freq HZ        the same, as samples a second\n"
	"      --depth N        the most frames in a sample; 512 by default\n"
	"      --frame-pointers walk by frame pointer and not by .eh_frame; not MIPS\n"
	"      --guest-depth N  the same in a virtual machine; 0 leaves guests alone\n"
	"      --guest-vm PID   look only into this virtual machine\n"
	"      --buffer KB      the size of each CPU's buffer\n";

static int add_pids(struct record_options *options, const char *arg)
{
	char *rest = strdupa(arg);
	u64 pid;

	while (rest) {
		if (parse_number("--pid", strsep(&rest, ","), 1, INT_MAX, &pid))
			return -1;
		if (options->nr_pids == MAX_TARGET_PIDS)
			return fail("--pid takes %d processes at most", MAX_TARGET_PIDS);
		options->pids[options->nr_pids++] = pid;
	}
	return 1;
}

static int set_number(unsigned int *to, const char *option, const char *arg, u64 min, u64 max)
{
	u64 value;

	if (parse_number(option, arg, min, max, &value))
		return -1;
	*to = value;
	return 1;
}

static int set_mode(struct record_options *options, const char *mode)
{
	if (options->mode && strcmp(options->mode, mode))
		return fail("choose one of --wall and --off-cpu");
	options->mode = mode;
	return 1;
}

int record_option(struct record_options *options, int opt, const char *arg)
{
	unsigned int number;

	switch (opt) {
	case 'a':
		options->all = true;
		return 1;
	case 'p':
		return add_pids(options, arg);
	case 'C':
		return add_ranges(&options->cpus, "--cpu", arg, MAX_CPUS - 1);
	case 'd':
		if (parse_seconds("--duration", arg, &options->duration))
			return -1;
		return options->duration ? 1 : fail("--duration must be more than 0");
	case 'F':
		if (set_number(&options->period, "--freq", arg, 1, USEC_PER_SEC / MIN_PERIOD) < 0)
			return -1;
		options->period = USEC_PER_SEC / options->period;
		return 1;
	case OPT_CGROUP:
		options->cgroup = arg;
		return 1;
	case OPT_WALL:
		return set_mode(options, "wall");
	case OPT_OFF_CPU:
		return set_mode(options, "off-cpu");
	case OPT_PERIOD:
		return set_number(&options->period, "--period", arg, MIN_PERIOD, MAX_PERIOD);
	case OPT_DEPTH:
		return set_number(&options->depth, "--depth", arg, 1, MAX_DEPTH);
	case OPT_GUEST_DEPTH:
		options->guest_depth = arg;
		return set_number(&number, "--guest-depth", arg, 0, MAX_DEPTH);
	case OPT_GUEST_VM:
		options->guest_vm = arg;
		return set_number(&number, "--guest-vm", arg, 1, INT_MAX);
	case OPT_FRAME_POINTERS:
		options->frame_pointers = true;
		return 1;
	case OPT_BUFFER:
		return set_number(&options->buffer_kb, "--buffer", arg, 16, 1 << 20);
	}
	return 0;
}
