# SPDX-License-Identifier: GPL-2.0
# The arm64 measurements, on Debian's libraries for cross-compiling.

libs-arm64 := $(addprefix /usr/aarch64-linux-gnu/lib/,libc.so.6 libstdc++.so.6)

$(O)/signed.arm64: shapes.c
	aarch64-linux-gnu-gcc -O2 -static -mbranch-protection=pac-ret+leaf+b-key -o $@ $<

check-arm64 := $(addprefix $(O)/,arm64-tables arm64-code arm64-random go.arm64 signed.arm64)
accuracy-arm64 := $(check-arm64)

run-check-arm64:
	@status=0; $(O)/arm64-random $(O)/go.arm64 || status=1;				\
	$(O)/arm64-code /usr/aarch64-linux-gnu/lib/libresolv.so.2 || status=1;		\
	$(O)/arm64-tables $(firstword $(libs-arm64)) $(O)/signed.arm64 && exit $$status

run-accuracy-arm64:
	@status=0; echo "arm64: rules against libdw's";					\
	$(O)/arm64-tables $(libs-arm64) $(O)/signed.arm64 || status=1;			\
	echo "arm64: following the code, against the tables";				\
	$(O)/arm64-code $(libs-arm64) && exit $$status

.PHONY: run-check-arm64 run-accuracy-arm64
