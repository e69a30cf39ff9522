// SPDX-License-Identifier: GPL-2.0
/* A function with a long C++ name: std::vector<std::string>::push_back(). */
#define STRING "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
#define NAME "_ZNSt6vectorI" STRING "SaIS5_EE9push_backERKS5_"

__asm__(".text; .globl " NAME "; .type " NAME ", %function\n"
	NAME ": nop; .size " NAME ", . - " NAME);
