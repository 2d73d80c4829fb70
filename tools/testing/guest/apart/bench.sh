# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the module costs. bench/module.sh runs this.
# kernels: 6.12
# programs: acctopo-plan ip
# modules: tools/testing/guest/puppet
# memory: 2048
# shellcheck shell=dash disable=SC2154

test_a_port_state_change_beside_a_carrier_change() {
	modprobe -a veth acctopo_puppet
	/usr/bin/ip link add veth0 type veth peer name veth1
	/usr/bin/ip link set veth0 up
	cost report
}

test_batched_updates() {
	cost updates
}

test_from_an_event_to_poll() {
	cost wake
}

test_memory_and_scale() {
	cost memory
}

test_a_storm() {
	modprobe acctopo_puppet
	cost storm
}

# row NAME: sysfs comes to the diameter that the tool finds for the file "graph".
row() {
	acctopo fabric del default
	acctopo load graph
	settle
	wanted=$(acctopo analyze graph --json | jq '.components[0].diameter')
	shows default component0/diameter="$wanted"
	echo "# $1: diameter $wanted in sysfs"
}

test_the_workers_budget_is_enough_for_structured_fabrics() {
	awk 'BEGIN { for (i = 0; i < 10000; i++) print i % 2000, int(rand() * 2000) }' >graph
	row 'random, 2,000 nodes'
	awk 'BEGIN { for (a = 0; a < 100000; a++) for (b = a + 1; b % 8; b++) print a, b }' >graph
	row '12,500 cliques of 8'
	for family in 'slimfly 19' 'ring 100000'; do
		# shellcheck disable=SC2086 # words
		acctopo gen $family --shuffle >graph
		row "$family"
	done
	for family in 'torus 16x16x16' 'fat-tree 32' 'dragonfly 16 8 8' 'torus 46x46x46' \
		'torus 45x45x45' 'fat-tree 72'; do
		# shellcheck disable=SC2086 # words
		acctopo gen $family --shuffle --remove 0.01 >graph
		row "$family, damaged"
	done
}

test_a_caller_makes_an_expanders_diameter_exact() {
	acctopo gen jellyfish 100000 6 | acctopo load -
	cd "$SYS/default/component0" || exit
	low=$(cat diameter_min) high=$(cat diameter_max)
	settle
	shows default component0/diameter=unknown
	exact=$(acctopo analyze --json | jq '.components[0].diameter')
	shows default component0/diameter="$exact"
	echo "# 6-regular, 100,000 nodes: $low to $high at once, and $exact on request"
	[ "$low" -le "$exact" ] && [ "$exact" -le "$high" ]
}
