# SPDX-License-Identifier: GPL-2.0 OR MIT
# What a driver reports, from hard interrupt context, and what it owns.
# kernels: debug stock 6.12 6.12-rt
# shellcheck shell=dash disable=SC2154

test_the_simulator_wires_each_shape() {
	for shape in ring:4 linear:7 star:2 clique:1; do
		modprobe acctopo_sim fabric="${shape%:*}" shape="${shape%:*}"
		settle "${shape%:*}"
		shows "${shape%:*}" component0/topology="${shape%:*}" component0/diameter="${shape#*:}" \
			component0/nodes=0-7 node_count=8 component_count=1
		rmmod acctopo_sim
	done
}
