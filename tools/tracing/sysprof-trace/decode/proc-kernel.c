// SPDX-License-Identifier: GPL-2.0
/*
 * Reads these members of a tar stream:
 *
 *	stext		the line of /proc/kallsyms for _stext
 *	notes		/sys/kernel/notes
 *	modules		/proc/modules
 */
#include <stdio.h>
#include <stdlib.h>

#include "decode/proc-kernel.h"
#include "resolve/image.h"

#define NOTE_ALIGN	4
#define MAX_NOTES	512

/* Returns the interned build ID among ELF notes of our own byte order, or "". */
static const char *find_build_id(struct trace *trace, const char *notes, size_t size)
{
	char id[2 * MAX_BUILD_ID + 1] = "";
	Elf32_Nhdr note;

	for (u64 at = 0; at + sizeof(note) <= size;) {
		u64 name, body;

		memcpy(&note, notes + at, sizeof(note));
		name = at + sizeof(note);
		body = name + roundup((u64)note.n_namesz, NOTE_ALIGN);
		at = body + roundup((u64)note.n_descsz, NOTE_ALIGN);
		if (at <= size && note.n_type == NT_GNU_BUILD_ID &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(notes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			format_hex(id, (const u8 *)notes + body, MIN(note.n_descsz, MAX_BUILD_ID));
	}
	return intern(&trace->resolver->strings, id);
}

static const char *module_build_id(struct trace *trace, const char *name)
{
	char *path = xasprintf("/sys/module/%s/notes/.note.gnu.build-id", name), notes[MAX_NOTES];
	FILE *file = trace->resolver->live && !strchr(name, '/') ? fopen(path, "re") : NULL;
	size_t size = file ? fread(notes, 1, sizeof(notes), file) : 0;

	if (file)
		fclose(file);
	free(path);
	return find_build_id(trace, notes, size);
}

/* Copies the line at *@text, or as much of it as fits, and moves on to the next. */
static bool next_line(const char **text, char *line, size_t size)
{
	const char *end = strchrnul(*text, '\n');

	if (!**text)
		return false;
	*(char *)mempcpy(line, *text, MIN((size_t)(end - *text), size - 1)) = '\0';
	*text = end + !!*end;
	return true;
}

static int compare_starts(const void *a, const void *b)
{
	const struct traced_module *first = a, *second = b;

	return (first->start > second->start) - (first->start < second->start);
}

static void take_modules(struct trace *trace, const char *text)
{
	struct traced_module *modules = NULL, module = {};
	char line[4096], name[64];
	size_t nr = 0, room = 0;

	while (next_line(&text, line, sizeof(line))) {
		if (sscanf(line, "%63s %" SCNu64 " %*s %*s %*s %" SCNx64, name, &module.size,
			   &module.start) != 3 || !module.start)
			continue;
		module.name = intern(&trace->resolver->strings, name);
		module.build_id = module_build_id(trace, name);
		modules = xgrow(modules, &room, nr + 1, sizeof(*modules));
		modules[nr++] = module;
	}
	if (nr)
		qsort(modules, nr, sizeof(*modules), compare_starts);
	for (size_t i = 0; i < nr; i++) {
		/* The size includes the module's data, which since Linux 6.4 lies elsewhere. */
		if (i + 1 < nr)
			modules[i].size = MIN(modules[i].size,
					      modules[i + 1].start - modules[i].start);
		metadata_add_module(&trace->metadata, &modules[i]);
	}
	free(modules);
}

bool is_proc_kernel_file(const char *name)
{
	return !strcmp(name, "stext") || !strcmp(name, "notes") || !strcmp(name, "modules");
}

void proc_kernel_take(struct trace *trace, const char *name, const char *data, size_t size)
{
	if (!strcmp(name, "stext"))
		trace->metadata.given.stext = strtoull(data, NULL, 16);
	else if (!strcmp(name, "notes"))
		trace->metadata.given.build_id = find_build_id(trace, data, size);
	else if (!strcmp(name, "modules"))
		take_modules(trace, data);
}
