# SPDX-License-Identifier: GPL-2.0

obj-y += $(addprefix core/,session.o timer.o throttle.o sampler.o defer.o park.o)
obj-$(CONFIG_SYSPROF_GUEST) += core/guest.o
obj-y += $(addprefix unwind/,walk.o slow_walk.o rules.o)
obj-y += $(addprefix mm/,space.o mapping.o build_id.o access.o)
obj-y += $(addprefix ftrace/,tracer.o controls.o emit.o announce.o output.o readers.o)
obj-$(CONFIG_FTRACE_STARTUP_TEST) += ftrace/selftest.o
