// SPDX-License-Identifier: GPL-2.0
/* embed LIBPYTHON ARGUMENT...: Python from a shared library, in a program of another name. */
#include <dlfcn.h>
#include <err.h>

int main(int argc, char **argv)
{
	void *library = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
	int (*python_main)(int argc, char **argv) = library ? dlsym(library, "Py_BytesMain") : 0;

	if (!python_main)
		errx(1, "%s", dlerror());
	argv[1] = argv[0];
	return python_main(argc - 1, argv + 1);
}
