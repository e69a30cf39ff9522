# SPDX-License-Identifier: GPL-2.0
obj-y += cfi.o cursor.o eh_frame.o elf.o
