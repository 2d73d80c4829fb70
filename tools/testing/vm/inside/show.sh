#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Usage: show.sh demo|shell
# The guest's part of "make demo" and "make shell".
set -e

# Status 1 is a finding, which is what the demo is about.
run() {
	echo "\$ $1"
	eval "$1" || [ $? = 1 ]
}

look() {
	while [ "$(cat pending)" = 1 ]; do
		sleep 0.1
	done
	run 'grep . generation *_count links_down'
	run 'grep . */topology */diameter */nodes | sort | cut -c -72 | head -n 12'
	run 'acctopo analyze'
	run 'acctopo check'
}

cut_cable() {
	printf '\n== Cut the cable between gpu%s and gpu%s; the driver reports it from an interrupt\n' "$@"
	run "echo cut $* >/sys/kernel/debug/acctopo_sim/control"
	look
}

if [ -e /tmp/input ]; then
	printf '\n== Load the module, and your file\n'
	run 'modprobe acctopo'
	run 'acctopo load /tmp/input'
else
	printf '\n== Load the module, and a ring of eight simulated accelerators\n'
	run 'modprobe acctopo_sim shape=ring nodes=8'
fi
run 'cd /sys/class/acctopo/default'

if [ "$1" = shell ]; then
	echo "Try 'acctopo analyze' or 'acctopo --help'. 'exit' ends the guest."
	sh -i || true
	exit
fi
stty -onlcr
look
if [ ! -e /tmp/input ]; then
	cut_cable 3 4
	cut_cable 0 7
fi
