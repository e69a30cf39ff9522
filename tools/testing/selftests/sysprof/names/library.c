// SPDX-License-Identifier: GPL-2.0
/* Two builds of this have the same layout, and other names. */
#include "selftest.h"

void entry(void);

static __frame void VERSION(void)
{
	for (int i = 0; i < 100000; i++)
		keep_frame();
}

void entry(void)
{
	VERSION();
	keep_frame();
}
