# SPDX-License-Identifier: GPL-2.0
# The tool's limits on its input.

check:
	@./limits.sh

.PHONY: check
