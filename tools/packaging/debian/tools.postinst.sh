#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
set -e

[ "$1" = configure ] || exit 0
groupadd --system --force acctopo
if [ -d /run/systemd/system ]; then
	systemctl daemon-reload
fi
if [ -e /dev/acctopo ] && [ -S /run/udev/control ]; then
	udevadm control --reload
	udevadm trigger --name-match=acctopo
fi
