# SPDX-License-Identifier: GPL-2.0
obj-y += decode.o kernel.o
obj-$(CONFIG_SYSPROF_EH_FRAME) += frame.o go.o idioms.o scan.o values.o
