# SPDX-License-Identifier: GPL-2.0
# Names in programs and in generated code, for traces that are made up.

check:
	@PYTHONPATH=../reports PYTHONDONTWRITEBYTECODE=1 ./tests.py

.PHONY: check
