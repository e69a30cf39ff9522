// SPDX-License-Identifier: GPL-2.0
#include "../work.h"
#include "_cgo_export.h"

static FRAME void c_leaf(void)
{
	spin(30000);
}

FRAME void c_outer(void)
{
	c_leaf();
	callback();
	keep_frame();
}
