// SPDX-License-Identifier: GPL-2.0
// The same as ucontext.c, with a fiber of Boost.Context.
#include <boost/context/fiber.hpp>

#include "work.h"

using boost::context::fiber;

extern "C" FRAME void fiber_leaf()
{
	spin(500);
}

extern "C" FRAME void fiber_body(fiber &scheduler)
{
	for (;;) {
		fiber_leaf();
		scheduler = std::move(scheduler).resume();
	}
}

extern "C" FRAME void schedule(fiber &worker)
{
	for (int i = 0; i < 200; i++)
		worker = std::move(worker).resume();
}

int main(int argc, char **argv)
{
	int ms = atoi(argv[argc - 1]);
	fiber worker([](fiber &&scheduler) {
		fiber_body(scheduler);
		return std::move(scheduler);
	});

	repeat_for(ms)
		schedule(worker);
	exit(0);
}
