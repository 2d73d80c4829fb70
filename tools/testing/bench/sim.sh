#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the dragonfly a=4, p=h=2 carries at full load under each way of routing, over five seeds.
set -euo pipefail
"$(dirname "$0")/../need.sh" jq
status=0

# row TRAFFIC TARGET: the least and the most of each. TARGET is jq, and must hold for every seed.
row() {
	for seed in 0 1 2 3 4; do
		acctopo gen dragonfly 4 2 2 | acctopo route sim - --traffic "$1" --loads 1 --seed $seed --json
	done | jq -rs "map(.routing | map_values(.max_throughput))
		| [(map(.minimal), map(.valiant), map(.ugal) | min, max), length == 5 and all($2)] | @tsv" |
		awk -v traffic="$1" '{
			printf "%-12s %.3f-%.3f  %.3f-%.3f  %.3f-%.3f%s\n", traffic, $1, $2, $3, $4, $5, $6,
				$7 == "true" ? "" : "  MISSED"
			exit $7 != "true"
		}' || status=1
}

echo 'traffic      minimal      valiant      ugal'
row adversarial '(.minimal - 0.125 | fabs) < 0.001 and .ugal >= 2 * .minimal'
row uniform '.ugal >= 0.9 * .minimal'
exit $status
