# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the tests of acctopo isolate share. Each runs in an empty folder, with probe.sh in PATH.
# shellcheck disable=SC2154 # bats sets $output and $stderr

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir tmp
	export TMPDIR=$PWD/tmp PATH=$BATS_TEST_DIRNAME/isolate:$PATH
}

# isolate STATUS OPTION...: search with probe.sh, for JSON.
isolate() {
	run "-$1" --separate-stderr acctopo isolate --json "${@:2}" -- probe.sh '{hostfile}'
}

# is FILTER JSON
is() {
	diff <(jq -c "$1" <<<"$output") - <<<"$2"
}

# refused MESSAGE ARGUMENT...: and no test has run.
refused() {
	run -2 acctopo isolate "${@:2}"
	[[ $output == *"$1"* ]] && [ ! -e log ]
}

# await COMMAND...
await() {
	local deadline=$((SECONDS + 60))

	until "$@"; do
		[ $SECONDS -lt $deadline ] || return
		sleep 0.05
	done
}

has_ended() {
	local state

	! read -r _ _ state _ 2>/dev/null <"/proc/$1/stat" || [ "$state" = Z ]
}
