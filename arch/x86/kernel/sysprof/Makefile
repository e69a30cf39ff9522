# SPDX-License-Identifier: GPL-2.0
follow-code := decode.o prologue.o scan.o values.o

obj-y += kernel.o
obj-$(CONFIG_SYSPROF_EH_FRAME) += $(follow-code) frame.o go.o idioms.o regs.o
obj-$(CONFIG_SYSPROF_GUEST) += $(follow-code) guest.o guest_memory.o
