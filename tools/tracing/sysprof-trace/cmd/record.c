// SPDX-License-Identifier: GPL-2.0
/* The record command: samples into a Sysprof capture. */
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "cmd/record.h"
#include "record/continuous.h"
#include "record/single.h"

#define MIN_INTERVAL	(10 * NSEC_PER_MSEC)
#define DEFAULT_KEEP	60
#define MAX_KEEP	1000000

enum { OPT_EVERY = 0x100, OPT_THEN, OPT_KEEP };

struct record {
	struct record_options		options;
	struct name_options		names;
	struct continuous_options	continuous;
	const char			*output;
	const char			*format;
	bool				quiet;
};

static const struct option own_options[] = {
	{ "output",	required_argument, NULL, 'o' },
	{ "quiet",	no_argument, NULL, 'q' },
	{ "every",	required_argument, NULL, OPT_EVERY },
	{ "format",	required_argument, NULL, 'f' },
	{ "then",	required_argument, NULL, OPT_THEN },
	{ "keep",	required_argument, NULL, OPT_KEEP },
	{ "help",	no_argument, NULL, 'h' },
	{}
};

static const char help_head[] =
	"Usage: sysprof-trace record [OPTION]... [-- COMMAND...]\n"
	"\n"
	"Samples COMMAND and its children, and exits with its status. With no command,\n"
	"samples until Ctrl-C. With -p, --cgroup, -C or -a, COMMAND only says how long.\n"
	"\n"
	"  -o, --output FILE    the capture; profile.syscap by default. An existing\n"
	"                       one is kept as FILE.old\n"
	"  -q, --quiet          no summary at the end\n"
	"  -g                   ignored: stacks are always recorded\n"
	"\n"
	"A file for each interval:\n"
	"      --every SECS     write profile-TIME.syscap this often, with no gaps. -o\n"
	"                       gives a directory, or a name to put the time into\n"
	"  -f, --format FORMAT  syscap or pprof; pprof by default if -o ends in .pb.gz\n"
	"      --then COMMAND   run this on each finished file, with its path as the last\n"
	"                       argument. A file stays until COMMAND has run on it\n"
	"      --keep N         remove all but the newest N files; 60 by default\n";

static const char help_examples[] =
	"Examples:\n"
	"  sysprof-trace record -- make -j8\n"
	"  sysprof-trace record -d 10\n"
	"  sysprof-trace record --wall -d 1 -p \"$(pidof -s stuck-server)\"\n"
	"  sysprof-trace record -p \"$(pidof -s nginx)\" --period 250 -o nginx.syscap\n"
	"  sysprof-trace record --cgroup system.slice/postgresql.service -d 30\n"
	"  sysprof-trace record --every 60 -o cpu.pb.gz --then 'profilecli upload'\n";

/* Not if the shell would take a further word for the next command. */
static bool takes_argument(const char *command)
{
	size_t len = strlen(command);

	while (len && isblank((u8)command[len - 1]))
		len--;
	return len && !strchr(";&|\n", command[len - 1]);
}

/* Takes a result of getopt_long(): 1 if it was one of ours, 0 if not, -1 if it is bad. */
static int own_option(struct record *record, int opt, const char *arg)
{
	struct continuous_options *continuous = &record->continuous;

	switch (opt) {
	case 'o':
		record->output = arg;
		return 1;
	case 'q':
		record->quiet = true;
		return 1;
	case 'g':
		return 1;
	case 'f':
		record->format = arg;
		if (strcmp(arg, "syscap") && strcmp(arg, "pprof"))
			return fail("record writes syscap or pprof, not '%s'", arg);
		return 1;
	case OPT_EVERY:
		if (parse_seconds("--every", arg, &continuous->every))
			return -1;
		return continuous->every < MIN_INTERVAL ? fail("--every must be 0.01 or more") : 1;
	case OPT_THEN:
		continuous->then = arg;
		if (!takes_argument(arg))
			return fail("--then takes a command to which a path can be added");
		return 1;
	case OPT_KEEP:
		return parse_number("--keep", arg, 1, MAX_KEEP, &continuous->keep) ?: 1;
	}
	return 0;
}

static int complete_continuous_options(struct record *record)
{
	struct continuous_options *continuous = &record->continuous;

	if (!continuous->every) {
		if (continuous->then || continuous->keep || record->format)
			return fail("--then, --keep and --format need --every");
		return 0;
	}
	continuous->output = record->output ?: "profile";
	continuous->quiet = record->quiet;
	continuous->keep = continuous->keep ?: DEFAULT_KEEP;
	continuous->pprof = record->format ? !strcmp(record->format, "pprof") :
			    !fnmatch("*" PPROF_SUFFIX, continuous->output, 0);
	return 0;
}

/* Returns 0 to go on, 1 after --help, and -1 if they are bad. */
static int parse(struct record *record, int argc, char **argv)
{
	const struct option *long_options = join_options(own_options, record_long_options,
							 name_long_options);
	int opt, taken;

	while ((opt = getopt_long(argc, argv, "+o:f:qgh" RECORD_SHORT_OPTIONS, long_options,
				  NULL)) != -1) {
		if (opt == 'h') {
			printf("%s\nWhat to sample:\n%s\nNames:\n%s\n%s", help_head,
			       record_options_help, name_options_help, help_examples);
			return 1;
		}
		taken = own_option(record, opt, optarg) ?:
			record_option(&record->options, opt, optarg) ?:
			name_option(&record->names, opt, optarg);
		if (taken <= 0)
			return taken ?: fail("'sysprof-trace record --help' lists the options");
	}
	if (optind < argc)
		record->options.command = argv + optind;
	return complete_continuous_options(record);
}

int cmd_record(int argc, char **argv)
{
	struct record record = {};
	int status = parse(&record, argc, argv);

	if (status)
		status = status < 0 ? EXIT_USAGE : EXIT_SUCCESS;
	else if (record.continuous.every)
		status = record_continuously(&record.continuous, &record.options, &record.names);
	else
		status = record_single(record.output ?: "profile.syscap", record.quiet,
				       &record.options, &record.names);
	free(record.options.cpus.ranges);
	return status;
}
