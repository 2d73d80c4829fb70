#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Usage: host.sh BUILD PATTERN
# Run the unit programs and the tool tests whose names match, as TAP.
set -uo pipefail

build=$(realpath "$1")
here=$(dirname "$0")
status=0
ran=0

export PATH=$build/bin:$PATH
export CMOCKA_MESSAGE_OUTPUT=tap
# A sanitizer's report must not pass for one of the tool's own exit statuses.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
export G_SLICE=always-malloc

# shellcheck disable=SC2231 # the pattern is meant to expand
for file in "$here"/unit/$2.c "$here"/tool/$2.bats; do
	[ -e "$file" ] || continue
	echo "# $file, after $SECONDS s"
	ran=1
	case $file in
	*.c) "$build/unit/$(basename "$file" .c)" ;;
	*) bats --tap --print-output-on-failure "$file" ;;
	esac </dev/null || {
		echo "not ok - $file"
		status=1
	}
done
[ $ran = 1 ] || echo "no test is named $2" >&2
exit $((status || !ran))
