# SPDX-License-Identifier: GPL-2.0 OR MIT
# make tools     build/bin/acctopo, build/bin/acctopo-plan and libacctopo
# make modules   the kernel modules, for KDIR (the running kernel by default)
# make demo      the modules at work in a throw-away guest; FILE= loads your file
# make shell     a shell in that guest; ACCEL=kvm makes either faster
# make test      every test; also lint, bench, soak, install and deb

VERSION := 0.1.0
BUILD ?= build

.PHONY: all clean
all: tools

include tools/build.mk
include $(wildcard tools/*/*.mk tools/testing/*/*.mk)

clean:
	rm -rf $(BUILD)
