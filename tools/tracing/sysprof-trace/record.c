// SPDX-License-Identifier: GPL-2.0
/* The record command: samples into a Sysprof capture. */
#include <stdlib.h>
#include <unistd.h>

#include "commands.h"
#include "record/recording.h"
#include "write/advice.h"
#include "write/syscap.h"
#include "write/totals.h"

/* Soon enough to find the files of a short-lived container. */
#define POLL_MS		250
/* A recorder that is killed loses no more than this. */
#define FLUSH_INTERVAL	NSEC_PER_SEC

struct record {
	struct record_options	options;
	struct name_options	names;
	const char		*output;
	bool			quiet;
};

static const struct option own_options[] = {
	{ "output",	required_argument, NULL, 'o' },
	{ "quiet",	no_argument, NULL, 'q' },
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
	"  -g                   ignored: stacks are always recorded\n";

static const char help_examples[] =
	"Examples:\n"
	"  sysprof-trace record -- make -j8\n"
	"  sysprof-trace record -d 10\n"
	"  sysprof-trace record -p \"$(pidof -s nginx)\" --period 250 -o nginx.syscap\n"
	"  sysprof-trace record --cgroup system.slice/postgresql.service -d 30\n";

/* Returns 0 to go on, 1 after --help, and -1 if they are bad. */
static int parse(struct record *record, int argc, char **argv)
{
	const struct option *long_options = join_options(own_options, record_long_options,
							 name_long_options);
	int opt, taken;

	while ((opt = getopt_long(argc, argv, "+o:qgh" RECORD_SHORT_OPTIONS, long_options,
				  NULL)) != -1) {
		if (opt == 'h') {
			printf("%s\nWhat to sample:\n%s\nNames:\n%s\n%s", help_head,
			       record_options_help, name_options_help, help_examples);
			return 1;
		}
		record->output = opt == 'o' ? optarg : record->output;
		record->quiet |= opt == 'q';
		taken = strchr("oqg", opt) && opt < 0x100 ? 1 :
			record_option(&record->options, opt, optarg) ?:
			name_option(&record->names, opt, optarg);
		if (taken <= 0)
			return taken ?: fail("'sysprof-trace record --help' lists the options");
	}
	if (optind < argc)
		record->options.command = argv + optind;
	return 0;
}

static int run(const struct record *record, struct source *source, struct syscap *syscap)
{
	const struct totals *totals = source_totals(source);
	u64 flushed = 0;
	int status;
	struct recording *recording = recording_start(&record->options, source, syscap_add, syscap,
						      &status);
	char *summary;

	if (!recording) {
		syscap_discard(syscap);
		return status;
	}
	if (!record->options.command && !record->options.duration && isatty(STDERR_FILENO))
		notice("sampling; Ctrl-C ends it");
	do {
		if (now() - flushed < FLUSH_INTERVAL)
			continue;
		flushed = now();
		if (syscap_flush(syscap, totals))
			recording_fail(recording);
	} while (recording_poll(recording, POLL_MS, -1) > 0);

	status = recording_stop(recording);
	if (syscap_finish(syscap, totals) || status < 0) {
		notice("%s has what was recorded up to then", record->output);
		return EXIT_FAILURE;
	}
	summary = totals_summary(totals, totals->samples);
	if (!record->quiet) {
		notice("%s: %s", record->output, summary);
		write_gaps(stderr, totals);
		write_cuts(stderr, totals);
	}
	free(summary);
	return status;
}

int cmd_record(int argc, char **argv)
{
	struct record record = { .output = "profile.syscap" };
	int status = parse(&record, argc, argv);
	struct source *source;
	struct syscap *syscap;

	if (status)
		return status < 0 ? EXIT_USAGE : EXIT_SUCCESS;
	source = source_new(&record.names);
	if (!source)
		return EXIT_FAILURE;
	syscap = syscap_create(record.output);
	status = syscap ? run(&record, source, syscap) : EXIT_FAILURE;
	source_free(source);
	free(record.options.cpus.ranges);
	return status;
}
