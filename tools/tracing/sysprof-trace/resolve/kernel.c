// SPDX-License-Identifier: GPL-2.0
/*
 * Kernel names come from the first of these that is the traced kernel's:
 * --vmlinux, --kallsyms, the trace's own table, and /proc/kallsyms.
 */
#include <stdlib.h>

#include "resolve/bpf.h"
#include "resolve/kernel.h"
#include "resolve/running.h"
#include "resolve/symbols.h"
#include "util/stream.h"

#define PAGE_MASK	UINT64_C(4095)
/* Where an x86-64 kernel is unless KASLR has moved it. */
#define X86_STEXT	UINT64_C(0xffffffff81000000)

struct kernel_names {
	struct resolver		*resolver;
	struct kernel_symbols	vmlinux;
	struct kernel_symbols	kallsyms;
	struct bpf_programs	bpf;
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

struct kernel_names *kernel_names_new(struct resolver *resolver)
{
	const struct name_options *options = resolver->options;
	struct kernel_names *names = xcalloc(1, sizeof(*names));

	names->resolver = resolver;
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
	bpf_programs_free(&names->bpf);
	map_free(&names->warned);
	free(names);
}

void kernel_names_poll(struct kernel_names *names)
{
	bpf_programs_poll(&names->bpf);
}

void kernel_describe_running(struct kernel_names *names, struct machine *machine)
{
	struct running_kernel *running = names->resolver->running;

	running_kernel_load(running);
	machine->stext = running->stext;
	machine->etext = running->symbols.etext;
	machine->build_id = intern(&names->resolver->strings, running->build_id);
}

static bool first_time(struct kernel_names *names, const void *about, const struct machine *machine)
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
static bool file_fits(struct kernel_names *names, const struct kernel_symbols *symbols,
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
	if (why && first_time(names, symbols, machine))
		warning("%s is not used: %s", symbols->path, why);
	return !why;
}

struct image *kernel_vmlinux(struct kernel_names *names, const struct machine *machine)
{
	return file_fits(names, &names->vmlinux, machine) ? names->vmlinux.image : NULL;
}

static u64 narrowed(const struct machine *machine, u64 addr)
{
	return machine->word == 4 ? (u32)addr : addr;
}

/* kallsyms lists the code that the kernel generates as if it were in these modules. */
static bool is_generated(const char *module)
{
	return !strcmp(module, BPF_MODULE) || starts_with(module, "__builtin__");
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
	if (!symbol)
		return;
	/*
	 * A trace that gives _stext describes its modules too, but not BPF programs or
	 * trampolines. Only the symbols of its own boot have those.
	 */
	if (symbol->module && machine->stext &&
	    (symbols->stext != machine->stext || !is_generated(symbol->module)))
		return;
	*found = (struct lookup){ symbol->name, symbol->module, symbols->image, addr };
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
	return !strcmp(symbols->path, "/proc/kallsyms") &&
	       running_kernel_is_build(names->resolver->running, machine);
}

static void look_up_given(struct kernel_names *names, struct kernel_symbols *symbols,
			  struct object *object, u64 offset, struct lookup *found)
{
	const struct machine *machine = object->key.machine;

	object->unverified = !is_verified(names, symbols, machine);
	if (object->unverified && first_time(names, symbols, machine))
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

static struct kernel_symbols running_symbols(struct running_kernel *running)
{
	running_kernel_load(running);
	return (struct kernel_symbols){ .text = running->symbols, .stext = running->stext };
}

static const char *running_module_symbol(struct kernel_names *names, struct object *object,
					 u64 offset)
{
	struct resolver *resolver = names->resolver;
	struct kernel_symbols symbols;
	const char *name;

	if (!kernel_is_running(resolver, object->key.machine))
		return NULL;
	symbols = running_symbols(resolver->running);
	name = module_symbol(&symbols, &object->key, offset);
	if (name || !resolver->live || !first_time(names, object, NULL))
		return name;
	running_kernel_reload(resolver->running);
	symbols = running_symbols(resolver->running);
	return module_symbol(&symbols, &object->key, offset);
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

/* kallsyms has the whole name of a program that is still loaded. */
static const char *bpf_name(struct kernel_names *names, const struct symbol *program)
{
	struct running_kernel *running = names->resolver->running;
	const struct symbol *symbol;

	running_kernel_load(running);
	symbol = symtab_find(&running->symbols, program->start);
	if (!symbol || symbol->start != program->start) {
		if (first_time(names, program->name, NULL))
			running_kernel_reload(running);
		symbol = symtab_find(&running->symbols, program->start);
	}
	if (symbol && symbol->start == program->start && symbol->name &&
	    starts_with(symbol->name, program->name))
		return symbol->name;
	return program->name;
}

static void look_up_running(struct kernel_names *names, const struct machine *machine, u64 offset,
			    struct lookup *found)
{
	struct kernel_symbols symbols = running_symbols(names->resolver->running);
	struct symbol program;

	look_up_core(&symbols, machine, offset, found);
	if (!names->resolver->live || (found->name && !found->module))
		return;
	if (bpf_programs_find(&names->bpf, narrowed(machine, machine->stext + offset), &program))
		*found = (struct lookup){ .name = bpf_name(names, &program), .module = BPF_MODULE };
	else if (names->bpf.code.nr && found->name && starts_with(found->name, BPF_PREFIX))
		/* kallsyms has no sizes: that is the neighbour of a program that has gone. */
		*found = (struct lookup){};
}

static bool can_use_running(struct kernel_names *names, const struct machine *machine)
{
	struct running_kernel *running = names->resolver->running;

	if (!running_kernel_is_build(running, machine))
		return false;
	running_kernel_load(running);
	return running->stext && (*machine->build_id || running->stext == machine->stext);
}

void kernel_look_up(struct kernel_names *names, struct object *object, u64 offset,
		    struct lookup *found)
{
	const struct machine *machine = object->key.machine;
	struct resolver *resolver = names->resolver;

	if (object_is_module(object))
		look_up_module(names, object, offset, found);
	else if (file_fits(names, &names->vmlinux, machine))
		look_up_given(names, &names->vmlinux, object, offset, found);
	else if (file_fits(names, &names->kallsyms, machine))
		look_up_given(names, &names->kallsyms, object, offset, found);
	else if (embedded_symbol(resolver, machine, machine->stext ?: offset))
		found->name = embedded_symbol(resolver, machine, machine->stext + offset);
	else if (can_use_running(names, machine))
		look_up_running(names, machine, offset, found);
	else if (first_time(names, names, machine))
		warning("no names for the kernel %s%sgive --vmlinux or --kallsyms",
			machine->release, *machine->release ? ": " : "in this trace: ");
}
