#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What reading costs: each reader on a file and on one eight times as large, and then
# hostile files under a cap on memory and time. Times are CPU seconds, the best of three.
set -euo pipefail

"$(dirname "$0")/../need.sh" time
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
status=0

# Each program writes a graph of about n nodes.
declare -A programs=(
	[json]='printf "{\"num_nodes\": %d, \"edges\": [[0, 1]", n
		for (i = 0; i < 4 * n; i++) printf ",\n[%d, %d]", i / 4, (int(i / 4) + i % 4 + 1) % n
		print "]}"'
	[edges]='for (i = 0; i < 4 * n; i++) printf "n%d n%d\n", i / 4, (int(i / 4) + i % 4 + 1) % n'
	# "az" and "bY" have the same value in the usual multiply-by-33 hash.
	[edges-colliding]='for (i = 0; i < n; i++) {
			for (bit = 1; bit < 2 ^ 20; bit *= 2) printf int(i / bit) % 2 ? "az" : "bY"
			print " hub"
		}'
	[ibnetdiscover]='for (i = 0; i < n; i++)
		printf "Switch 2 \"S-%016x\" # \"s%d\" lid 1\n[1] \"S-%016x\"[2] # \"s\" lid 1 4xNDR\n",
			i + 1, i, (i + 1) % n + 1'
	[ibnetdiscover-ports]='for (i = 0; i < n; i++)
		printf "SW 1 1 0x%x 4x NDR - SW 1 2 0x%x ( \047s\047 - \047s\047 )\n", i + 1, (i + 1) % n + 1'
	[nccl-xml]='print "<system>"
		for (i = 0; i < n; i++)
			printf "<pci busid=\"%x\"><gpu><nvlink target=\"s%d\" count=\"2\"/></gpu></pci>\n", i, i / 64
		print "</system>"'
	[slurm]='for (i = 0; i < n / 32; i++) printf "SwitchName=s%d Nodes=r%dn[01-32]\n", i, i'
)

# measure STATUS prints the seconds and MiB that it takes to read the file and end so.
measure() {
	local ended

	for _ in 1 2 3; do
		ended=0
		command time -qf '%U %S %M' -o "$scratch/time" acctopo export "$scratch/file" \
			--to edges -o /dev/null 2>"$scratch/errors" || ended=$?
		[ $ended = "$1" ] || { echo "status $ended: $(cat "$scratch/errors")" >&2 && exit 1; }
		cat "$scratch/time"
	done | awk '{ print $1 + $2, int($3 / 1024) }' | sort -g | sed -n 1p
}

read_nodes() {
	awk -v n="$2" "BEGIN { ${programs[$1]} }" >"$scratch/file"
	measure 0
}

printf '%-20s %8s %8s %6s %12s\n' reader 'file MiB' seconds MiB 'time growth'
for name in $(printf '%s\n' "${!programs[@]}" | sort); do
	small=$(read_nodes "$name" 32000)
	large=$(read_nodes "$name" 256000)
	# Linear would be 8, sorting and caches add to that, and quadratic would be 64.
	echo "$name $(stat -c %s "$scratch/file") $small $large" | awk '{
		missed = $5 > 20 * $3 || $6 > 10 * $4
		printf "%-20s %8d %8.2f %6d %11.1fx%s\n", $1, $2 / 2 ^ 20, $5, $6, $5 / $3,
			missed ? "  MISSED" : ""
		exit missed
	}' || status=1
done

# hostile NAME STATUS: the file on standard input ends so within 512 MiB and 10 seconds.
hostile() {
	local cost

	cat >"$scratch/file"
	cost=$(ulimit -v $((512 * 1024)) -t 10 && measure "$2")
	if grep 'out of memory' "$scratch/errors"; then
		status=1
	fi
	printf '%-29s %8.2f %6d\n' "$1" "${cost% *}" "${cost#* }"
}

# repeat TEXT MIB
repeat() {
	yes "$1" | tr -d '\n' | head -c "$2M"
}

printf '\n%-29s %8s %6s\n' 'hostile file' seconds MiB
hostile 'n[0-99999999999]' 2 <<<'SwitchName=s Nodes=n[0-99999999999]'
hostile 'huge num_nodes' 2 <<<'{"num_nodes": 4000000000, "edges": []}'
hostile 'huge count' 2 <<<'<system><pci busid="1"><gpu><nvlink target="2" count="4000000000"/>'
hostile 'id 4,000,000,000' 0 <<<'4000000000 1'
hostile 'XML entities' 2 <<<'<!DOCTYPE s [<!ENTITY a "a"><!ENTITY b "&a;&a;">]><system>&b;</system>'
hostile 'JSON nested, 100 MiB' 2 < <(echo '{"edges":' && repeat '[' 100)
hostile 'XML nested, 100 MiB' 2 < <(echo '<system>' && repeat '<pci>' 100)
hostile 'one line of 255 MiB' 2 < <(repeat xxxxxxxxxxxxxxxx 255)
hostile 'binary, 100 MiB' 2 < <(head -c 100M /dev/zero)
exit $status
