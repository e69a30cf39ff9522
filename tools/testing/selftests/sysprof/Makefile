# SPDX-License-Identifier: GPL-2.0
# Each folder is a collection of its own; see README.rst.
ARCH ?= $(shell uname -m)
OUTPUT ?= $(CURDIR)
family := $(if $(filter mips%,$(ARCH)),mips,$(if $(filter arm64 aarch64,$(ARCH)),arm64,x86_64))
folders := $(patsubst %/test.list,%,$(shell grep -l '^[^\# ]*$(family)' */test.list))

all run_tests clean install:
	@set -e; for dir in $(folders); do						\
		mkdir -p $(OUTPUT)/$$dir;						\
		$(MAKE) -C $$dir OUTPUT=$(OUTPUT)/$$dir INSTALL_PATH=$(INSTALL_PATH)/$$dir $@; \
	done
	$(if $(filter install,$@),install -m 644 lib.sh tool.sh config $(INSTALL_PATH))

emit_tests:
	@for dir in $(folders); do $(MAKE) -s -C $$dir COLLECTION=$(COLLECTION)/$$dir $@; done

.PHONY: all run_tests clean install emit_tests
