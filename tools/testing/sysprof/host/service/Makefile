# SPDX-License-Identifier: GPL-2.0
# The systemd unit, as installed and with the manual's additions.

check:
	@./service.sh

.PHONY: check
