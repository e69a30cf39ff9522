// SPDX-License-Identifier: GPL-2.0
/* Describes the modules that kernel frames lie in, for a reader with no kallsyms. */
#include <linux/module.h>

#include "../../trace.h"
#include "../output/metadata.h"
#include "modules.h"

static const u8 *module_build_id(const struct module *mod)
{
#ifdef CONFIG_STACKTRACE_BUILD_ID
	return mod->build_id;
#else
	return NULL;
#endif
}

static noinline void write_module_at(struct sysprof_writer *writer,
				     struct sysprof_seen_modules *seen, unsigned long addr)
{
	struct sysprof_module_entry *field;
	const struct module_memory *text;
	struct module *mod;
	unsigned int i;
	size_t size;

	for (i = 0; i < min(seen->nr, SYSPROF_SEEN); i++)
		if (addr - seen->ring[i].start < seen->ring[i].size)
			return;
	mod = __module_text_address(addr);
	if (!mod)
		return;

	text = &mod->mem[within_module_init(addr, mod) ? MOD_INIT_TEXT : MOD_TEXT];
	size = strlen(mod->name) + 1;
	field = sysprof_reserve(writer, SYSPROF_ENTRY_MODULE, struct_size(field, name, size), 0);
	if (!field)
		return;
	field->start = (unsigned long)text->base;
	field->size = text->size;
	field->init = text == &mod->mem[MOD_INIT_TEXT];
	field->build_id_len = sysprof_copy_build_id(field->build_id, module_build_id(mod));
	memcpy(field->name, mod->name, size);
	seen->ring[seen->nr++ % SYSPROF_SEEN] =
		(struct sysprof_seen_module){ field->start, field->size };
	sysprof_commit(writer);
}

/**
 * sysprof_write_modules - describe a stack's modules, unless that has been done
 * @writer: this CPU's
 * @seen: likewise
 * @stack: the host's kernel frames
 *
 * Context: Interrupts off.
 */
void sysprof_write_modules(struct sysprof_writer *writer, struct sysprof_seen_modules *seen,
			   const struct sysprof_stack *stack)
{
	unsigned long start = writer->info->stext, size = writer->info->etext - start;
	const unsigned long *frame, *end = stack->frames + stack->nr;

	for (frame = stack->frames; frame < end; frame++)
		if (unlikely(*frame - start >= size))
			write_module_at(writer, seen, *frame);
}
