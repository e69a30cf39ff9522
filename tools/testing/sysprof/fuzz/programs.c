// SPDX-License-Identifier: GPL-2.0
/* Takes any bytes for a program, a module or a kernel, and names addresses in it. */
#include "input.h"
#include "resolve/bounds.h"
#include "resolve/lines.h"
#include "resolve/plt.h"
#include "resolve/symbols.h"
#include "resolve/vdso.h"

static void name_offset(struct image *image, const struct object_key *key, u64 offset)
{
	struct place places[MAX_INLINED];
	const struct symbol *symbol;
	struct symbol bounds;
	u64 addr;

	if (!image_address(image, key, offset, &addr))
		return;
	symbol = image_stub(image, addr) ?: symtab_find(image_symbols(image), addr);
	assert(!symbol || (symbol->start <= addr && addr < symbol->end && *symbol->name));
	if (image_function(image, addr, &bounds))
		assert(bounds.start <= addr && addr < bounds.end);
	assert(image_places(image, addr, places) - 1 < MAX_INLINED);
}

/* Stubs are read only when one is sampled, which chance would seldom bring about. */
static void name_stubs(struct image *image)
{
	image_stub(image, 0);
	for (size_t i = 0; i < image->stub_sections.nr; i++) {
		u64 addr = image->stub_sections.symbols[i].start + 16;
		const struct symbol *stub = image_stub(image, addr);

		assert(!stub || (stub->start <= addr && addr < stub->end && *stub->name));
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static char *debug_path = "/nonexistent";
	static const u32 types[] = { OBJECT_FILE, OBJECT_MODULE, OBJECT_MODULE_INIT };
	struct image *image = image_open(open_regular(as_file(data, size)), "input", &debug_path);
	struct object object = { .key.size = 4096 };

	if (!image)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		object.key.type = types[i];
		image_has_layout(image, &object.key);
		for (u64 offset = 0; offset < size; offset += size / 16 + 1)
			name_offset(image, &object.key, offset);
	}
	name_stubs(image);
	close(vdso_in_vmlinux(image, &object));
	image_close(image);
	return 0;
}
