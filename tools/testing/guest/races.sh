# SPDX-License-Identifier: GPL-2.0 OR MIT
# Everything at once, on two CPUs.
# kernels: debug 6.12-rt
# shellcheck shell=dash disable=SC2154

test_readers_see_only_states_that_existed() {
	if [ "$KERNEL" = debug ]; then
		race $((LONG ? 300 : 50)) $((LONG ? 600 : 5))
	else
		race $((LONG ? 100 : 5)) $((LONG ? 60 : 3))
	fi
}
