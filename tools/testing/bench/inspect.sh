#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The time of inspect as a multiple of analyze on the same file, and its memory.
set -euo pipefail
shopt -s inherit_errexit
"$(dirname "$0")/../need.sh" jq time

MAX_RATIO=100
MAX_MIB=1024
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

# cost COMMAND FILE: CPU seconds and peak KiB. The answer is left in a file named for the command.
cost() {
	/usr/bin/time -f '%U %S %M' -o "$work/cost" acctopo "$1" "$2" --json >"$work/$1"
	awk '{ print $1 + $2, $3 }' "$work/cost"
}

# row DESIGN FORMAT: a quick answer counts only if it names the design.
row() {
	local base figures answer

	base=$(for _ in 1 2 3; do cost analyze "$work/$2"; done | sort -n | sed -n 1p)
	figures=$(cost inspect "$work/$2")
	answer=$(jq -r '.components | max_by(.size)
		| "\(.missing_links | length) \(.bisection.lower) \(.bisection.upper) \(.title)"' "$work/inspect")
	awk -v design="$1" -v format="$2" -v ratio=$MAX_RATIO -v mib=$MAX_MIB '{
		missed = $3 > ratio * $1 || $4 > mib * 1024 || $8 " " $9 != design
		printf "%-15s %-6s %7.2f %7.2f %5.1fx %5.0f %7d %6d to %d%s\n", design, format, $1, $3,
			$3 / $1, $4 / 1024, $5, $6, $7, missed ? "  MISSED" : ""
		exit missed
	}' <<<"$base $figures $answer" || status=1
}

echo "1% of the links removed and ids shuffled; the target is ${MAX_RATIO}x and $MAX_MIB MiB"
echo '                       analyze inspect  ratio   MiB   named bisection'
for design in 'torus 46x46x46' 'torus 316x316' 'fat-tree 72'; do
	# shellcheck disable=SC2086 # a family and its parameters
	acctopo gen $design --remove 0.01 --shuffle >"$work/json"
	# Bare pairs of numbers, which analyze reads fastest and which give inspect no kinds.
	awk '$1 == "{\"a\":" { print $2 + 0, $4 + 0 }' "$work/json" >"$work/edges"
	row "$design" json
	row "$design" edges
done
exit $status
