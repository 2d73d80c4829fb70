# SPDX-License-Identifier: GPL-2.0 OR MIT
# acctopo isolate --journal.
# shellcheck disable=SC2016,SC2154 # scripts for sh -c; bats sets $stderr

load isolate/helpers

v1=$BATS_TEST_DIRNAME/isolate/journal-v1.jsonl

# interrupt SIGNAL OPTION...: stop a search in its sixth test, resume it, and compare it with
# one that ran through.
interrupt() {
	local search=(acctopo isolate --nodes 'n[1-24]' --json "${@:2}" --journal journal -- sh -c
		'if [ -e stall ] && [ $(wc -l <log) = 5 ]; then echo $$ >hung; exec sleep 600; fi
		probe.sh "$0"' '{hostfile}') pid status=0

	printf '%s\n' n7 n20 >bad
	run -1 --separate-stderr "${search[@]}"
	echo "$output" >whole.json
	mv log whole.log
	rm journal

	touch stall log
	"${search[@]}" 2>messages 3>&- &
	pid=$!
	await test -s hung
	kill "-$1" $pid
	wait $pid || status=$?
	[ $status = $((128 + $(kill -l "$1"))) ]
	await has_ended "$(cat hung)"

	rm stall
	run -1 --separate-stderr "${search[@]}"
	[[ $stderr == *'resuming from the 5 results'* ]]
	diff whole.json - <<<"$output"
	diff whole.log log
}

# rejected MESSAGE [NODES]: the search does not start, and the journal is as it was.
rejected() {
	cp journal before
	refused "$1" --nodes "${2:-n[1-3]}" --journal journal -- probe.sh '{hostfile}'
	cmp before journal
}

@test "after Ctrl-C the search resumes and repeats no test" {
	interrupt INT
	grep -q 'interrupted after 5 tests' messages
	[ -z "$(ls tmp)" ]
}

@test "after a kill, so does a search with a flaky test" {
	interrupt KILL --min-group 2 --error-rate 0.05
}

@test "a result is kept as it comes, not at the end of its round" {
	echo n1 >hang
	acctopo isolate --nodes 'n[1-3]' --jobs 3 --journal journal -- probe.sh '{hostfile}' 3>&- &
	await grep -qs '"group": "1"' journal
	await grep -q '"group": "2"' journal
	run -2 acctopo isolate --nodes 'n[1-3]' --journal journal -- probe.sh '{hostfile}'
	kill $!
	wait $! || :
	[[ $output == *'another search is using journal'* ]]
	rm hang log
	isolate 0 --nodes 'n[1-3]' --jobs 3 --journal journal
	[ "$(cat log)" = n1 ]
}

@test "version 1 is read" {
	cp "$v1" journal
	isolate 1 --nodes 'n[1-3]' --timeout 60 --journal journal
	is .faulty '["n2"]'
	[ ! -e log ]
	[[ $stderr == *'every result came from the journal'* ]]
	cmp "$v1" journal
}

@test "version 1 is written" {
	isolate 0 --nodes 'n[1-3]' --journal journal
	{ head -n 1 "$v1" && echo '{"group": "0-2", "status": 0}'; } | diff - journal
}

@test "a journal that an editor has saved reads the same" {
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/; 2G' "$v1" | head -c -2; } >journal
	isolate 1 --nodes 'n[1-3]' --timeout 60 --journal journal
	is .faulty '["n2"]'
	[ ! -e log ]
}

@test "a last line is kept if it is whole, and dropped if it was cut short" {
	echo n2 >bad
	for cut in 1 9; do
		head -n 2 "$v1" | head -c -$cut >journal
		isolate 1 --nodes 'n[1-3]' --timeout 60 --journal journal
		is .faulty '["n2"]'
		[ "$(grep -cx 'n1 n2 n3' log)" = $((cut > 1)) ]
		[ "$(jq -s length journal)" = "$(wc -l <journal)" ]
		rm log
	done
}

@test "other options draw a warning, and known groups do not run again" {
	cp "$v1" journal
	isolate 1 --nodes 'n[1-3]' --jobs 3 --journal journal
	[[ $stderr == *'other options'* ]]
	[ ! -e log ]
}

@test "a status that is later named a launch error stops counting" {
	echo n1 >absent
	isolate 1 --nodes n1 --journal journal
	rm absent
	isolate 0 --nodes n1 --journal journal --launch-error 99
}

@test "a hang stops counting once tests have more time" {
	local search=(acctopo isolate --nodes n1 --journal journal)
	local command=(-- sh -c '[ ! -e slow ] || sleep 600' '{nodes}')

	touch slow
	run -1 "${search[@]}" --timeout 0.25 "${command[@]}"
	[ "$(tail -n 1 journal)" = '{"group": "0", "status": -1, "timeout": 0.25}' ]
	rm slow
	run -1 "${search[@]}" --timeout 0.25 "${command[@]}"
	run -0 "${search[@]}" --timeout 60 "${command[@]}"
}

@test "a test that fails of the signal that stops the search is no evidence" {
	acctopo isolate --nodes n1 --journal journal -- \
		sh -c 'trap "exit 1" TERM; echo $$ >hung; while :; do sleep 0.05; done' '{nodes}' 3>&- &
	await test -s hung
	kill -STOP $!
	kill -TERM $! "$(cat hung)"
	await has_ended "$(cat hung)"
	kill -CONT $!
	wait $! || [ $? = 143 ]
	[ "$(wc -l <journal)" = 1 ]
}

@test "a mistyped command does not spoil the journal" {
	refused 'cannot start' --nodes n1 --journal journal -- ./probe '{hostfile}'
	isolate 0 --nodes n1 --journal journal
}

@test "a foreign or damaged journal is refused and left alone" {
	cp "$v1" journal
	rejected 'other nodes' 'n[2-4]'
	sed 's/probe.sh/other.sh/' "$v1" >journal
	rejected 'another test command'
	sed 's/_journal": 1/_journal": 2/' "$v1" >journal
	rejected 'version 2'
	sed '3s/status/state/' "$v1" >journal
	rejected 'journal:3:'
	sed '3s/137/256/' "$v1" >journal
	rejected 'journal:3:'
	sed '2s/timeout/time/' "$v1" >journal
	rejected 'journal:2:'
	tr '\n' '\r' <"$v1" >journal
	rejected 'carriage return'
	printf 'my notes' >journal
	rejected 'not a journal'
	refused 'regular file' --nodes n1 --journal /dev/null -- probe.sh '{hostfile}'
	refused 'cannot open' --nodes n1 --journal no/such -- probe.sh '{hostfile}'
}
