# SPDX-License-Identifier: GPL-2.0
obj-y += cursor.o elf.o go.o go_step.o pclntab.o tables.o trail.o window.o
obj-$(CONFIG_SYSPROF_EH_FRAME) += cfi.o eh_frame.o scalable.o
