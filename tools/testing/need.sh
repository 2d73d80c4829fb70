#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Usage: need.sh PACKAGE...
# Install those of the Debian packages that are missing, and say so. With none, just fetch
# apt's lists.
set -euo pipefail

# Suites run side by side, and apt takes one caller at a time.
exec 9<"$0"
flock 9

missing=()
for package; do
	[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
		missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || [ $# = 0 ] || exit 0

root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" = 0 ] || root=(sudo "${root[@]}")

"${root[@]}" apt-get -qq update >&2
[ $# -gt 0 ] || exit 0

echo "Installing missing Debian packages: ${missing[*]}" >&2
"${root[@]}" apt-get -qq -o DPkg::Lock::Timeout=600 install -y \
	--no-install-recommends "${missing[@]}" >/dev/null 9<&-
