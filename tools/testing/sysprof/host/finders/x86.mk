# SPDX-License-Identifier: GPL-2.0
# The x86 measurements, on this machine's own programs.

libs := /usr/lib/x86_64-linux-gnu
work := $(top)/tools/testing/selftests/sysprof/programs

# The kernel's own instruction decoder.
decoder := $(linux)/tools/arch/x86
$(O)/inat-tables.c: $(decoder)/lib/x86-opcode-map.txt
	awk -f $(decoder)/tools/gen-insn-attr-x86.awk $< >$@
$(decoder-x86): $(O)/%.o: $(decoder)/lib/%.c $(O)/inat-tables.c
	$(CC) -O2 -w -I$(O) -I$(linux)/tools/include -c -o $@ $<

# With no .eh_frame_hdr, and with frames that realign the stack.
$(O)/shapes.static: shapes.c
	$(CC) -O2 -static -mstackrealign -mincoming-stack-boundary=3 -o $@ $<

$(O)/forwarder.so: x86-forwarder.S
	$(CC) -shared -nostdlib -o $@ $<

$(O)/x86-stacks $(O)/x86-sample: x86-process.c

# These libraries choose their code by the CPU, and QEMU has less than a real one.
native-rows := openssl libjpeg-turbo musl boost-fiber

check-x86 := $(addprefix $(O)/,x86-tables x86-code x86-stacks x86-random shapes.static \
	forwarder.so go.amd64)
accuracy-x86 := $(check-x86) $(O)/x86-sample

run-check-x86:
	@status=0; $(O)/x86-random $(O)/go.amd64 || status=1;				\
	$(O)/x86-code /bin/gzip $(libs)/libc.so.6 $(O)/forwarder.so || status=1;	\
	$(O)/x86-tables $(libs)/libc.so.6 $(O)/shapes.static || status=1;		\
	$(O)/x86-stacks 300 lua5.4 $(work)/work.lua 1000 && exit $$status

run-accuracy-x86:
	@status=0; echo "x86: rules against libdw's";					\
	$(O)/x86-tables $(libs)/libc.so.6 $(libs)/libstdc++.so.6 /usr/bin/python3	\
		/usr/lib32/libc.so.6 $(O)/shapes.static || status=1;			\
	echo "x86: following the code, against the tables";				\
	$(O)/x86-code /usr/bin/lua5.4 $(libs)/libsqlite3.so.0 $(libs)/libc.so.6		\
		|| status=1;								\
	echo "x86: whole stacks on this CPU, against their construction";		\
	./x86-runtimes.py $(O)/x86-sample $(top)/build/runtimes/x86 $(native-rows)	\
		|| status=1;								\
	echo "x86: whole stacks against libdw's";					\
	$(O)/x86-stacks 1500 lua5.4 $(work)/work.lua 1000 || status=1;			\
	$(O)/x86-stacks 1500 /usr/bin/python3 $(work)/work.py 1000 || status=1;	\
	$(O)/x86-stacks 1500 sqlite3 :memory: '.parameter set @rounds 1000'		\
		'.read $(work)/work.sql' && exit $$status

.PHONY: run-check-x86 run-accuracy-x86
