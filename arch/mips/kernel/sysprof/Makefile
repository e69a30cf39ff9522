# SPDX-License-Identifier: GPL-2.0
obj-y += frame.o forward.o backward.o idioms.o values.o decode.o mips32.o mips16e.o micromips.o
obj-y += kernel.o regs.o
obj-$(CONFIG_PERF_EVENTS) += perf.o
