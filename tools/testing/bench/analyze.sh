#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The whole of acctopo analyze on a large edge list, beside sort(1) of the same file.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

"$(dirname "$0")/../need.sh" jq
MAX_RATIO=5
RUNS=9
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

cpu_seconds() {
	local TIMEFORMAT='%3U %3S'

	{ time "$@" >/dev/null; } 2>&1
}

# compare FILE [OPTION]: the two take turns, and the least time of each counts.
compare() {
	local i

	for ((i = 0; i < RUNS; i++)); do
		cpu_seconds acctopo analyze "$work/$1" "${@:2}"
		cpu_seconds sort --parallel=1 "$work/$1"
	done | paste - - | awk -v label="$*" -v most=$MAX_RATIO '
		NR == 1 || $1 + $2 < ours { ours = $1 + $2 }
		NR == 1 || $3 + $4 < theirs { theirs = $3 + $4 }
		END {
			missed = ours > most * theirs
			printf "%-22s %10.0f %8.0f %6.1f %6d  %s\n", label, ours * 1000,
				theirs * 1000, ours / theirs, most, missed ? "too slow" : "ok"
			exit missed
		}' || status=1
}

acctopo gen torus 46x46x46 --remove 0.01 --shuffle >"$work/json"
acctopo export "$work/json" --to edges >"$work/names"
jq -r '.edges[] | "\(.a) \(.b)"' "$work/json" >"$work/ids"
shuf --random-source="$work/json" "$work/ids" >"$work/ids-shuffled"

printf '%-22s %10s %8s %6s %6s\n' 'edge list' 'analyze ms' 'sort ms' ratio target
for file in names ids ids-shuffled; do
	compare $file
	compare $file --json
done
exit $status
