// SPDX-License-Identifier: GPL-2.0
/*
 * Kernel names come from the first of these that is the traced kernel's:
 * --vmlinux, --kallsyms, the trace's own table, and /proc/kallsyms.
 */
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "resolve/kernel.h"
#include "util/stream.h"

#define NOTE_ALIGN	4
#define PAGE_MASK	UINT64_C(4095)
/* Where an x86-64 kernel is unless KASLR has moved it. */
#define X86_STEXT	UINT64_C(0xffffffff81000000)

struct kernel_names {
	struct resolver		*resolver;
	struct kernel_symbols	vmlinux;
	struct kernel_symbols	kallsyms;
	struct kernel_symbols	running;
	char			running_id[2 * MAX_BUILD_ID + 1];
	struct utsname		uts;
	struct map		warned;
};

int kernel_symbols_read(struct kernel_symbols *symbols, struct finder *finder, const char *path)
{
	FILE *file;

	symbols->path = path;
	symbols->image = finder_open_path(finder, path);
	if (symbols->image) {
		image_symbols(symbols->image);
		symbols->stext = symbols->image->stext;
		return symbols->image->symbols.nr ? 0 : fail("%s has no symbols", path);
	}
	file = input_open_text(path);
	if (!file)
		return -1;
	symbols->stext = symtab_read_kallsyms(&symbols->text, file);
	if (fclose(file))
		return -1;
	if (symbols->text.nr)
		return 0;
	return fail("%s has no addresses: use vmlinux, System.map, or %s", path,
		    "/proc/kallsyms as root reads it");
}

const struct symbol *kernel_symbols_find(struct kernel_symbols *symbols, u64 addr)
{
	const struct symbol *symbol;

	symbol = symtab_find(symbols->image ? image_symbols(symbols->image) : &symbols->text, addr);
	return symbol && symbol->name ? symbol : NULL;
}

static void read_running_id(char *id)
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

struct kernel_names *kernel_names_new(struct resolver *resolver)
{
	const struct name_options *options = resolver->options;
	struct kernel_names *names = xcalloc(1, sizeof(*names));

	names->resolver = resolver;
	uname(&names->uts);
	read_running_id(names->running_id);
	if ((options->vmlinux &&
	     kernel_symbols_read(&names->vmlinux, resolver->finder, options->vmlinux)) ||
	    (options->kallsyms &&
	     kernel_symbols_read(&names->kallsyms, resolver->finder, options->kallsyms))) {
		kernel_names_free(names);
		return NULL;
	}
	return names;
}

void kernel_names_free(struct kernel_names *names)
{
	if (!names)
		return;
	symtab_free(&names->vmlinux.text);
	symtab_free(&names->kallsyms.text);
	symtab_free(&names->running.text);
	map_free(&names->warned);
	free(names);
}

void kernel_names_preload(struct kernel_names *names)
{
	struct kernel_symbols *running = &names->running;
	FILE *file = running->path ? NULL : fopen("/proc/kallsyms", "re");

	running->path = "/proc/kallsyms";
	if (!file)
		return;
	running->stext = symtab_read_kallsyms(&running->text, file);
	fclose(file);
}

static bool same_build(const struct kernel_names *names, const struct machine *machine)
{
	return !strcmp(machine->release, names->uts.release) &&
	       !strcmp(machine->arch, names->uts.machine) &&
	       (!*machine->build_id || same_build_id(machine->build_id, names->running_id));
}

bool kernel_is_running(struct kernel_names *names, const struct machine *machine)
{
	if (names->resolver->live)
		return true;
	if (!same_build(names, machine))
		return false;
	kernel_names_preload(names);
	/* Only root is told the address. */
	return !names->running.stext || names->running.stext == machine->stext;
}

static bool first_warning(struct kernel_names *names, const void *about,
			  const struct machine *machine)
{
	bool first = !map_get(&names->warned, (uintptr_t)about, (uintptr_t)machine);

	map_set(&names->warned, (uintptr_t)about, (uintptr_t)machine, names);
	return first;
}

static bool size_differs(const struct kernel_symbols *symbols, const struct machine *machine)
{
	u64 etext = symbols->image ? symbols->image->symbols.etext : symbols->text.etext;

	return machine->etext && etext && symbols->stext &&
	       (u32)(etext - symbols->stext) != (u32)(machine->etext - machine->stext);
}

/* Is a file that the user gave this kernel's? KASLR moves a kernel by whole pages. */
static bool fits(struct kernel_names *names, const struct kernel_symbols *symbols,
		 const struct machine *machine)
{
	const struct image *image = symbols->image;
	const char *why = NULL;

	if (!symbols->path)
		return false;
	if (image && !image_suits(image, machine))
		why = "it is for another architecture";
	else if (image && *machine->build_id && *image->build_id &&
		 !same_build_id(machine->build_id, image->build_id))
		why = "its build ID differs from the traced kernel's";
	else if (machine->stext && symbols->stext && (machine->stext ^ symbols->stext) & PAGE_MASK)
		why = "its _stext is not where the traced kernel's is";
	else if (size_differs(symbols, machine))
		why = "it is of another build, with another size of code than the traced kernel";
	if (why && first_warning(names, symbols, machine))
		warning("%s is not used: %s", symbols->path, why);
	return !why;
}

struct image *kernel_vmlinux(struct kernel_names *names, const struct machine *machine)
{
	return fits(names, &names->vmlinux, machine) ? names->vmlinux.image : NULL;
}

bool is_kernel_build(const char *folder)
{
	char *order = xasprintf("%s/modules.order", folder);
	bool found = !access(order, F_OK);

	free(order);
	return found;
}

static u64 narrowed(const struct machine *machine, u64 addr)
{
	return machine->word == 4 ? (u32)addr : addr;
}

static void look_up_core(struct kernel_symbols *symbols, const struct machine *machine, u64 offset,
			 struct lookup *found)
{
	u64 addr = offset + (machine->stext && symbols->stext ? symbols->stext : machine->stext);
	const struct symbol *symbol;

	/* Tools print a 32-bit MIPS kernel's addresses with their sign extended, or not. */
	if (machine->word == 4)
		addr = symbols->stext >> 32 ? (u64)(int32_t)addr : (u32)addr;
	symbol = kernel_symbols_find(symbols, addr);
	/* With no _stext the trace tells of no modules, and any symbol may be meant. */
	if (!symbol || (symbol->module && machine->stext))
		return;
	*found = (struct lookup){ symbol->name, symbols->image, addr };
}

/* Does anything show that a file which fits is of the very build that was traced? */
static bool is_verified(struct kernel_names *names, const struct kernel_symbols *symbols,
			const struct machine *machine)
{
	if (symbols->image)
		return *machine->build_id && *symbols->image->build_id;
	if (!machine->stext || symbols->stext != machine->stext)
		return false;
	/* Only the kallsyms of that boot has the address that KASLR chose. */
	if (!strcmp(machine->arch, "x86_64") && machine->stext != X86_STEXT)
		return true;
	return !strcmp(symbols->path, "/proc/kallsyms") && same_build(names, machine);
}

static void look_up_given(struct kernel_names *names, struct kernel_symbols *symbols,
			  struct object *object, u64 offset, struct lookup *found)
{
	const struct machine *machine = object->key.machine;

	object->unverified = !is_verified(names, symbols, machine);
	if (object->unverified && first_warning(names, symbols, machine))
		warning("the kernel's names, from %s, are unverified: %s has no build ID, %s",
			symbols->path, *machine->build_id ? "that file" : "the traced kernel",
			"and the names of another build would be wrong");
	look_up_core(symbols, machine, offset, found);
}

/* A module's symbols hold only for the boot and the load that they were read in. */
static const char *module_symbol(struct kernel_symbols *symbols, const struct object_key *key,
				 u64 offset)
{
	const struct symbol *symbol = kernel_symbols_find(symbols, key->start + offset);

	if (!symbol || !symbol->module || symbols->stext != key->machine->stext ||
	    symbol->start < key->start || strcmp(symbol->module, key->path))
		return NULL;
	return symbol->name;
}

static const char *running_module_symbol(struct kernel_names *names, struct object *object,
					 u64 offset)
{
	const char *name;

	if (!kernel_is_running(names, object->key.machine))
		return NULL;
	name = module_symbol(&names->running, &object->key, offset);
	if (name || !names->resolver->live || !first_warning(names, object, NULL))
		return name;
	/* It was loaded since. */
	symtab_free(&names->running.text);
	names->running.path = NULL;
	kernel_names_preload(names);
	return module_symbol(&names->running, &object->key, offset);
}

static const char *embedded_symbol(struct resolver *resolver, const struct machine *machine,
				   u64 addr)
{
	if (!resolver->embedded)
		return NULL;
	return resolver->embedded(resolver->embedded_data, narrowed(machine, addr));
}

static void look_up_module(struct kernel_names *names, struct object *object, u64 offset,
			   struct lookup *found)
{
	const struct name_options *options = names->resolver->options;
	const struct object_key *key = &object->key;
	bool wants_file = options->lines || options->inlines;

	if (wants_file)
		finder_look_up(names->resolver->finder, object, offset, found);
	found->name = found->name ?: module_symbol(&names->kallsyms, key, offset) ?:
		      embedded_symbol(names->resolver, key->machine, key->start + offset) ?:
		      running_module_symbol(names, object, offset);
	if (!found->name && !wants_file)
		finder_look_up(names->resolver->finder, object, offset, found);
}

void kernel_look_up(struct kernel_names *names, struct object *object, u64 offset,
		    struct lookup *found)
{
	const struct machine *machine = object->key.machine;

	if (object_is_module(object)) {
		look_up_module(names, object, offset, found);
	} else if (fits(names, &names->vmlinux, machine)) {
		look_up_given(names, &names->vmlinux, object, offset, found);
	} else if (fits(names, &names->kallsyms, machine)) {
		look_up_given(names, &names->kallsyms, object, offset, found);
	} else if (embedded_symbol(names->resolver, machine, machine->stext ?: offset)) {
		found->name = embedded_symbol(names->resolver, machine, machine->stext + offset);
	} else {
		if (same_build(names, machine))
			kernel_names_preload(names);
		if (same_build(names, machine) && names->running.stext &&
		    (*machine->build_id || names->running.stext == machine->stext))
			look_up_core(&names->running, machine, offset, found);
		else if (first_warning(names, names, machine))
			warning("no names for the kernel %s%sgive --vmlinux or --kallsyms",
				machine->release, *machine->release ? ": " : "in this trace: ");
	}
}
