#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the module costs, measured in a guest. The clock there is the host's, so keep it idle.
set -euo pipefail

exec make -s -C "$(dirname "$0")/../../.." test-guest KERNELS=6.12 ONLY=apart/bench
