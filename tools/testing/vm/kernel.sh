#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Usage: kernel.sh NAME
# Put a guest kernel in the cache, unless it is there, and print its directory:
#
#   vmlinuz   the image
#   build/    what "make -C" builds modules against
#   root/     a stock kernel's own modules, under lib/modules
#
# NAME is "stock" (the release's default, 6.1 on Debian 12), "6.12", "6.12-rt",
# "debug", "arm64" (build/ only) or "source" (the plain source tree).
# Packages are unpacked, never installed, so /boot stays as it is.
set -euo pipefail
shopt -s inherit_errexit

top=$(realpath "$(dirname "$0")/../../..")
need=$top/tools/testing/need.sh
cache=${ACCTOPO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/acctopo}
source_package=linux-source-6.12

die() {
	echo "kernel.sh: $*" >&2
	exit 1
}

# depends PACKAGE PATTERN: those of its dependencies that match.
depends() {
	apt-cache depends "$1" | awk -v p="$2" '/Depends:/ && $2 ~ p { print $2 }'
}

known_version() {
	apt-cache show --no-all-versions "$1" 2>/dev/null | sed -n 's/^Version: //p' | grep .
}

version() {
	known_version "$1" || { "$need" && known_version "$1"; } ||
		die "apt does not know $1; the guests need Debian 12's kernels"
}

# unpack DIRECTORY PACKAGE...
unpack() {
	local into=$1 deb
	shift
	mkdir -p "$into/debs"
	(cd "$into/debs" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$@")
	for deb in "$into"/debs/*.deb; do
		dpkg -x "$deb" "$into"
	done
	rm -r "$into/debs"
}

# cached KEY COMMAND...: have COMMAND fill $dir once, whoever else asks meanwhile.
cached() {
	dir=$cache/$1
	shift
	mkdir -p "$cache"
	(
		flock 9
		[ ! -e "$dir/.done" ] || exit 0
		echo "Preparing $dir" >&2
		rm -rf "$dir"
		mkdir "$dir"
		"$@" >&2
		touch "$dir/.done"
	) 9>"$dir.lock"
	echo "$dir"
}

fill_stock() {
	local headers release common parts

	headers=$(depends "linux-headers-$1" '^linux-headers-')
	release=${headers#linux-headers-}
	common=$(depends "$headers" '-common')
	mapfile -t parts < <(depends "$headers" '^linux-kbuild-')
	unpack "$dir/root" "$headers" "$common" "${parts[@]}" "linux-image-$release"

	# The headers refer to each other by the paths that they would be installed at.
	sed -i "s|/usr/src/|$dir/root/usr/src/|" "$dir/root/usr/src/$headers/Makefile"
	[ -d "$dir/root/lib" ] || ln -s usr/lib "$dir/root/lib"
	depmod -b "$dir/root" "$release"
	ln -s "root/usr/src/$headers" "$dir/build"
	ln -s "root/boot/vmlinuz-$release" "$dir/vmlinuz"
}

fill_source() {
	unpack "$dir/package" "$source_package"
	tar -xf "$dir/package/usr/src/$source_package.tar.xz" -C "$dir" --strip-components=1
	rm -r "$dir/package"
}

fill_debug() {
	local kmake=(make -s -C "$source" O="$dir/build") lost

	echo "Building the debug kernel, once: about 20 CPU-minutes"
	"${kmake[@]}" tinyconfig >/dev/null
	"$source/scripts/kconfig/merge_config.sh" -m -O "$dir/build" \
		"$dir/build/.config" "$config" >/dev/null
	"${kmake[@]}" olddefconfig
	lost=$(grep ^CONFIG_ "$config" | grep -vxFf "$dir/build/.config") &&
		die "the debug kernel would lack: $lost"
	"${kmake[@]}" -j"$(nproc)" KCFLAGS=-Wno-frame-larger-than bzImage modules
	ln -s build/arch/x86/boot/bzImage "$dir/vmlinuz"
}

fill_arm64() {
	make -s -C "$source" O="$dir/build" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- \
		-j"$(nproc)" defconfig modules_prepare
}

stock() {
	local key

	"$need" gcc make kmod libelf1
	key=$1-$(version "linux-headers-$1")
	cached "$key" fill_stock "$1"
}

need_source() {
	"$need" gcc make libc6-dev bc bison flex libelf-dev libssl-dev xz-utils
	source_version=$(version $source_package)
	source=$(cached "source-$source_version" fill_source)
}

export PATH=$PATH:/usr/sbin:/sbin
case ${1-} in
stock)
	stock amd64
	;;
6.12 | 6.12-rt)
	stock "$1-amd64"
	;;
source)
	need_source
	echo "$source"
	;;
debug)
	need_source
	config=$top/kunit/debug.config
	hash=$(grep CONFIG_ "$config" | sha256sum | cut -c1-12)
	cached "debug-$source_version-$hash" fill_debug
	;;
arm64)
	need_source
	"$need" gcc-aarch64-linux-gnu
	cached "arm64-$source_version" fill_arm64
	;;
*)
	die "usage: kernel.sh stock|6.12|6.12-rt|debug|arm64|source"
	;;
esac
