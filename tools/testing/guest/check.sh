# SPDX-License-Identifier: GPL-2.0 OR MIT
# acctopo check and ack, on what only a live fabric has: drivers and change records.
# kernels: 6.12
# soak: stock
# shellcheck shell=dash disable=SC2154

ring() {
	modprobe acctopo_sim shape=ring nodes=8
	exits 0 acctopo check
}

bounce() {
	sim cut "$@"
	settle
	sim restore "$@"
	settle
}

kinds() {
	acctopo check --json | jq -r '.findings | map("\(.kind) \(.nodes)") | join("; ")'
}

test_a_link_that_came_back_is_a_finding_until_acknowledged() {
	ring
	sim cut 3 4
	same "$(kinds)" 'link-down [3,4]'
	sim restore 3 4
	exits 1 acctopo check
	has "$output" '^flapping: gpu3@[0-9] - gpu4@[0-9] is up but has changed state 2 times, last [0-9]+ s ago$'
	exits 1 nobody acctopo check
	has "$(acctopo export --to prometheus)" '^acctopo_link_flapping\{fabric="default",a="3",.* 2$'

	exits 2 nobody acctopo ack
	same "$(acctopo ack)" 'acknowledged the changes of 1 link'
	exits 0 acctopo check
	bounce 3 4
	same "$(kinds)" 'flapping [3,4]'
}

test_a_flap_expires() {
	ring
	bounce 3 4
	sleep 1
	exits 1 acctopo check --expire 3600
	exits 0 acctopo check --expire 1
}

test_ack_takes_only_the_links_that_are_named() {
	ring
	bounce 0 1
	bounce 1 2
	bounce 4 5
	bounce 5 6
	acctopo ack gpu5 gpu4
	same "$(kinds)" 'flapping [0,1]; flapping [1,2]; flapping [5,6]'
	acctopo ack gpu1
	same "$(kinds)" 'flapping [5,6]'
	exits 2 acctopo ack gpu0 gpu4
	has "$output" 'no link joins gpu0 and gpu4'
}

test_a_link_that_is_down_outlasts_ack_and_its_repair_is_no_flap() {
	ring
	sim cut 3 4
	acctopo ack
	same "$(kinds)" 'link-down [3,4]'
	sim restore 3 4
	exits 0 acctopo check
}

test_the_devices_of_a_driver_that_left_are_reported() {
	modprobe acctopo_sim shape=linear nodes=2
	rmmod acctopo_sim
	same "$(kinds)" 'isolated [0]; isolated [1]; link-down [0,1]'
}

test_ports_that_were_never_cabled_are_healthy() {
	modprobe e1000
	modprobe acctopo_netdev
	exits 0 acctopo check --fabric eth
	same "$output" 'no findings in 2 nodes and 0 links'
}
