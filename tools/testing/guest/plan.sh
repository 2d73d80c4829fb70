# SPDX-License-Identifier: GPL-2.0 OR MIT
# The planners read the live fabric, faults included, and never change it.
# kernels: 6.12
# programs: acctopo-plan
# shellcheck shell=dash disable=SC2154

test_the_planners_advise_from_the_live_fabric() {
	modprobe acctopo_sim
	sim cut 3 4
	acctopo node set gpu1 --health faulty
	generation=$(cat "$SYS/default/generation")

	same "$(nobody acctopo place --count 5 --json | jq -c '.nodes | sort')" '[0,4,5,6,7]'
	exits 1 acctopo place --count 6
	same "$(acctopo ring --nodes 4-6 --json | jq -c '.order | sort')" '[4,5,6]'
	same "$(acctopo inspect --json | jq -c '[.components[].bridges | length] | add')" 5
	exits 1 acctopo whatif --cut gpu4 gpu5
	has "$output" gpu4
	shows default generation="$generation"
}
