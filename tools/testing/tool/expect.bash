# SPDX-License-Identifier: GPL-2.0 OR MIT
# Assertions on a run of acctopo.
# shellcheck disable=SC2154 # bats sets $output and $stderr

# fails STATUS TEXT ARGUMENT...: no output, and a message that has TEXT.
fails() {
	run --separate-stderr "-$1" acctopo "${@:3}"
	[ "$output" = '' ]
	[[ $stderr == *"$2"* ]]
}

# holds FILTER: of the JSON in $output. jq -e alone lets empty input pass.
holds() {
	[ -n "$output" ] && jq -e "$1" <<<"$output"
}
