// SPDX-License-Identifier: GPL-2.0
/* Long names lose their template arguments, then their parameters, and nothing else. */
#include <stdio.h>
#include <stdlib.h>

#include "profile/short-name.h"
#include "util/util.h"

#define STRING	"std::basic_string<char, std::char_traits<char>, std::allocator<char> >"
#define MANY	"unsigned long long, unsigned long long, unsigned long long"

/* NULL if the name stays as it is. */
static const char * const names[][2] = {
	{ "shop::total<double>(int, char const*)", NULL },
	{ "a_plain_c_function_with_a_name_that_goes_on_for_more_than_sixty_characters", NULL },
	{ STRING "::append(char const*)", "std::basic_string<...>::append(char const*)" },
	{ "shop::total(" MANY ") const", "shop::total(...) const" },
	{ "(anonymous namespace)::run(" MANY ")", "(anonymous namespace)::run(...)" },
	{ "operator<<(" MANY ")", "operator<<(...)" },
	{ "bool operator< <" STRING " >(int)", "bool operator< <...>(int)" },
	{ "less<" STRING " >::operator()(" MANY ")", "less<...>::operator()(...)" },
	{ "ptr<" STRING " >::operator->() const", "ptr<...>::operator->() const" },
	{ "void f<" MANY ", ((1)>(2))>(int)", "void f<...>(int)" },
	{ "f<" MANY ">()::{lambda(int)#1}::operator()(int)",
	  "f<...>()::{lambda(int)#1}::operator()(int)" },
	{ "f[abi:cxx11](" MANY ") (shop.cc:12)", "f[abi:cxx11](...) (shop.cc:12)" },
	{ "<alloc::vec::Vec<u8, alloc::alloc::Global> as core::ops::Drop>::drop",
	  "<alloc::vec::Vec<...> as core::ops::Drop>::drop" },
	{ "never_closed<" MANY, NULL },
};

int main(void)
{
	int status = EXIT_SUCCESS;

	printf("1..%zu\n", ARRAY_SIZE(names));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const char *wanted = names[i][1] ?: names[i][0];
		char *got = short_name(names[i][0]);

		if (strcmp(got, wanted)) {
			printf("# got %s\nnot ", got);
			status = EXIT_FAILURE;
		}
		printf("ok %zu %.*s\n", i + 1, (int)strcspn(wanted, "#"), wanted);
		free(got);
	}
	return status;
}
