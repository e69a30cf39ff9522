// SPDX-License-Identifier: GPL-2.0
/* The report command's arguments and help. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/report-options.h"

#define DEFAULT_ROWS		25
#define DEFAULT_MIN_PERCENT	0.5

enum {
	OPT_DIFF = 0x100,
	OPT_SHARES,
	OPT_FUNCTION,
	OPT_FULL_NAMES,
	OPT_TABLE,
	OPT_TREE,
	OPT_CALLEES_FIRST,
	OPT_MIN_PERCENT,
	OPT_IDLE,
};

static const struct option own_options[] = {
	{ "format",		required_argument, NULL, 'f' },
	{ "output",		required_argument, NULL, 'o' },
	{ "diff",		no_argument, NULL, OPT_DIFF },
	{ "shares",		no_argument, NULL, OPT_SHARES },
	{ "quiet",		no_argument, NULL, 'q' },
	{ "help",		no_argument, NULL, 'h' },
	{ "table",		no_argument, NULL, OPT_TABLE },
	{ "group",		required_argument, NULL, 'g' },
	{ "sort",		required_argument, NULL, 's' },
	{ "limit",		required_argument, NULL, 'n' },
	{ "tree",		no_argument, NULL, OPT_TREE },
	{ "callees-first",	no_argument, NULL, OPT_CALLEES_FIRST },
	{ "min-percent",	required_argument, NULL, OPT_MIN_PERCENT },
	{ "function",		required_argument, NULL, OPT_FUNCTION },
	{ "full-names",		no_argument, NULL, OPT_FULL_NAMES },
	{ "idle",		no_argument, NULL, OPT_IDLE },
	{ "pid",		required_argument, NULL, 'p' },
	{ "tid",		required_argument, NULL, 't' },
	{ "cpu",		required_argument, NULL, 'C' },
	{ "comm",		required_argument, NULL, OPT_FILTER_COMM },
	{ "cgroup",		required_argument, NULL, OPT_FILTER_CGROUP },
	{ "state",		required_argument, NULL, OPT_FILTER_STATE },
	{ "time",		required_argument, NULL, OPT_FILTER_TIME },
	{}
};

static const struct {
	const char	*name;
	const char	*extension;
} formats[NR_FORMATS] = {
	[FORMAT_TEXT]	= { "text", ".txt" },
	[FORMAT_FOLDED]	= { "folded", ".folded" },
	[FORMAT_HTML]	= { "html", ".html" },
	[FORMAT_PPROF]	= { "pprof", ".pb.gz" },
	[FORMAT_PERF_SCRIPT] = { "perf-script", ".perf" },
	[FORMAT_SYSCAP]	= { "syscap", ".syscap" },
};

static const char help_head[] =
	"Usage: sysprof-trace report [OPTION]... [FILE]...\n"
	"       sysprof-trace report --diff [OPTION]... BEFORE AFTER\n"
	"\n"
	"FILE is a capture, a trace.dat, a tar of raw pages, or text saved from trace or\n"
	"trace_pipe. The default is profile.syscap, and - is standard input. After a\n"
	"host's file, PID=FILE or NAME=FILE is the recording that a VM made of itself.\n"
	"\n"
	"  -f, --format FORMAT  text, folded, html, pprof, perf-script or syscap; by\n"
	"                       default, what the output's name ends in, or else text\n"
	"  -o, --output FILE    write here, not to standard output\n"
	"      --diff           compare two profiles' time, as text, html or folded\n"
	"      --shares         compare shares instead, for runs of different length\n"
	"      --full-names     do not shorten long C++ names\n"
	"  -q, --quiet          no totals on standard error\n"
	"\n"
	"Text:\n"
	"      --table          only the table\n"
	"  -g, --group KEYS     only a table, with a row for each function (the default),\n"
	"                       process, thread, cgroup or file, or for several of these\n"
	"  -s, --sort KEYS      by self (the default) or total time; in a diff, by what\n"
	"                       grew or shrank; or by process, thread, cgroup or file,\n"
	"                       which groups by it too, and keeps the rows of each together\n"
	"  -n, --limit ROWS     0 for all; 25 by default, but all for --table or --group\n"
	"                       into a file or a pipe\n"
	"      --function NAME  the total time of this function, and all its callers and\n"
	"                       callees; or the tree from it. NAME may be a shell pattern\n"
	"      --tree           only the call tree\n"
	"      --callees-first  begin the tree at the innermost functions\n"
	"      --min-percent P  leave out calls below this share; 0.5 by default, and\n"
	"                       without --tree, as much more as keeps the tree short\n"
	"      --idle           keep the threads that slept throughout a wall-clock\n"
	"                       profile of the whole machine\n";

static const char help_examples[] =
	"Examples:\n"
	"  sysprof-trace report --table -n 10\n"
	"  sysprof-trace report --group process,function --sort total\n"
	"  sysprof-trace report --function malloc\n"
	"  sysprof-trace report --state blocked --tree\n"
	"  sysprof-trace report --diff --sort grew,total before.syscap after.syscap\n"
	"  sysprof-trace report -o profile.html --comm 'worker*' --time +2,+5\n"
	"  sysprof-trace report -f folded | flamegraph.pl > profile.svg\n"
	"  sysprof-trace report -o profile.pb.gz && go tool pprof -top profile.pb.gz\n"
	"  sysprof-trace report -f perf-script -o profile.perf && speedscope profile.perf\n"
	"  sysprof-trace report --diff -o diff.html profile.syscap.old profile.syscap\n"
	"  sysprof-trace report --sysroot rootfs --vmlinux vmlinux router.txt\n"
	"  cat trace_pipe | sysprof-trace report -f syscap -o pipe.syscap -\n";

static int parse_format(const char *arg, enum format *format)
{
	for (*format = 0; *format < NR_FORMATS; ++*format) {
		if (!strcmp(arg, formats[*format].name))
			return 0;
	}
	return fail("'%s' is not a format; there are %s", arg,
		    "text, folded, html, pprof, perf-script and syscap");
}

static enum format format_of(const char *path)
{
	for (enum format format = 0; format < NR_FORMATS; format++) {
		size_t len = strlen(formats[format].extension);

		if (strlen(path) >= len &&
		    !strcmp(path + strlen(path) - len, formats[format].extension))
			return format;
	}
	return FORMAT_TEXT;
}

static int parse_percent(const char *arg, double *percent)
{
	char *end;

	*percent = strtod(arg, &end);
	if (end == arg || *end || !(*percent >= 0 && *percent <= 100))
		return fail("--min-percent takes a number from 0 to 100, not '%s'", arg);
	return 0;
}

static int take_option(struct report_options *options, int opt, const char *arg)
{
	struct text_options *text = &options->write.text;
	int taken;

	switch (opt) {
	case 'f':
		return parse_format(arg, &options->format);
	case 'o':
		options->output = arg;
		return 0;
	case OPT_DIFF:
		options->diff = true;
		return 0;
	case OPT_SHARES:
		options->write.shares = true;
		return 0;
	case OPT_FULL_NAMES:
		options->write.full_names = true;
		return 0;
	case OPT_FUNCTION:
		text->function = arg;
		return 0;
	case 'g':
		return parse_group(arg, text);
	case 'q':
		options->quiet = true;
		return 0;
	case OPT_TABLE:
		text->table = true;
		return 0;
	case 's':
		return parse_sort(arg, text);
	case 'n':
		return parse_number("--limit", arg, 0, UINT32_MAX, &text->rows);
	case OPT_IDLE:
		options->hide_idle = false;
		return 0;
	case OPT_TREE:
		text->tree = true;
		return 0;
	case OPT_CALLEES_FIRST:
		text->callees_first = true;
		return 0;
	case OPT_MIN_PERCENT:
		text->fit_tree = false;
		return parse_percent(arg, &text->min_percent);
	}

	taken = filter_option(&options->filter, opt, arg) ?: name_option(&options->names, opt, arg);
	if (!taken)
		return fail("'sysprof-trace report --help' lists the options");
	return MIN(taken, 0);
}

static int stat_argument(const char *path, int dash_fd, struct stat *st)
{
	return strcmp(path, "-") ? stat(path, st) : fstat(dash_fd, st);
}

static int check_output(const struct report_options *options)
{
	struct stat in, out;

	if (options->format > FORMAT_FOLDED && !strcmp(options->output, "-") &&
	    isatty(STDOUT_FILENO))
		return fail("%s is not for a terminal; add -o profile%s",
			    formats[options->format].name, formats[options->format].extension);

	if (stat_argument(options->output, STDOUT_FILENO, &out) || !S_ISREG(out.st_mode))
		return 0;
	for (int i = 0; i < options->nr_inputs; i++) {
		if (!stat_argument(options->inputs[i], STDIN_FILENO, &in) &&
		    in.st_dev == out.st_dev && in.st_ino == out.st_ino)
			return fail("the report would overwrite its own input, %s",
				    options->inputs[i]);
	}
	return 0;
}

static int check_diff(const struct report_options *options)
{
	if (options->nr_inputs != 2)
		return fail("--diff takes two files, BEFORE and AFTER");
	if (options->format > FORMAT_HTML)
		return fail("--diff writes text, html or folded, not %s",
			    formats[options->format].name);
	if (options->write.text.tree)
		return fail("--diff has no call tree as text; -f html shows one");
	return 0;
}

/* Fills in what the options leave open. A part that is asked for by name comes whole. */
static void choose_text(struct report_options *options)
{
	struct text_options *text = &options->write.text;
	bool on_terminal = !strcmp(options->output, "-") && isatty(STDOUT_FILENO);

	text->table |= text->groups || text->order.section;
	if (text->function) {
		text->tree |= text->callees_first;
		text->table |= !text->tree;
	}
	if (text->rows == UINT64_MAX)
		text->rows = !text->function && (on_terminal || !text->table) ? DEFAULT_ROWS : 0;
	if (text->table || text->tree) {
		text->fit_tree = false;
		return;
	}
	text->table = true;
	text->tree = !options->diff;
	text->processes = !options->diff;
}

static int check_text(const struct report_options *options)
{
	const struct text_options *text = &options->write.text;
	bool is_grouped = text->groups || text->order.section;

	if (!options->diff && (options->write.shares || text->order.direction))
		return fail("%s needs --diff",
			    options->write.shares ? "--shares" : "--sort grew or shrank");
	if (options->format != FORMAT_TEXT && (text->function || is_grouped))
		return fail("%s is for text, not %s", text->function ? "--function" : "grouping",
			    formats[options->format].name);
	if (text->function && text_groups(text) != GROUP_FUNCTION)
		return fail("--function cannot be grouped; choose with --pid or --comm");
	return 0;
}

int report_parse(struct report_options *options, int argc, char **argv)
{
	const struct option *long_options = join_options(own_options, name_long_options, NULL);
	static const char * const default_inputs[] = { "profile.syscap" };
	struct text_options *text = &options->write.text;
	int opt;

	options->format = NR_FORMATS;
	options->output = "-";
	options->hide_idle = true;
	text->rows = UINT64_MAX;
	text->min_percent = DEFAULT_MIN_PERCENT;
	text->fit_tree = true;
	while ((opt = getopt_long(argc, argv, "f:o:qhg:s:n:p:t:C:", long_options, NULL)) != -1) {
		if (opt == 'h') {
			printf("%s\nFilters:\n%s\nNames:\n%s\n%s", help_head, filter_options_help,
			       name_options_help, help_examples);
			return 1;
		}
		if (take_option(options, opt, optarg))
			return -1;
	}

	options->inputs = optind < argc ? (const char * const *)argv + optind : default_inputs;
	options->nr_inputs = MAX(argc - optind, 1);
	if (options->format == NR_FORMATS)
		options->format = format_of(options->output);
	options->hide_idle &= options->format == FORMAT_TEXT && !options->diff && !text->function;
	choose_text(options);
	if (check_text(options) || (options->diff && check_diff(options)))
		return -1;
	return check_output(options);
}
