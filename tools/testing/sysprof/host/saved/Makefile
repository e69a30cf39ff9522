# SPDX-License-Identifier: GPL-2.0
# Traces and captures of each release, which every later one must open.

check:
	@./open.sh

.PHONY: check
