#!/bin/busybox sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The guest's first process: run /etc/command on the first serial line, and end the guest.
# shellcheck shell=dash

/bin/busybox --install -s /bin
export PATH=/usr/bin:/bin HOME=/tmp
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t debugfs debugfs /sys/kernel/debug
mount -t tracefs tracefs /sys/kernel/tracing
ln -s /proc/self/fd /dev/fd
chmod 1777 /tmp
hostname guest
echo /bin/modprobe >/proc/sys/kernel/modprobe
cd /tmp || exit

echo "guest: start" >/dev/kmsg
setsid sh -c 'exec sh /etc/command <>/dev/ttyS0 >&0 2>&0'
echo "guest: exit $?" >/dev/kmsg
# Closing the line waits for its output.
: >/dev/ttyS0
reboot -f
