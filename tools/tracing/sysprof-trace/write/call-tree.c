// SPDX-License-Identifier: GPL-2.0
/* The call tree, as text. */
#include "write/call-tree.h"
#include "write/table.h"

/* Deeper calls give their depth as a number, to stay on the screen. */
#define MAX_INDENT	40
/* A tree that must fit has about this many lines at most. */
#define FITTING_LINES	100
/* Before its chains are shortened, it may lose the calls below this share. */
#define SMALL_PERCENT	2
/* The calls that a shortened chain keeps at each end. */
#define CHAIN_ENDS	3

/**
 * struct outline - how much of a tree is shown
 * @out: where, or NULL only to count the lines
 * @profile: the profile
 * @options: the options
 * @min_percent: calls below this share are left out
 * @short_chains: so is the middle of a long run of calls that does not branch
 * @lines: how many there have been
 */
struct outline {
	FILE				*out;
	const struct profile		*profile;
	const struct write_options	*options;
	double				min_percent;
	bool				short_chains;
	size_t				lines;
};

static bool is_shown(const struct outline *outline, const struct call *call)
{
	return call &&
	       profile_percent(outline->profile, AFTER, call->total[AFTER]) >= outline->min_percent;
}

/* How many calls from @call on each have just one callee that is shown, and little self time. */
static int chain_length(const struct outline *outline, const struct call *call)
{
	int length = 0;

	for (; is_shown(outline, call->callees) && !is_shown(outline, call->callees->next);
	     call = call->callees, length++) {
		if (profile_percent(outline->profile, AFTER, call->self[AFTER]) >=
		    outline->min_percent)
			break;
	}
	return length;
}

/* The line of @call, or of @hidden calls from it on. */
static void write_line(struct outline *outline, const struct call *call, int depth, int hidden)
{
	const struct profile *profile = outline->profile;
	FILE *out = outline->out;

	outline->lines++;
	if (!out)
		return;
	fprintf(out, "%6.2f%% ", profile_percent(profile, AFTER, call->total[AFTER]));
	/* Upside down, a stack ends at its thread, where self time means nothing. */
	if (!outline->options->text.callees_first)
		fprintf(out, "%6.2f%% ", profile_percent(profile, AFTER, call->self[AFTER]));
	fprintf(out, " %*s", 2 * MIN(depth, MAX_INDENT), "");
	if (depth > MAX_INDENT)
		fprintf(out, "%d: ", depth);
	if (hidden) {
		fprintf(out, "(%d calls)\n", hidden);
		return;
	}
	write_name(out, call->function->name, outline->options);
	fputs(function_in_kernel(call->function) ? " [k]\n" : "\n", out);
}

static void write_calls(struct outline *outline, const struct call *caller, int depth)
{
	for (const struct call *first = caller->callees; is_shown(outline, first);
	     first = first->next) {
		int length = outline->short_chains ? chain_length(outline, first) : 0;
		int hidden = length - 2 * CHAIN_ENDS, at = depth;
		const struct call *call = first;

		if (hidden > CHAIN_ENDS) {
			for (; at < depth + CHAIN_ENDS; at++, call = call->callees)
				write_line(outline, call, at, 0);
			write_line(outline, call, at++, hidden);
			while (hidden--)
				call = call->callees;
		}
		write_line(outline, call, at, 0);
		write_calls(outline, call, at + 1);
	}
}

static bool fits(struct outline *outline, const struct tree *tree)
{
	outline->lines = 0;
	write_calls(outline, &tree->root, 0);
	return outline->lines <= FITTING_LINES;
}

/* Leaves out as little as makes the tree fit. */
static void fit(struct outline *outline, const struct tree *tree)
{
	static const double shares[] = { 0.5, 1, SMALL_PERCENT, 5, 10, 20 };

	for (size_t i = 0; shares[i] <= SMALL_PERCENT; i++) {
		outline->min_percent = shares[i];
		if (fits(outline, tree))
			return;
	}
	outline->short_chains = true;
	for (size_t i = 0; i < ARRAY_SIZE(shares); i++) {
		outline->min_percent = shares[i];
		if (fits(outline, tree))
			return;
	}
}

void write_call_tree(FILE *out, struct profile *profile, const bool *chosen,
		     const struct write_options *options)
{
	const struct text_options *text = &options->text;
	struct outline outline = {
		.profile = profile, .options = options, .min_percent = text->min_percent,
	};
	struct tree made = {}, *tree = chosen || text->callees_first ? &made : &profile->tree;

	if (chosen && text->callees_first)
		tree_callers(&profile->tree, chosen, tree);
	else if (chosen)
		tree_callees(&profile->tree, chosen, tree);
	else if (text->callees_first)
		tree_invert(&profile->tree, tree);
	tree_sort(tree, BY_TOTAL);
	if (text->fit_tree)
		fit(&outline, tree);

	if (text->callees_first)
		fprintf(out, "%7s  Call tree, callees first", "Total");
	else
		fprintf(out, "%7s %7s  Call tree", "Total", "Self");
	if (outline.min_percent)
		fprintf(out, ", down to %g%%", outline.min_percent);
	if (outline.min_percent != text->min_percent || outline.short_chains)
		fputs("; --tree shows more", out);
	fputc('\n', out);
	outline.out = out;
	write_calls(&outline, &tree->root, 0);
	tree_free(&made);
}
