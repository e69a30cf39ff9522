// SPDX-License-Identifier: GPL-2.0
/* A function with a long C++ name: std::vector<std::string>::push_back(). */
#define STRING "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"

void push_back(void) __asm__("_ZNSt6vectorI" STRING "SaIS5_EE9push_backERKS5_");

void push_back(void)
{
}
