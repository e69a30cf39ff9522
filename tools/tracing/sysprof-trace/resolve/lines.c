// SPDX-License-Identifier: GPL-2.0
/* Source lines and inlined functions, from DWARF. */
#include <dwarf.h>
#include <stdlib.h>

#include "resolve/lines.h"

/* libdw looks only in .debug_aranges, which clang and rustc may leave out. */
static bool find_unit(struct image *image, u64 addr, Dwarf_Die *unit, Dwarf_Addr *pc)
{
	Dwarf_CU *cu = NULL;
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(image->module, &bias);

	if (!dwarf)
		return false;
	*pc = addr + image->bias - bias;
	if (dwarf_addrdie(dwarf, *pc, unit))
		return true;
	while (!dwarf_get_units(dwarf, cu, &cu, NULL, NULL, unit, NULL)) {
		if (dwarf_haspc(unit, *pc) > 0)
			return true;
	}
	return false;
}

/* Moves @scope to the scope inside it that holds @pc. */
static bool enter_scope(Dwarf_Die *scope, Dwarf_Addr pc, unsigned int depth)
{
	Dwarf_Die child, inner;

	if (depth > MAX_INLINED || dwarf_child(scope, &child))
		return false;
	do {
		int tag = dwarf_tag(&child);

		inner = child;
		if (tag == DW_TAG_namespace || tag == DW_TAG_module ?
		    enter_scope(&inner, pc, depth + 1) : dwarf_haspc(&child, pc) > 0) {
			*scope = inner;
			return true;
		}
	} while (!dwarf_siblingof(&child, &child));
	return false;
}

static const char *scope_name(Dwarf_Die *scope)
{
	Dwarf_Attribute attr;

	return dwarf_formstring(dwarf_attr_integrate(scope, DW_AT_linkage_name, &attr)) ?:
	       dwarf_diename(scope);
}

static void set_call_site(struct place *place, Dwarf_Die *unit, Dwarf_Die *scope)
{
	Dwarf_Word file, line;
	Dwarf_Attribute attr;
	Dwarf_Files *files;

	if (dwarf_formudata(dwarf_attr(scope, DW_AT_call_file, &attr), &file) ||
	    dwarf_formudata(dwarf_attr(scope, DW_AT_call_line, &attr), &line) ||
	    dwarf_getsrcfiles(unit, &files, NULL))
		return;
	place->source = dwarf_filesrc(files, file, NULL, NULL);
	place->line = line;
}

unsigned int image_places(struct image *image, u64 addr, struct place *places)
{
	struct place outward[MAX_INLINED] = {};
	unsigned int nr = 1;
	Dwarf_Die unit, scope;
	Dwarf_Line *line;
	Dwarf_Addr pc;
	int number;

	*places = (struct place){};
	if (!find_unit(image, addr, &unit, &pc))
		return 1;
	for (scope = unit; nr < MAX_INLINED && enter_scope(&scope, pc, 0);) {
		if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine || !scope_name(&scope))
			continue;
		set_call_site(&outward[nr - 1], &unit, &scope);
		outward[nr++].name = scope_name(&scope);
	}
	line = dwarf_getsrc_die(&unit, pc);
	if (line && !dwarf_lineno(line, &number)) {
		outward[nr - 1].source = dwarf_linesrc(line, NULL, NULL);
		outward[nr - 1].line = number;
	}
	for (unsigned int i = 0; i < nr; i++)
		places[i] = outward[nr - 1 - i];
	return nr;
}
