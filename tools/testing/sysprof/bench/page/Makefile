# SPDX-License-Identifier: GPL-2.0
# What a large HTML report costs to write and to draw.

bench:
	@PYTHONPATH=../../host/page /usr/bin/python3 -B bench.py $(O)

.PHONY: bench
