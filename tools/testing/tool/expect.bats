#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The assertions that other tests rest on can fail.

bats_require_minimum_version 1.5.0

load expect

holds_of() {
	output=$1
	holds "$2"
}

@test "holds needs a result, and all results true" {
	run -0 holds_of '[1, 2]' '.[] > 0'
	run -1 holds_of '[1, 2]' '.[] > 1'
	run -1 holds_of '[1, 2]' '.[] | select(. == 3)'
	run -1 holds_of '' true
	run -1 holds_of ' ' true
	run ! holds_of '[1,' true
}
