#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Usage: probe.sh HOSTFILE
# A group test for made-up faults. It adds each group that it finishes to ./log, and goes by
# these files of names, where they exist:
#
#   bad      a group with one of them fails
#   behind   so does a group with one of them and with another node
#   hang     a group with one of them never ends, and writes its child's pid to ./hung
#   absent   a group with one of them exits with 99

holds() {
	[ -e "$2" ] && grep -qxF ${3:+"$3"} -f "$2" "$1"
}

if holds "$1" hang; then
	sleep 600 &
	echo $! >>hung
	wait
fi
! holds "$1" absent || exit 99
paste -sd ' ' "$1" >>log
! holds "$1" bad && ! { holds "$1" behind && holds "$1" behind -v; }
