// SPDX-License-Identifier: GPL-2.0
/* The kernel that this machine runs. */
#include <stdlib.h>

#include "resolve/running.h"

#define NOTE_ALIGN	4

static void read_build_id(char *id)
{
	FILE *file = fopen("/sys/kernel/notes", "re");
	u8 body[256];
	Elf32_Nhdr note;

	while (file && fread(&note, sizeof(note), 1, file)) {
		size_t name = roundup((size_t)note.n_namesz, NOTE_ALIGN);
		size_t size = name + roundup((size_t)note.n_descsz, NOTE_ALIGN);

		if (size > sizeof(body) || fread(body, 1, size, file) != size)
			break;
		if (note.n_type == NT_GNU_BUILD_ID && name == 4 && !memcmp(body, "GNU", name))
			format_hex(id, body + name, MIN(note.n_descsz, MAX_BUILD_ID));
	}
	if (file)
		fclose(file);
}

struct running_kernel *running_kernel_new(void)
{
	struct running_kernel *running = xcalloc(1, sizeof(*running));

	uname(&running->uts);
	read_build_id(running->build_id);
	return running;
}

void running_kernel_free(struct running_kernel *running)
{
	symtab_free(&running->symbols);
	free(running);
}

void running_kernel_reload(struct running_kernel *running)
{
	FILE *file = fopen("/proc/kallsyms", "re");

	running->has_symbols = true;
	if (!file)
		return;
	symtab_free(&running->symbols);
	running->stext = symtab_read_kallsyms(&running->symbols, file);
	fclose(file);
}

void running_kernel_load(struct running_kernel *running)
{
	if (!running->has_symbols)
		running_kernel_reload(running);
}

bool running_kernel_is_build(const struct running_kernel *running, const struct machine *machine)
{
	return !strcmp(machine->release, running->uts.release) &&
	       !strcmp(machine->arch, running->uts.machine) &&
	       (!*machine->build_id || same_build_id(machine->build_id, running->build_id));
}

bool kernel_is_running(struct resolver *resolver, const struct machine *machine)
{
	struct running_kernel *running = resolver->running;

	if (resolver->live)
		return true;
	if (!running_kernel_is_build(running, machine))
		return false;
	/* The tracer as a module does not give the address. */
	if (!machine->stext)
		return true;
	running_kernel_load(running);
	return !running->stext || running->stext == machine->stext;
}
