# SPDX-License-Identifier: GPL-2.0
# The pprof and perf-script formats, in the programs that read them.

SPEEDSCOPE := $(O)/node_modules/speedscope/package.json

check:
	@./exports.sh

# Debian's npm takes minutes to install.
delivery: $(SPEEDSCOPE)
	@PYTHONPATH=../page /usr/bin/python3 -B speedscope.py $(dir $<)dist/release $(O)

$(SPEEDSCOPE):
	npm install --prefix $(O) --no-audit --no-fund --ignore-scripts speedscope@1.25.0

.PHONY: check delivery
