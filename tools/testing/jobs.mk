# SPDX-License-Identifier: GPL-2.0 OR MIT
# The seeded comparisons of place, ring and collective, on many more fabrics. SEED= picks others.

.PHONY: test-long test-long-jobs
test-long: test-long-jobs
test-long-jobs: host-needs
	@set -e; for name in paths place ring collective; do \
		$(MAKE) --no-print-directory ONLY=$$name unit-programs; \
		CMOCKA_MESSAGE_OUTPUT=tap $(BUILD)/unit/$$name --long; \
	done
