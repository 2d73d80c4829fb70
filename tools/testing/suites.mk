# SPDX-License-Identifier: GPL-2.0 OR MIT
# The targets that gather the others. Every test reports as TAP.

JOBS := -j$(shell nproc)
AGAIN := $(MAKE) --no-print-directory

.PHONY: test test-programs lint soak
test-programs: host-needs
	@$(AGAIN) -s $(JOBS) guest-programs

# The host's tests run beside the guests, and each side's report stays in one piece.
test: test-programs
	@$(AGAIN) -k -j2 -Otarget test-kernels test-userspace

.PHONY: test-kernels test-userspace
test-kernels:
	@MAKEFLAGS= $(AGAIN) BUILD=$(BUILD) test-guest && $(VM)/coverage.sh

test-userspace:
	@MAKEFLAGS= $(AGAIN) BUILD=$(BUILD) -k test-host test-fuzz

lint:
	@tools/testing/lint.sh
	@$(VM)/typecheck.sh
	@$(AGAIN) -s $(JOBS) BUILD=$(BUILD)/strict VARIANT_FLAGS=-Werror tools

soak: test-programs
	@LONG=1 SEED=$${SEED:-$$(date +%j)} VM_TIMEOUT=$${VM_TIMEOUT:-14400} $(AGAIN) test-guest
