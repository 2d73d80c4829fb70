# SPDX-License-Identifier: GPL-2.0 OR MIT
# Large fabrics, the limits, and what an unprivileged reader cannot do.
# kernels: 6.12
# programs: acctopo-plan
# memory: 3072
# shellcheck shell=dash disable=SC2154

test_100000_isolated_nodes_get_only_the_capped_directories() {
	echo '{"num_nodes": 100000, "edges": [[99998, 99999]]}' | acctopo load -
	shows default node_count=100000 component_count=99999 unlisted_count=99743 \
		component99998/size=2 component254/nodes=254
	same "$(find "$SYS/default/" -type d -name 'component*' | wc -l)" 256
	[ ! -e "$SYS/default/component255" ]
}

test_the_cap_on_directories_is_a_parameter() {
	rmmod acctopo
	modprobe acctopo max_listed=2
	printf '0\n1 2\n3 4\n5 6\n6 7\n' | acctopo load -
	same "$(cd "$SYS/default" && echo component[0-9]*)" 'component1 component5'
	shows default unlisted_count=2
}

test_a_list_longer_than_a_page_reads_whole() {
	seq 0 2 19996 | awk '{ print $1, $1 + 2 }' | acctopo load -
	same "$(cat "$SYS/default/component0/nodes")" "$(seq -s, 0 2 19998)"
	has "$(cat "$DEBUG/default/components")" 'size=10000 diameter=9999 nodes=0,2,.*,19998$'
	seq 0 2 3998 | jq -cs '{edges: [], nodes: map({id: ., health: "faulty"})}' | acctopo load -
	same "$(cat "$SYS/default/faulty_nodes")" "$(seq -s, 0 2 3998)"
}

test_the_most_nodes_fit_and_in_a_long_run_the_most_links() {
	if [ "$LONG" = 1 ]; then
		limits links
	else
		limits nodes
	fi
}

test_the_most_fabrics_fit() {
	limits fabrics
}

test_a_slow_reader_learns_what_it_missed() {
	limits history
}

test_memory_is_capped_and_a_full_module_still_takes_link_changes() {
	echo 0 1 | acctopo load -
	echo 8 >/sys/module/acctopo/parameters/max_memory_mb
	echo '{"num_nodes": 100000, "edges": []}' >large
	exits 2 acctopo load large
	has "$output" 'raise its max_memory_mb'
	exits 2 acctopo load large --fabric new
	[ ! -e "$SYS/new" ]
	acctopo link down 0 1
	shows default node_count=2 links_down=1
	[ "$(counter default module_peak_bytes)" -le $((8 << 20)) ]
}

test_what_is_accepted_under_the_cap_is_published() {
	limits squeeze
}

test_the_cause_of_a_large_outage_stays_in_the_history() {
	seq 5000 | sed 's/^/0 /' | acctopo load -
	acctopo node set 0 --health faulty
	has "$(grep ' node ' "$DEBUG/default/events")" 'node 0 ok -> faulty$'
	has "$(tail -n 1 "$DEBUG/default/events")" 'components=5001 abridged$'
}

test_a_caller_stuck_in_a_page_fault_holds_nothing() {
	limits stall
}

test_an_unprivileged_reader_pins_no_memory_and_starts_no_work() {
	limits lurk
}
