#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Usage: deb.sh VERSION OUT
# Build acctopo-tools and acctopo-dkms from what "make install" and "make install-dkms" put.
set -euo pipefail
shopt -s inherit_errexit nullglob
umask 022

version=$1
out=$(realpath -m "$2")
debian=$(dirname "$0")/debian
arch=$(dpkg --print-architecture)
libdir=/usr/lib/$(dpkg-architecture -q DEB_HOST_MULTIARCH)

# The packages that hold the libraries which these programs need.
libraries() {
	mkdir "$out/debian"
	touch "$out/debian/control"
	(cd "$out" && dpkg-shlibdeps -O "$@") | sed 's/^shlibs:Depends=//'
	rm -r "$out/debian"
}

# pack PART [LIBRARIES]: make acctopo-PART of the tree $out/PART.
pack() {
	local root=$out/$1 size file name

	install -D -m 644 LICENSE "$root/usr/share/doc/acctopo-$1/copyright"
	size=$(du -sk --apparent-size "$root" | cut -f1)
	mkdir -p "$root/DEBIAN"
	for file in "$debian/$1".*; do
		name=$(basename "${file#"$debian/$1".}" .sh)
		sed -e "s/@VERSION@/$version/g; s/@ARCH@/$arch/; s/@SIZE@/$size/; s/@LIBRARIES@/${2-}/" \
			"$file" >"$root/DEBIAN/$name"
		[[ $file != *.sh ]] || chmod 755 "$root/DEBIAN/$name"
	done
	(cd "$root" && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)
	dpkg-deb --root-owner-group --build "$root" "$out"
	rm -r "$root"
}

rm -rf "$out"
"${MAKE:-make}" -s install PREFIX=/usr LIBDIR="$libdir" DESTDIR="$out/tools"
"${MAKE:-make}" -s install-dkms DESTDIR="$out/dkms"

strip --strip-unneeded "$out"/tools/usr/bin/* "$out/tools$libdir"/libacctopo.so.*
gzip -9n "$out"/tools/usr/share/man/man1/*
depends=$(libraries "$out"/tools/usr/bin/*)
pack tools "$depends"
pack dkms
