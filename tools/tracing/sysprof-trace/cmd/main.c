// SPDX-License-Identifier: GPL-2.0
/* sysprof-trace: records with the sysprof tracer, and reports on its traces. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/record.h"
#include "cmd/report.h"
#include "cmd/top.h"
#include "util/util.h"

static const struct {
	const char	*name;
	int		(*run)(int argc, char **argv);
} commands[] = {
	{ "record", cmd_record },
	{ "report", cmd_report },
	{ "top", cmd_top },
};

static const char usage[] =
	"Usage: sysprof-trace COMMAND [OPTION]...\n"
	"\n"
	"  record   sample a command, processes or the machine into a Sysprof capture\n"
	"  report   turn a capture or a saved trace into a table or a flame graph\n"
	"  top      show the hottest functions, live\n"
	"\n"
	"Examples:\n"
	"  sysprof-trace record -- make -j8\n"
	"  sysprof-trace report\n"
	"  sysprof-trace report -f html -o profile.html profile.syscap\n"
	"  cat trace_pipe | sysprof-trace report -f syscap -o pipe.syscap -\n"
	"\n"
	"'sysprof-trace COMMAND --help' lists a command's options.\n";

int main(int argc, char **argv)
{
	if (argc < 2) {
		fputs(usage, stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		fputs(usage, stdout);
		return EXIT_SUCCESS;
	}
	if (!strcmp(argv[1], "--version")) {
		puts("sysprof-trace " VERSION);
		return EXIT_SUCCESS;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(argv[1], commands[i].name))
			return commands[i].run(argc - 1, argv + 1);
	}
	fail("'%s' is not a command; there are record, report and top", argv[1]);
	return EXIT_USAGE;
}
