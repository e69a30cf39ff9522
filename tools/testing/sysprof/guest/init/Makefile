# SPDX-License-Identifier: GPL-2.0
# The guests' first process, which scripts/vm builds for each target.

$(O)/init: init.c board.c root.c init.h
	$(CROSS_COMPILE)gcc -O2 -Wall -Wextra -Werror -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -static -s \
		-o $@.new $(filter %.c,$^)
	mv $@.new $@
