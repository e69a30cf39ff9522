/* SPDX-License-Identifier: GPL-2.0 */
/* Source lines and inlined functions, from DWARF. */
#ifndef SYSPROF_TRACE_RESOLVE_LINES_H
#define SYSPROF_TRACE_RESOLVE_LINES_H

#include "resolve/image.h"

#define MAX_INLINED	32

/* One function of those that share an address, and the line that it has reached. */
struct place {
	const char	*name;
	const char	*source;
	u32		line;
};

/**
 * image_places - look an address up in the debug information
 * @image: the file
 * @addr: the address
 * @places: room for %MAX_INLINED; the innermost is first. The last is the
 *	function that has a symbol, and is not given a name.
 *
 * Return: How many there are, at least 1.
 */
unsigned int image_places(struct image *image, u64 addr, struct place *places);

#endif /* SYSPROF_TRACE_RESOLVE_LINES_H */
