# SPDX-License-Identifier: GPL-2.0

# The core, which knows nothing of ftrace.
obj-y += session.o timer.o throttle.o sampler.o defer.o park.o slow_walk.o walk.o
obj-y += rules.o space.o mapping.o build_id.o access.o
obj-$(CONFIG_SYSPROF_GUEST) += guest.o

# The tracer.
obj-y += tracer.o controls.o emit.o announce.o output.o readers.o
obj-$(CONFIG_FTRACE_STARTUP_TEST) += selftest.o
