# SPDX-License-Identifier: GPL-2.0 OR MIT
# Assertions on a run of acctopo.
# shellcheck disable=SC2154 # bats sets $output and $stderr

# fails STATUS TEXT ARGUMENT...: no output, and a message that has TEXT.
fails() {
	run --separate-stderr "-$1" acctopo "${@:3}"
	[ "$output" = '' ]
	[[ $stderr == *"$2"* ]]
}

# holds FILTER: of the JSON in $output, it gives results, and each is true.
# jq -e alone lets empty input pass, and looks only at the last result.
holds() {
	jq -es "map($1) | length > 0 and all" <<<"$output"
}
