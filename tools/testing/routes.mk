# SPDX-License-Identifier: GPL-2.0 OR MIT
# The walk of every table, on many more damaged fabrics.

.PHONY: test-long test-long-routes
test-long: test-long-routes
test-long-routes: host-needs
	@$(MAKE) --no-print-directory ONLY=route unit-programs
	@CMOCKA_MESSAGE_OUTPUT=tap $(BUILD)/unit/route --long
