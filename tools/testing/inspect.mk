# SPDX-License-Identifier: GPL-2.0 OR MIT
# The seeded trials of inspect: 100 for each kind of damage, and large fabrics too.

.PHONY: test-long test-long-inspect
test-long: test-long-inspect
test-long-inspect: host-needs
	@set -e; for name in measure repair; do \
		$(MAKE) --no-print-directory ONLY=$$name unit-programs; \
		CMOCKA_MESSAGE_OUTPUT=tap $(BUILD)/unit/$$name --long; \
	done
