# SPDX-License-Identifier: GPL-2.0
# The HTML report, in real browsers.

# Debian's own Python, which has its python3-websocket.
PYTHON := /usr/bin/python3 -B

check:
	@$(PYTHON) tests.py $(O)

.PHONY: check
