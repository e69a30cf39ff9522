# SPDX-License-Identifier: GPL-2.0
# The ways in which the project reaches other people's machines. "make test" has the
# quick checks, and "make delivery" those that build kernels.

export O

# checkpatch is slow, and "make lint" has it read the same lines.
check:
	@./patches.sh git_am_gives_the_tree_that_the_overlay_does plain_patch_gives_it_too

delivery:
	@status=0; for test in patches.sh configurations.sh openwrt.sh series.sh kernels.sh	\
		packages.sh dkms.sh debian-13.sh; do					\
		./$$test || status=1;							\
	done; exit $$status

.PHONY: check delivery
