#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
set -e

if [ "$1" = configure ]; then
	/usr/lib/dkms/common.postinst acctopo @VERSION@ /usr/share/acctopo '' "${2-}"
fi
