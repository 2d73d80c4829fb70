# SPDX-License-Identifier: GPL-2.0 OR MIT
subdir-ccflags-y := -I$(src)/uapi -I$(src)/kmod/include

obj-m += kmod/ kmod/drivers/
