// SPDX-License-Identifier: GPL-2.0
/* Demangling. libiberty's header clashes with util.h, so it has a file to itself. */
#define HAVE_DECL_BASENAME 1
#if __has_include("libiberty/demangle.h")
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include "resolve/demangle.h"

char *demangled(const char *symbol)
{
	if (symbol[0] != '_' || (symbol[1] != 'Z' && symbol[1] != 'R'))
		return NULL;
	/* Rust's older names are valid C++ ones too, with a hash at the end. */
	return rust_demangle(symbol, 0) ?: cplus_demangle_v3(symbol, DMGL_PARAMS | DMGL_ANSI);
}
