// SPDX-License-Identifier: GPL-2.0
/* Prints the call graph that Sysprof 48's library makes of a capture, as folded stacks. */
#include <stdio.h>
#include <sysprof.h>

static void count_sample(SysprofCallgraph *graph, struct _SysprofCallgraphNode *node,
			 struct _SysprofDocumentFrame *frame, gboolean summarize, gpointer data)
{
	unsigned int *count = sysprof_callgraph_get_augment(graph, node);

	++*count;
}

static void print(GListModel *frames, const char *path)
{
	for (unsigned int i = 0; i < g_list_model_get_n_items(frames); i++) {
		SysprofCallgraphFrame *frame = g_list_model_get_item(frames, i);
		SysprofSymbol *symbol = sysprof_callgraph_frame_get_symbol(frame);
		char *longer = g_strdup_printf("%s;%s", path, sysprof_symbol_get_name(symbol));
		unsigned int *count = sysprof_callgraph_frame_get_augment(frame);

		if (*count)
			printf("%s %u\n", longer + 1, *count);
		print(G_LIST_MODEL(frame), longer);
		g_free(longer);
	}
}

static void generated(GObject *document, GAsyncResult *result, gpointer loop)
{
	SysprofCallgraph *graph = sysprof_document_callgraph_finish(SYSPROF_DOCUMENT(document),
								    result, NULL);

	if (!graph)
		exit(1);
	print(G_LIST_MODEL(graph), "");
	g_main_loop_quit(loop);
}

int main(int argc, char **argv)
{
	SysprofDocumentLoader *loader = sysprof_document_loader_new(argv[argc - 1]);
	SysprofDocument *document = sysprof_document_loader_load(loader, NULL, NULL);
	GMainLoop *loop = g_main_loop_new(NULL, FALSE);

	if (!document)
		return 1;
	sysprof_document_callgraph_async(document, 0, sysprof_document_list_samples(document),
					 sizeof(unsigned int), count_sample, NULL, NULL, NULL,
					 generated, loop);
	g_main_loop_run(loop);
	return 0;
}
