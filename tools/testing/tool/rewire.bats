#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# rewire as a user meets it, with good input and bad.
# shellcheck disable=SC2154 # bats sets $stderr

bats_require_minimum_version 1.5.0

load expect

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	printf '%s\n' ,a,b,c,d a,0,1,0,1 b,1,0,1,0 c,0,1,0,1 d,1,0,1,0 >ring.csv
}

@test "a ring of demand gets a ring of circuits, with the gain over the mesh" {
	run -0 acctopo rewire --demand ring.csv --ports 12 --json
	holds '.circuits == [[0, 1, 6], [0, 3, 6], [1, 2, 6], [2, 3, 6]]'
	holds '.throughput == 6 and .port_bound == 6 and .mesh_throughput == 4'
	holds '[.steps[].remove[][2]] | add == 8'
	holds 'has("break_even_s") | not'
	run -0 acctopo rewire --demand ring.csv --ports 12 --switching-time 10
	[[ $output == *'1.50 times what the uniform mesh does'* ]]
	[[ $output == *'The change pays for a job that would take more than '* ]]
}

@test "limits and long times are written without an exponent" {
	fails 2 'from 0.000000001 to 1000000, not' rewire --demand ring.csv --ports 12 --switching-time 0
	run -0 acctopo rewire --demand ring.csv --ports 12 --switching-time 100000
	[[ $output == *'more than 150000 s '* ]]
}

@test "the present wiring goes by names and counts only working links" {
	jq -n '{nodes: [{id: 7, name: "d"}, {id: 3, name: "c"}, {id: 5, name: "b"}, {id: 9, name: "a"}],
		edges: [[9, 5], [5, 3], [3, 7], [7, 9]]}' >now.json
	run -0 acctopo rewire now.json --demand ring.csv --ports 2 --json
	holds '.steps == [] and .throughput == 1'
	jq '.edges[3] = {a: 7, b: 9, state: "down"}' now.json >cut.json
	run -0 acctopo rewire cut.json --demand ring.csv --ports 2 --json
	holds '.present_throughput == 0 and (.steps | map([.remove, .add])) == [[[], [[9, 7, 1]]]]'
}

@test "a demand that one transit cannot serve is a finding" {
	jq -nr 'range(6) | [range(6) | 1] | @csv' >all.csv
	run -1 --separate-stderr acctopo rewire --demand all.csv --ports 2 --json
	holds '.throughput == 0'
	[[ $stderr == *'at most one transit'* ]]
}

@test "bad input is named" {
	fails 2 'give --demand' rewire --ports 4
	fails 2 "standard input:2: column 1: '-3' is negative" rewire --demand - --ports 4 <<<$'0,1\n-3,0'
	fails 2 'give --ports 2 or more' rewire --demand ring.csv --ports 1
	fails 2 'a has 3 circuits now' rewire - --demand ring.csv --ports 2 <<<$'a b\na c\na d'
	jq -nr 'range(33) | [range(33)] | @csv' >wide.csv
	fails 2 'limit of 32' rewire --demand wide.csv --ports 64
}

@test "a name cannot steer the terminal" {
	printf '0,1\n1,0\n' >pair.csv
	run -0 acctopo rewire - --demand pair.csv --ports 2 \
		<<<'{"nodes": [{"id": 0, "name": "a\u001b[2J"}, {"id": 1, "name": "b"}], "edges": []}'
	[[ $output == *'add'*'[2J'* && $output != *$'\e'* ]]
}
