// SPDX-License-Identifier: GPL-2.0
/* Spins under functions that have the symbols that g++ and rustc would give them. */
#include "selftest.h"

#define cxx	_ZN4shop5OrderIiE5totalERKi
#define rust	_ZN4shop5stock5count17h0123456789abcdefE
#define rust_v0	_RNvNtCs1234_4shop5stock4sort

__frame void rust_v0(void)
{
	for (int i = 0; i < 100000000; i++)
		keep_frame();
}

__frame void rust(void)
{
	rust_v0();
	keep_frame();
}

__frame void cxx(void)
{
	rust();
	keep_frame();
}

int main(void)
{
	cxx();
	return 0;
}
