# SPDX-License-Identifier: GPL-2.0
# Names in a capture of Sysprof's own form. tool/sysprof-cli.sh has Sysprof record one.

SYSPROF := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags --libs sysprof-capture-4))

check: $(O)/self
	@O=$(O) ./names.sh

$(O)/self: self.c
	$(CC) -O2 -Wall -Wextra -Werror -o $@ $< $(SYSPROF)

.PHONY: check
