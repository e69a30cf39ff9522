# SPDX-License-Identifier: GPL-2.0

ccflags-y += -include $(src)/compat.h

include $(src)/Makefile.common
obj-y += $(sysprof-common)
obj-y += core/hooks.o
obj-$(CONFIG_SYSPROF_LISTS) += $(sysprof-lists)
obj-$(CONFIG_SYSPROF_GUEST) += core/guest.o

obj-y += $(addprefix ftrace/,tracer.o instance.o controls.o buffer.o classic.o)
obj-y += $(addprefix ftrace/,print.o prefix.o readers.o)
obj-$(CONFIG_MODULES) += ftrace/modules.o
obj-$(CONFIG_FTRACE_STARTUP_TEST) += ftrace/selftest.o
