// SPDX-License-Identifier: GPL-2.0
/* Prints the call graph that Sysprof's own library makes of a capture, as folded stacks. */
#include <stdio.h>
#include <stdlib.h>
#include <sysprof.h>

/* Sysprof exports the graph, but not the header that describes it. */
struct node {
	guint64		data;
	unsigned int	total;
	unsigned int	size : 31;
	unsigned int	toplevel : 1;
	struct node	*parent;
	struct node	*siblings;
	struct node	*children;
};

static void print(const struct node *node, const char *path)
{
	for (; node; node = node->siblings) {
		char *longer = g_strdup_printf("%s;%s", path, (char *)(gsize)node->data);

		if (node->size)
			printf("%s %u\n", longer + 1, node->size);
		print(node->children, longer);
		g_free(longer);
	}
}

static void generated(GObject *profile, GAsyncResult *result, gpointer loop)
{
	struct node **stash;

	if (!sysprof_profile_generate_finish(SYSPROF_PROFILE(profile), result, NULL))
		exit(1);
	stash = sysprof_callgraph_profile_get_stash(SYSPROF_CALLGRAPH_PROFILE(profile));
	print(stash[1], "");
	g_main_loop_quit(loop);
}

int main(int argc, char **argv)
{
	SysprofCaptureReader *reader = sysprof_capture_reader_new(argv[argc - 1]);
	SysprofProfile *profile = sysprof_callgraph_profile_new();
	GMainLoop *loop = g_main_loop_new(NULL, FALSE);

	if (!reader)
		return 1;
	sysprof_profile_set_reader(profile, reader);
	sysprof_profile_generate(profile, NULL, generated, loop);
	g_main_loop_run(loop);
	return 0;
}
