// SPDX-License-Identifier: GPL-2.0
/* The emulated machine alone. If it loses an interrupt, this hangs, as any test could. */
#include <sys/vfs.h>

#include "selftest.h"

#define ASKERS		3
#define REQUESTS	500000

/* No cache answers this. */
static void ask_the_host(void)
{
	struct statfs answer;

	for (int i = 0; i < REQUESTS; i++)
		must(statfs(start_dir, &answer));
}

TEST(every_request_to_the_host_is_answered)
{
	for (int i = 0; i < ASKERS; i++)
		release(spawn(ask_the_host));
	for (int i = 0; i < ASKERS; i++)
		await_success(-1);
}
