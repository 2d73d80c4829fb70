# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the tests and benchmark of kmod/graph need beyond host.mk.
#
# make test-long-graph   the seeded comparisons of unit/diameter.c, on many more graphs

$(BUILD)/lib/libtesting.a: $(BUILD)/obj/kunit/oracle.o
$(BUILD)/unit/graph $(BUILD)/bench/graph: LINK += -Wl,--wrap=calloc,--wrap=free

# Without the sanitizers, which would take five times as long.
.PHONY: test-long test-long-graph
test-long: test-long-graph
test-long-graph: host-needs
	@$(MAKE) --no-print-directory ONLY=diameter unit-programs
	@CMOCKA_MESSAGE_OUTPUT=tap $(BUILD)/unit/diameter --long
