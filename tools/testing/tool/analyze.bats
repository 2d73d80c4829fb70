#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What analyze shows while it measures a diameter.
# shellcheck disable=SC2154 # bats sets $stderr

bats_require_minimum_version 1.5.0

# Progress starts once a program has run for a second, so the input comes late: the wait counts
# from when analyze opens it.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	acctopo gen jellyfish 4000 6 >graph.json
	mkfifo late
	{
		sleep 1.1
		cat graph.json
	} >late 3>&- &
}

@test "progress shows on a terminal, and is wiped before the answer" {
	run -0 script -qec 'acctopo analyze late' /dev/null
	[[ $output == *'measuring the diameter: '[0-9]*$'%\r\e[K4000 nodes, 12000 links'* ]]
}

@test "progress stays out of a log" {
	run --separate-stderr -0 acctopo analyze late
	[[ $output == '4000 nodes, 12000 links'* ]]
	[ "$stderr" = '' ]
}
