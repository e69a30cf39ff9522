# SPDX-License-Identifier: GPL-2.0
# The ways in which the project reaches other people's machines. "make test" has the
# quick checks, and "make delivery" those that build kernels.

export O

check:
	@./patches.sh

delivery:
	@status=0; for test in configurations.sh series.sh packages.sh; do	\
		./$$test || status=1;						\
	done; exit $$status

.PHONY: check delivery
