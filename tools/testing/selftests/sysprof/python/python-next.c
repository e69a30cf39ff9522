// SPDX-License-Identifier: GPL-2.0
/* It looks like CPython 3.99. */
#include <time.h>

#include "selftest.h"

const unsigned long Py_Version = 0x036300f0;
char _PyRuntime[4096] = { 1 };

__frame void _PyEval_EvalFrameDefault(void)
{
	for (int i = 0; i < SPIN_ROUNDS; i++)
		keep_frame();
}

int main(void)
{
	while (clock() < CLOCKS_PER_SEC / 4)
		_PyEval_EvalFrameDefault();
	return 0;
}
