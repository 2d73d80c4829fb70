# SPDX-License-Identifier: GPL-2.0 OR MIT
# A throw-away QEMU guest with no disk and no network: vm_new, then vm_add_*, then vm_boot.
# shellcheck shell=bash

export PATH=$PATH:/usr/sbin:/sbin
vm_folder=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
top=$(realpath "$vm_folder/../../..")
BUILD=$(realpath -m "${BUILD:-$top/build}")
export BUILD

# vm_new KERNEL: a root folder with busybox, the modules and the tool.
vm_new() {
	"$top/tools/testing/need.sh" qemu-system-x86 busybox-static cpio kmod binutils xz-utils
	vm_name=$1
	vm_kernel=$("$vm_folder/kernel.sh" "$vm_name")
	vm_work=$(mktemp -d)
	trap 'rm -rf "$vm_work"' EXIT
	vm_root=$vm_work/root
	vm_options=(-m 1024)
	mkdir -p "$vm_root"/{bin,dev,etc,proc,sys,tmp,usr/bin}
	cp /bin/busybox "$vm_root/bin"
	cp "$vm_folder"/inside/* "$vm_root/bin"
	mv "$vm_root/bin/init.sh" "$vm_root/init"
	vm_add_programs "$BUILD/bin/acctopo"
	vm_add_modules .
}

# vm_add_programs PROGRAM...: into /usr/bin, with the libraries that they load.
vm_add_programs() {
	local program

	for program; do
		program=$(PATH=$BUILD/bin:$PATH command -v "$program")
		install -s "$program" "$vm_root/usr/bin"
		{ ldd "$program" 2>/dev/null || true; } | sed -n 's|^[^/]*\(/[^ ]*\) .*|\1|p' |
			xargs -r cp -L --parents -t "$vm_root"
	done
}

# vm_add_modules FOLDER: build that folder of the checkout, and add its modules.
vm_add_modules() {
	local built module

	built=$("$vm_folder/modules.sh" "$vm_name" "$1")
	vm_release=$(modinfo -F vermagic "$(find "$built" -name '*.ko' -print -quit)" | cut -d' ' -f1)
	vm_modules=$vm_root/lib/modules/$vm_release
	mkdir -p "$vm_modules"
	while read -r module; do
		strip -g -o "$vm_modules/${module##*/}" "$module"
	done < <(find "$built" -name '*.ko')
}

# vm_add_drivers MODULE...: of a stock kernel's own. The debug kernel has them built in.
vm_add_drivers() {
	local module name

	[ -d "$vm_kernel/root" ] || return 0
	modprobe -d "$vm_kernel/root" -S "$vm_release" --show-depends -a "$@" >"$vm_work/depends"
	while read -r module; do
		name=${module##*/}
		xz -dcf "$module" >"$vm_modules/${name%.xz}"
	done < <(awk '$1 == "insmod" { print $2 }' "$vm_work/depends")
}

# The kernel's log must show that the guest's command succeeded, and hold no warning.
vm_check_log() {
	awk -f "$vm_folder/log.awk" "$1" >&2 && return
	echo "The $vm_name guest failed; its kernel's log is $1" >&2
	return 1
}

# vm_boot COMMAND: run it in the guest, on this terminal. ACCEL=kvm is faster.
vm_boot() {
	local log=$BUILD/logs/$vm_name.log
	# A plain CPU, since vector and byte-string instructions are slow to emulate.
	local machine=(-accel "tcg,thread=multi" -cpu "qemu64,+smap,+smep")
	# A busy host must not look like a broken clock or a stalled CPU.
	local arguments="console=ttyS1 console_msg_format=syslog ignore_loglevel printk.devkmsg=on"
	arguments+=" panic=-1 no_timer_check tsc=reliable rcupdate.rcu_cpu_stall_timeout=300"
	arguments+=" mitigations=off"

	[ -z "${ACCEL-}" ] || machine=(-accel "$ACCEL" -cpu max)
	mkdir -p "${log%/*}"
	: >"$log"
	echo "$1" >"$vm_root/etc/command"
	touch "$vm_modules"/modules.{order,builtin,builtin.modinfo}
	depmod -b "$vm_root" "$vm_release"
	(cd "$vm_root" && find . | cpio --quiet -o -H newc -R 0:0) >"$vm_work/initramfs"

	# The older machine computes its interrupt routes in ACPI code, for a minute under KASAN.
	timeout --foreground "${VM_TIMEOUT:-0}" qemu-system-x86_64 "${machine[@]}" -smp 2 \
		-machine q35 -nodefaults -display none -no-reboot -nic none -kernel "$vm_kernel/vmlinuz" \
		-initrd "$vm_work/initramfs" -append "$arguments" \
		-chardev "stdio,id=terminal,signal=${VM_SIGNAL:-on}" -serial chardev:terminal \
		-serial "file:$log" "${vm_options[@]}" || echo "QEMU ended with status $?" >&2
	vm_check_log "$log"
}
