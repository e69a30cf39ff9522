# SPDX-License-Identifier: GPL-2.0
# Tests of the project's own scripts.

guests := $(filter x86_64 mipsel mips64el,$(SYSPROF_TARGETS))

check:
	@status=0;								\
	for test in overlay.sh setup.sh tap.sh $(guests:%='vm.sh %')			\
		$(guests:%='demo.sh %'); do					\
		O=$(O) ./$$test || status=1;					\
	done;									\
	exit $$status

.PHONY: check
