# SPDX-License-Identifier: GPL-2.0
# The MIPS measurements. The sizeable program is dtc, from the kernel's source.

musl := $(top)/build/mipsel/rootfs/usr
vmlinux := $(top)/build/router/obj/vmlinux
dtc := $(linux)/scripts/dtc
dtc-sources := $(addprefix $(dtc)/,dtc.c flattree.c fstree.c data.c livetree.c treesource.c \
	srcpos.c checks.c util.c) $(O)/dtc-parser.tab.c $(O)/dtc-lexer.c

# A build is called COMPILER-LEVEL.
cc-o32 := mipsel-linux-gnu-gcc
cc-dynamic := $(cc-o32)
cc-big := mips-linux-gnu-gcc
cc-n64 := mips64el-linux-gnuabi64-gcc
cc-octeon := $(cc-n64) -march=octeon+
cc-r6 := mipsisa32r6el-linux-gnu-gcc
cc-mips16e := $(cc-o32) -mips16
cc-micromips := $(cc-o32) -mmicromips
cc-nopic := $(cc-o32) -fno-pie -no-pie -mplt
cc-clang := clang --target=mipsel-linux-gnu
cc-musl := $(cc-o32) -static -no-pie -nostdlib -nostdinc \
	-isystem $(musl)/include/mipsel-linux-musl $(musl)/lib/mipsel-linux-musl/crt1.o
libs-musl := $(musl)/lib/mipsel-linux-musl/libc.a -lgcc
# QEMU 7.2 stores half of each register for SWM, which GCC has no use for without s0.
cc-muslmicro := $(cc-musl) -ffixed-16 -mmicromips
libs-muslmicro := $(libs-musl)
cc-musl16 := $(cc-musl) -mips16
libs-musl16 := $(libs-musl)

qemu-o32 := qemu-mipsel -L /usr/mipsel-linux-gnu
qemu-big := qemu-mips -L /usr/mips-linux-gnu
qemu-n64 := qemu-mips64el -L /usr/mips64el-linux-gnuabi64
qemu-r6 := qemu-mipsel -cpu mips32r6-generic -L /usr/mipsisa32r6el-linux-gnu
# QEMU's microMIPS CPUs have no FPU, which glibc cannot do without.
qemu-muslmicro := qemu-mipsel -cpu M14Kc
shapes-muslmicro := no-fpu
# QEMU's signal frames for n64 are not the kernel's; the booted tests cover those.
shapes-n64 := no-signals

compiler = $(firstword $(subst -, ,$(1)))
level = -$(lastword $(subst -, ,$(1)))
levels = $(foreach level,O0 O2 Os,$(addsuffix -$(level),$(1)))
build = $(cc-$(call compiler,$*)) $(call level,$*) -fasynchronous-unwind-tables -w -o $@ $^ \
	$(libs-$(call compiler,$*))

$(O)/dtc-parser.tab.c: $(dtc)/dtc-parser.y
	bison -d -o $@ $<
$(O)/dtc-lexer.c: $(dtc)/dtc-lexer.l $(O)/dtc-parser.tab.c
	flex -o $@ $<
$(O)/dtc.%: $(dtc-sources) | $(musl)
	$(build) -DNO_YAML -I$(dtc) -I$(dtc)/libfdt -I$(O)
# Debian's musl is unpacked with the guest's programs.
$(musl):
	$(top)/scripts/rootfs mipsel >&2
# The dynamic linker takes most of a short program's steps, so only some builds have it.
$(O)/shapes.%: shapes.c | $(musl)
	$(build) $(if $(filter dynamic nopic n64,$(call compiler,$*)),,-static)

library = '$(1) glibc=/usr/$(2)/lib/libc.so.6' '$(1) libstdc++=/usr/$(2)/lib/libstdc++.so.6'
programs = $(foreach build,$(1),'dtc $(build)=$(O)/dtc.$(build)')
steps = $(O)/mips-steps '$(1) $(2)' $(or $(qemu-$(call compiler,$(2))),$(qemu-o32)) $(O)/$(1).$(2)
step-shapes = $(foreach build,$(1),$(call steps,shapes,$(build)) \
	$(shapes-$(call compiler,$(build))) || status=1;)
step-dtc = $(foreach build,$(1),$(call steps,dtc,$(build)) -q -O dtb \
	$(linux)/arch/mips/boot/dts/ralink/mt7620a_eval.dts || status=1;)

quick-tables := octeon-O2 octeon-Os mips16e-Os micromips-Os
quick-shapes := o32-O2 musl16-Os muslmicro-O2
check-mips := $(addprefix $(O)/,mips-rules mips-steps mips-random go.mipsle \
	$(quick-tables:%=dtc.%) $(quick-shapes:%=shapes.%))

run-check-mips:
	@status=0; $(O)/mips-random $(O)/go.mipsle || status=1;				\
	$(call step-shapes,$(quick-shapes))						\
	./mips-tables.py --tap $(O)/mips-rules 'o32 glibc=/usr/mipsel-linux-gnu/lib/libc.so.6' \
		$(call programs,$(quick-tables)) && exit $$status

all-tables := $(call levels,o32 clang mips16e micromips octeon)
all-shapes := $(call levels,o32 clang mips16e muslmicro musl) \
	dynamic-O2 big-O2 n64-O2 r6-O2 nopic-O2 musl16-Os
stepped-dtc := o32-O2 mips16e-Os musl-O2
accuracy-mips := $(addprefix $(O)/,mips-rules mips-steps $(all-shapes:%=shapes.%) \
	$(addprefix dtc.,$(all-tables) $(stepped-dtc)))

run-accuracy-mips:
	@status=0; echo 'MIPS: rules against the tables';				\
	./mips-tables.py --show 2 $(O)/mips-rules $(call library,o32,mipsel-linux-gnu)	\
		$(call library,big-endian,mips-linux-gnu)				\
		$(call library,n64,mips64el-linux-gnuabi64)				\
		$(call library,R6 o32,mipsisa32r6el-linux-gnu)				\
		$(call library,R6 n64,mipsisa64r6el-linux-gnuabi64)			\
		$(call programs,$(sort $(all-tables)))					\
		$(if $(filter router,$(SYSPROF_TARGETS)),'router kernel=$(vmlinux)')	\
		|| status=1;								\
	echo 'MIPS: whole stacks against execution';					\
	$(call step-shapes,$(sort $(all-shapes))) $(call step-dtc,$(stepped-dtc)) exit $$status

.PHONY: run-check-mips run-accuracy-mips
