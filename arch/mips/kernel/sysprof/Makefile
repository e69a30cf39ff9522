# SPDX-License-Identifier: GPL-2.0
obj-y += frame.o forward.o backward.o go.o idioms.o skim.o values.o
obj-y += decode.o mips32.o mips16e.o micromips.o
obj-y += regs.o
obj-$(CONFIG_SYSPROF_TRACER) += copy.o kernel.o recover.o text.o
obj-$(CONFIG_PERF_EVENTS) += perf.o
