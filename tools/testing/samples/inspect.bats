#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# acctopo inspect and whatif, on files from real machines.

bats_require_minimum_version 1.5.0
load ../tool/expect

# inspect SAMPLE: its largest component, in $output.
inspect() {
	output=$(xz -dcf "$SAMPLES/$1" | acctopo inspect - --json | jq '.components | max_by(.size)')
}

@test "the DGX-1 is a cube-mesh with a bisection of 6" {
	inspect nvidia-smi/v100-cubemesh-8gpu.txt
	holds '.family == "cube-mesh" and .missing_links == [] and .extra_links == []'
	holds '.bisection | .lower == 6 and .upper == 6'
}

@test "the H200 is complete-bipartite with a bisection of 72" {
	inspect nccl-xml/h200-nvswitch.xml
	holds '.family == "complete-bipartite" and .missing_links == [] and .extra_links == []'
	holds '.bisection | .lower == 72 and .upper == 72'
}

@test "Selene is a Clos with the tiers that its switches' names tell" {
	inspect ibnetdiscover/selene-compute.txt.xz
	holds '.family == "clos" and .distances.endpoints.diameter.upper == 8'
	holds ".parameters.tier_sizes == $(xz -dc "$SAMPLES/ibnetdiscover/selene-compute.txt.xz" |
		awk '/^Switch/ { leaf += /;M?LG/; spine += /SPINE/; core += /CORE/ }
			END { printf "[%d, %d, %d]", leaf, spine, core }')"
	holds '.bisection | .lower >= 0.95 * .upper'
}

@test "the NDR fabric is a Clos of two tiers that lacks 26 cables" {
	inspect ibnetdiscover/topograph-ndr.txt
	holds '.family == "clos" and .parameters.tier_sizes == [31, 9] and .parameters.width == 2'
	holds '(.missing_links | length) == 26 and .extra_links == []'
}

@test "loginoff lacks one cable of a bundle, and avakas none" {
	inspect ibnetdiscover/loginoff-2014.txt
	holds '.title == "clos 6 2" and .parameters.width == 4 and (.missing_links | length) == 1'
	inspect ibnetdiscover/netloc-avakas-subnet0.ports.txt
	holds '.title == "clos 16 9" and .missing_links == []'
}

@test "draining an NVSwitch of the H200 cuts off nobody, and costs its share" {
	local switch

	switch=$(acctopo export "$SAMPLES/nccl-xml/h200-nvswitch.xml" --to json |
		jq '[.edges[] | .a, .b] | group_by(.) | max_by(length)[0]')
	run -0 acctopo whatif "$SAMPLES/nccl-xml/h200-nvswitch.xml" --fail "$switch" --json
	holds '.components[0].after.bisection | .lower == 52 and .upper == 52'
}
