// SPDX-License-Identifier: GPL-2.0
/* The text report: totals, the table of functions and the call tree. */
#include "write/totals.h"
#include "write/write.h"

/* Deeper calls give their depth as a number, to stay on the screen. */
#define MAX_INDENT	40

static void write_calls(FILE *out, const struct profile *profile, const struct call *caller,
			int depth, const struct text_options *options)
{
	for (const struct call *call = caller->callees; call; call = call->next) {
		const struct function *function = call->function;
		double total = profile_percent(profile, AFTER, call->total[AFTER]);

		if (total < options->min_percent)
			break;
		fprintf(out, "%6.2f%% ", total);
		/* Upside down, a stack ends at its thread, where self time means nothing. */
		if (!options->callees_first)
			fprintf(out, "%6.2f%% ",
				profile_percent(profile, AFTER, call->self[AFTER]));
		fprintf(out, " %*s", 2 * MIN(depth, MAX_INDENT), "");
		if (depth > MAX_INDENT)
			fprintf(out, "%d: ", depth);
		fprintf(out, "%s%s\n", function->name, function_in_kernel(function) ? " [k]" : "");
		write_calls(out, profile, call, depth + 1, options);
	}
}

void write_tree(FILE *out, struct profile *profile, const struct text_options *options)
{
	struct tree inverted = {}, *tree = &profile->tree;

	if (options->callees_first) {
		tree_invert(tree, &inverted);
		tree = &inverted;
		fprintf(out, "%7s  Call tree, callees first", "Total");
	} else {
		fprintf(out, "%7s %7s  Call tree", "Total", "Self");
	}
	if (options->min_percent)
		fprintf(out, ", down to %g%%", options->min_percent);
	fputc('\n', out);
	tree_sort(tree, BY_TOTAL);
	write_calls(out, profile, &tree->root, 0, options);
	tree_free(&inverted);
}

void write_text(FILE *out, struct profile *profile, const struct text_options *options)
{
	write_profile_totals(out, profile);
	if (options->table) {
		size_t more;

		fputc('\n', out);
		more = write_table(out, profile, options);
		if (more)
			fprintf(out, "(%zu more; --limit 0 shows all)\n", more);
	}
	if (options->tree) {
		fputc('\n', out);
		write_tree(out, profile, options);
	}
}
