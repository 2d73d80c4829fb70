#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
set -e

if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
	systemctl disable --now acctopo.timer
fi
