# SPDX-License-Identifier: GPL-2.0 OR MIT
# A scratch Debian with DKMS and kernel headers, but none of what the tools link with.

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# in_root FOLDER COMMAND...: with its own mounts and processes, and no right to load modules.
in_root() {
	as_root env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive \
		LANG=C.UTF-8 ${http_proxy:+"http_proxy=$http_proxy"} \
		setpriv --bounding-set=-sys_module \
		unshare --mount --pid --fork --mount-proc --root="$1" "${@:2}"
}

root_fill() {
	as_root rm -rf --one-file-system "$1" &&
		as_root env PATH="$PATH:/usr/sbin" debootstrap --variant=minbase --merged-usr \
			"$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$1" &&
		in_root "$1" apt-get -qq install -y --no-install-recommends \
			dkms linux-headers-amd64 libc6-dev pkgconf man-db systemd &&
		in_root "$1" apt-get clean
}

# root_new FOLDER: a copy of the one in the cache, which is made anew with each point release.
root_new() {
	local base

	base=${ACCTOPO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/acctopo}
	base+=/root-debian-$(tr / - </etc/debian_version)
	mkdir -p "$(dirname "$base")" || return
	(
		flock 9
		[ -e "$base.done" ] || { root_fill "$base" && touch "$base.done"; }
	) 9>"$base.lock" && as_root cp -a "$base" "$1" && in_root "$1" apt-get -qq update
}
