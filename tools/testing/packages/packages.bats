#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The packages as an operator gets them: built from a clone, and installed by apt.

bats_require_minimum_version 1.5.0
load root

inside() {
	in_root "$ROOT" "$@"
}

setup_file() {
	local clone=$BATS_FILE_TMPDIR/clone

	export ROOT=$BATS_FILE_TMPDIR/root
	git clone -q "file://$(git -C "$BATS_TEST_DIRNAME" rev-parse --show-toplevel)" "$clone"
	MAKEFLAGS='' make -s -C "$clone" BUILD=build deb
	root_new "$ROOT"
	as_root cp -r "$clone"/build/deb/*.deb "$BATS_TEST_DIRNAME"/{driver,client.c} "$ROOT/srv"
	rm -rf "$clone"
	inside sh -c 'apt-get -qq install -y --no-install-recommends /srv/*.deb'
	KERNEL=$(ls "$ROOT/lib/modules")
	export KERNEL
}

teardown_file() {
	as_root rm -rf --one-file-system "$ROOT"
}

@test "DKMS has built, signed and installed the four modules" {
	inside dkms status | grep "^acctopo/.*$KERNEL.*: installed"
	inside modinfo -k "$KERNEL" -F signer acctopo | grep DKMS
	for driver in sim netdev rdma; do
		inside modprobe -S "$KERNEL" --show-depends acctopo_$driver >"$BATS_TEST_TMPDIR/steps"
		grep '/updates/.*acctopo\.ko' "$BATS_TEST_TMPDIR/steps"
		grep "/updates/.*acctopo_$driver\.ko" "$BATS_TEST_TMPDIR/steps"
	done
}

@test "the installed tool analyses a file, and finds the planner" {
	inside sh -c 'acctopo gen ring 6 >/srv/ring.json'
	run -0 inside acctopo analyze /srv/ring.json
	[[ $output = *"6 nodes, 6 links, 1 component"*ring* ]]
}

@test "an out-of-tree driver builds against the installed header and symbols" {
	inside make -s -C "/lib/modules/$KERNEL/build" M=/srv/driver modules
	[ "$(inside modinfo -F depends /srv/driver/outside.ko)" = acctopo ]
}

@test "a program builds with pkg-config and runs" {
	# shellcheck disable=SC2016 # for the shell inside
	inside sh -c 'gcc -Wall -Werror -o /srv/client /srv/client.c $(pkg-config --cflags --libs libacctopo)'
	[ "$(inside /srv/client)" = ring ]
}

@test "man finds the pages" {
	inside man acctopo | grep acctopo-check
	inside man acctopo check | grep -e --against=DESIGN
}

@test "systemd accepts the units, and the udev rule's group exists" {
	run -0 inside systemd-analyze verify acctopo.service acctopo.timer
	[ "$output" = "" ]
	inside getent group "$(sed -n 's/.*GROUP="\([^"]*\)".*/\1/p' "$ROOT"/usr/lib/udev/rules.d/*acctopo*)"
}

@test "purging leaves nothing behind" {
	inside apt-get -qq purge -y acctopo-dkms acctopo-tools
	[ "$(find "$ROOT"/{usr,etc,var/lib/dkms} -name '*acctopo*')" = "" ]
}
