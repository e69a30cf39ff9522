# SPDX-License-Identifier: GPL-2.0
# Saved traces, as terminals, shells, compressors and bad disks hand them on.

check:
	@status=0; for test in ./text.sh ./damage.sh ./symbols.sh; do $$test || status=1; done; \
		exit $$status

.PHONY: check
