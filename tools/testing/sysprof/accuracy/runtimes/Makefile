# SPDX-License-Identifier: GPL-2.0
# Whole, cut and wrong stacks in each runtime. For one row: ./table.py -t TARGET ROW

each_target = status=0; for target in $(filter $(1),$(SYSPROF_TARGETS)); do \
	./table.py -t $$target $(2) || status=1; done; exit $$status

check:
	@$(call each_target,stock arm64 mipsel,--quick --ms 700)

accuracy:
	@$(call each_target,x86_64 stock arm64 mipsel,--perf)

.PHONY: check accuracy
