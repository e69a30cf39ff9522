# SPDX-License-Identifier: GPL-2.0
# Whole, cut and wrong stacks in each runtime. For one row: ./table.py -t TARGET ROW

targets := $(filter x86_64 stock mipsel mips64el,$(SYSPROF_TARGETS))
each_target = status=0; for target in $(targets); do \
	./table.py -t $$target $(1) || status=1; done; exit $$status

accuracy:
	@$(call each_target,--perf)

.PHONY: accuracy
