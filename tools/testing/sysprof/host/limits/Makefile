# SPDX-License-Identifier: GPL-2.0
# The tool's limits on its input.

SYSPROF := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags --libs sysprof-capture-4))

check: $(O)/mappings
	@O=$(O) ./limits.sh

$(O)/mappings: mappings.c
	$(CC) -O2 -Wall -Wextra -Werror -o $@ $< $(SYSPROF)

.PHONY: check
