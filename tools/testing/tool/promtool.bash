# SPDX-License-Identifier: GPL-2.0 OR MIT
# Debian's promtool, unpacked into the cache, since installing its package starts a server.

promtool() {
	local dir=${ACCTOPO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/acctopo}/promtool

	mkdir -p "$dir" || return
	(
		cd "$dir" && flock 9 || exit
		[ ! -x promtool ] || exit 0
		apt-get -qq -o APT::Sandbox::User="$(id -un)" download prometheus &&
			dpkg --fsys-tarfile prometheus_*.deb | tar -x ./usr/bin/promtool &&
			rm prometheus_*.deb && mv usr/bin/promtool .
	) 9>"$dir.lock" </dev/null >&2 || return
	"$dir/promtool" "$@"
}
