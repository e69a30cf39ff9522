# SPDX-License-Identifier: GPL-2.0

# The core, which knows nothing of ftrace.
obj-y += session.o timer.o sampler.o defer.o walk.o rules.o space.o mapping.o
obj-$(CONFIG_SYSPROF_GUEST) += guest.o

# The tracer.
obj-y += tracer.o controls.o emit.o announce.o output.o
obj-$(CONFIG_FTRACE_STARTUP_TEST) += selftest.o
