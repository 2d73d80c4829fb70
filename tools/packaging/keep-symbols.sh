#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Usage: keep-symbols.sh FOLDER
# DKMS runs this in its build folder, which it then wipes. Other drivers link against these.
exec install -D -m 644 -t "$1" Module.symvers
