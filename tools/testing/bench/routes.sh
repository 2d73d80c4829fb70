#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Our tables beside OpenSM's engines, on the same fabrics in ibsim.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=../tool/opensm.bash
. "$(dirname "$0")/../tool/opensm.bash"
opensm_need
"$(dirname "$0")/../need.sh" xz-utils

samples=${SAMPLES:-../shared/samples}/ibnetdiscover
ENGINES=(minhop updn dnup ftree nue dfsssp lash)
# These avoid deadlock with lanes, which no dump shows, so they are taken at their word.
LAYERED=' dfsssp lash '
work=$(mktemp -d)
SUBNET=$work/subnet
trap 'subnet_stop; rm -rf "$work"' EXIT
status=0

missed() {
	echo "  MISSED: $*"
	status=1
}

# audit DUMP: the most routes on a link, and then fine, loop or lost.
audit() {
	{ acctopo route audit "$work/fabric" --tables "$1" --json || [ $? = 1 ]; } | jq -er \
		'"\(.max_routes) \(if .unreachable_pairs > 0 then "lost" elif .credit_loop != [] then "loop" else "fine" end)"'
}

# discover NETFILE: start the subnet, give it LIDs, and save what ibnetdiscover sees.
discover() {
	subnet_stop
	subnet_start "$1"
	subnet_route minhop
	on_subnet ibnetdiscover >"$work/fabric"
}

# run_engine ENGINE: as audit. The trees' engines do their best when they are told the roots.
run_engine() {
	local options=()

	[[ $1 != @(updn|ftree) ]] || options=(-a "$work/roots")
	if subnet_route "$1" "${options[@]}"; then
		audit "$SUBNET/opensm-lfts.dump"
	else
		echo '- refused'
	fi
}

# compare LABEL NETFILE ROOTS: sets $ours and $best. ROOTS matches the names of the roots.
compare() {
	local engine result peak verdict

	discover "$2"
	acctopo export "$work/fabric" --to json | jq -r --arg roots "$3" \
		'.nodes[] | select(.name | test($roots)) | .hwid' >"$work/roots"
	printf '%-26s' "$1"
	best=
	for engine in "${ENGINES[@]}"; do
		result=$(run_engine "$engine")
		read -r peak verdict <<<"$result"
		[[ $verdict != loop || $LAYERED != *" $engine "* ]] || verdict=lanes
		case $verdict in
		fine | lanes) best=$((${best:-$peak} < peak ? ${best:-$peak} : peak)) ;;&
		lanes) peak+=+ ;;
		loop) peak+='!' ;;
		lost) peak=lost ;;
		esac
		printf ' %7s' "$peak"
	done

	# Ours are measured as the switches hold them, once OpenSM has loaded the export.
	acctopo route tables "$work/fabric" --to opensm -o "$work/ours"
	subnet_route file -U "$work/ours"
	on_subnet dump_fts >"$work/held"
	result=$(audit "$work/held")
	read -r ours verdict <<<"$result"
	printf ' %7s %7s\n' "$ours" \
		"$(acctopo route audit "$work/fabric" --lanes 4 --json | jq .max_routes)+"
	[ "$verdict" = fine ] || missed "our tables are not sound: $verdict"
	cmp -s <(acctopo route tables "$work/fabric" --tables "$work/held" --to opensm) "$work/ours" ||
		missed 'the switches do not hold what was exported'
}

# generated LABEL ROOTS GEN-ARGUMENT...
generated() {
	acctopo gen "${@:3}" | subnet_net >"$work/net"
	compare "$1" "$work/net" "$2"
}

at_most() {
	[ "$ours" -le "$1" ] || missed "more than $1"
}

heading() {
	printf '\n%s\n%-26s' "$1" ''
	printf ' %7s' "${ENGINES[@]}" ours lanes=4
	echo
}

bench_trees() {
	heading 'Most routes on a link (! has a credit loop, + may use lanes); the target is the least'
	generated 'fat-tree 8' ^core fat-tree 8
	at_most 124
	for seed in 1 2 3 4 5; do
		# That is 5 of the 256 links between switches.
		generated "fat-tree 8, 5 cut, seed $seed" ^core fat-tree 8 --remove 0.01953125 --seed "$seed"
		at_most "$best"
	done
	if [ -e "$samples/loginoff-2014.txt" ]; then
		compare loginoff-2014 "$samples/loginoff-2014.txt" 'ib[78]:'
		at_most "$best"
	else
		echo 'loginoff-2014 not run: set SAMPLES to the folder of samples'
	fi
}

bench_others() {
	heading 'Fabrics that are no trees, with no target'
	generated 'torus 6x6' '^sw0$' torus 6x6 --hosts 2
	generated 'dragonfly 4 2 2' '^sw0$' dragonfly 4 2 2
	generated 'slimfly 5' '^sw0$' slimfly 5 --hosts 2
}

# routing_cpu ENGINE: OpenSM's CPU seconds from the line of its log that starts the routing to
# the one that ends it, so without discovery or dumps.
routing_cpu() {
	local stat ticks=()

	# shellcheck disable=SC2016 # for the inner shell
	while read -r _; do
		read -ra stat <"/proc/$(<"$SUBNET/pid")/stat"
		ticks+=($((stat[13] + stat[14])))
	done < <(on_subnet sh -c 'echo $$ >pid && exec "$@"' - opensm -F /dev/null --once -D 0x47 -d 2 \
		-f stdout --dump_files_dir "$SUBNET" -R "$1" |
		grep --line-buffered -e "building routing with '$1'" -e " $1 tables configured")
	[ ${#ticks[@]} = 2 ]
	awk "BEGIN { print (${ticks[1]} - ${ticks[0]}) / $(getconf CLK_TCK) }"
}

bench_selene() {
	local TIMEFORMAT='%U %S' theirs mine

	if [ ! -e "$samples/selene-compute.txt.xz" ]; then
		echo 'Selene not run: set SAMPLES to the folder of samples'
		return
	fi
	xz -dc "$samples/selene-compute.txt.xz" >"$work/net"
	subnet_stop
	subnet_start "$work/net"
	theirs=$(routing_cpu minhop)
	on_subnet ibnetdiscover >"$work/fabric"
	mine=$({ time acctopo route tables "$work/fabric" --to opensm >"$work/ours"; } 2>&1 |
		awk '{ print $1 + $2 }')
	printf '\n%-52s %6s  %s\n' 'Selene; the target is less time' 'CPU s' 'most routes on a link'
	printf '%-52s %6.2f  %s\n' "OpenSM's default engine, minhop: the routing alone" "$theirs" \
		"$(audit "$SUBNET/opensm.fdbs")" \
		'ours, with reading the fabric and writing the file' "$mine" "$(audit "$work/ours")"
	awk "BEGIN { printf \"ours takes %.2f times as long\n\", $mine / $theirs; exit $mine >= $theirs }" ||
		missed 'ours is no quicker'
}

bench_trees
bench_others
bench_selene
exit $status
