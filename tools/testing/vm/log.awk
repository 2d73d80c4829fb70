# SPDX-License-Identifier: GPL-2.0 OR MIT
# Judge a guest kernel's log: print what is wrong in it, and fail if there is any.
# A splat is wrong anywhere. Once the guest's command runs, so is any line of level
# "warning" or worse, unless a test that provokes it has announced it.

function complain(line) {
	if (complaints++ < 60)
		print line
}

{ sub(/\r$/, "") }

/guest: start$/ { started = 1; next }
/guest: exit 0$/ { succeeded = 1; next }
/guest: test / { expected = ""; next }
/guest: expect / { expected = substr($0, index($0, "guest: expect ") + 14); next }

/WARNING:|BUG:|Oops|UBSAN:|Kernel panic|kmemleak: [0-9]+ new|INFO: (task|rcu|trying)/ {
	complain($0)
	next
}

# What any out-of-tree module, and any emulated clock, brings with it.
/taints kernel|tainting kernel|hrtimer: interrupt took|sched: (RT throttling|DL replenish)/ { next }
/clocksource: Long readout|reboot: Restarting system/ { next }

started && /^<[0-4]>/ && !(expected != "" && $0 ~ expected) { complain($0) }

END {
	if (!started)
		complain("the guest did not boot")
	else if (!succeeded)
		complain("the guest's command did not succeed")
	exit complaints > 0
}
