# SPDX-License-Identifier: GPL-2.0 OR MIT
# Everything at once, on two CPUs.
# kernels: debug 6.12-rt
# shellcheck shell=dash disable=SC2154

test_readers_see_only_states_that_existed() {
	case $KERNEL:$LONG in
	debug:0) race 6 5 0 ;;
	debug:1) race 50 240 20000 ;;
	*:0) race 10 3 30000 ;;
	*:1) race 50 60 30000 ;;
	esac
}
