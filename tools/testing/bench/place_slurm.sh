#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The leaves that place spans, beside Debian's slurmctld from the same free hosts.
set -uo pipefail
# shellcheck source=../tool/slurm.bash
. "$(dirname "$0")/../tool/slurm.bash"
# shellcheck source=../tool/stream.bash
. "$(dirname "$0")/../tool/stream.bash"

status=0
echo "Seed ${SEED:=1}. A job is worse off by its diameter, or at the same diameter by its leaves."
echo '                  diameter       leaves     jobs of place with'
echo 'tree      jobs  Slurm  place  Slurm  place  fewer  more  worse'
stream_compare 1 8 16 100 "$SEED" || status=1
stream_compare 4 4 8 100 "$SEED" || status=1
stream_compare 3 6 18 100 "$SEED" || status=1
exit $status
