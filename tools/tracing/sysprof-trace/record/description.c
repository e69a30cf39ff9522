// SPDX-License-Identifier: GPL-2.0
/*
 * Collects the files that sysprof-save.sh puts before the pages. sysprof.ko cannot
 * see where the kernel and its modules lie, so for it that is read from /proc and /sys.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "decode/entries.h"
#include "record/description.h"

#define ELF_IDENT_SIZE	16

/* Reads up to @limit bytes. A file that cannot be read comes out empty. */
static void read_file(struct described_file *file, const char *path, size_t limit)
{
	FILE *in = fopen(path, "re");
	size_t room = 0, got;

	file->data = NULL;
	file->size = 0;
	do {
		size_t wanted = MIN(limit - file->size, BUFSIZ);

		file->data = xgrow(file->data, &room, file->size + wanted + 1, 1);
		got = in ? fread(file->data + file->size, 1, wanted, in) : 0;
		file->size += got;
	} while (got);
	if (in)
		fclose(in);
}

/* The result is valid until the next file is added. */
static struct described_file *add_file(struct description *description, const char *name)
{
	struct described_file *file;

	description->files = xgrow(description->files, &description->room,
				   description->nr_files + 1, sizeof(*file));
	file = &description->files[description->nr_files++];
	file->name = xstrdup(name);
	return file;
}

static void add_text(struct description *description, const char *name, char *text)
{
	struct described_file *file = add_file(description, name);

	file->data = text;
	file->size = strlen(text);
}

static void add_formats(struct description *description, struct instance *instance)
{
	const char *system = instance->uses_module ? "sysprof" : "ftrace";
	struct tep_handle *tep = description->tep;
	char *text, name[64];

	tep_set_file_bigendian(tep, tep_is_bigendian());
	text = tracefs_instance_file_read(instance->tracefs, "events/header_page", NULL);
	if (text) {
		add_text(description, "header_page", text);
		tep_parse_header_page(tep, text, strlen(text), sizeof(long));
	}
	tep_set_long_size(tep, tep_get_header_page_size(tep));
	for (const char * const *entry = entry_names; *entry; entry++) {
		/* Only the top instance has the formats of ftrace's own entries. */
		text = tracefs_event_file_read(NULL, system, *entry, "format", NULL);
		if (!text)
			continue;
		snprintf(name, sizeof(name), "format/%s", *entry);
		add_text(description, name, text);
		tep_parse_event(tep, text, strlen(text), system);
	}
}

/* The line of /proc/kallsyms for _stext. It is among the first, and the rest are slow to read. */
static char *read_stext(void)
{
	FILE *kallsyms = fopen("/proc/kallsyms", "re");
	char line[1024], *found = NULL;

	while (kallsyms && !found && fgets(line, sizeof(line), kallsyms)) {
		if (strstr(line, " _stext\n"))
			found = xstrdup(line);
	}
	if (kallsyms)
		fclose(kallsyms);
	return found ?: xstrdup("");
}

/* Loading a module sends a uevent, and their count is far cheaper to read than /proc/modules. */
static bool uevents_have_come(struct description *description)
{
	u64 before = description->last_uevent;
	char count[24] = "";

	if (pread(description->uevents, count, sizeof(count) - 1, 0) > 0)
		description->last_uevent = strtoull(count, NULL, 10);
	return description->last_uevent != before;
}

static void add_kernel(struct description *description)
{
	add_text(description, "stext", read_stext());
	read_file(add_file(description, "notes"), "/sys/kernel/notes", SIZE_MAX);
	description->uevents = open("/sys/kernel/uevent_seqnum", O_RDONLY | O_CLOEXEC);
	uevents_have_come(description);
	description->modules = add_file(description, "modules");
	read_file(description->modules, "/proc/modules", SIZE_MAX);
}

void description_read(struct description *description, struct instance *instance)
{
	struct utsname machine;

	*description = (struct description){ .tep = tep_alloc() };
	read_file(add_file(description, "elf_ident"), "/proc/self/exe", ELF_IDENT_SIZE);
	uname(&machine);
	add_text(description, "hostname", xstrdup(machine.nodename));
	add_formats(description, instance);
	if (instance->uses_module)
		add_kernel(description);
}

const struct described_file *description_update(struct description *description)
{
	struct described_file *modules = description->modules;
	char *before;
	bool changed;

	if (!modules || !uevents_have_come(description))
		return NULL;
	before = modules->data;
	read_file(modules, "/proc/modules", SIZE_MAX);
	changed = strcmp(before, modules->data);
	free(before);
	return changed ? modules : NULL;
}

void description_free(struct description *description)
{
	if (description->modules && description->uevents >= 0)
		close(description->uevents);
	for (size_t i = 0; i < description->nr_files; i++) {
		free(description->files[i].name);
		free(description->files[i].data);
	}
	free(description->files);
	if (description->tep)
		tep_free(description->tep);
}
