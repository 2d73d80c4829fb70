#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
set -e

if [ "$1" != failed-upgrade ] && [ -n "$(dkms status -m acctopo -v @VERSION@)" ]; then
	dkms remove -m acctopo -v @VERSION@ --all
fi
