# SPDX-License-Identifier: GPL-2.0
obj-y += kernel.o
obj-$(CONFIG_SYSPROF_EH_FRAME) += frame.o idioms.o regs.o scan.o
obj-$(CONFIG_SYSPROF_GUEST) += guest.o guest_memory.o
