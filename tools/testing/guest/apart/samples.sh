# SPDX-License-Identifier: GPL-2.0 OR MIT
# Files from real machines, in the module. "make test-samples-guest" runs this.
# kernels: 6.12
# samples: /samples
# shellcheck shell=dash disable=SC2154

# The column "components" of expected.tsv, from sysfs.
components() {
	for component in "$SYS"/sample/component[0-9]*; do
		cat "$component/size" "$component/topology" "$component/diameter" | xargs
	done | sort -nr | uniq -c | awk '{ printf "%s%sx %s %s %s", (NR > 1 ? "; " : ""), $1, $2, $3, $4 }'
}

test_each_file_gives_its_answer_in_sysfs() {
	tail -n +2 /samples/expected.tsv >rows
	while IFS=$(printf '\t') read -r file nodes _ links components _; do
		echo "$file"
		rm -rf input
		case $file in
		*.tar.xz) mkdir input && tar -xJf "/samples/$file" -C input --strip-components=1 ;;
		*.xz) xz -dc "/samples/$file" >input ;;
		*) cp "/samples/$file" input ;;
		esac
		acctopo load input --fabric sample
		settle sample
		shows sample node_count="$nodes" link_count="$links"
		same "$(components)" "$components"

		# Loading it again changes nothing.
		generation=$(cat "$SYS/sample/generation")
		acctopo load input --fabric sample
		shows sample generation="$generation"
		acctopo fabric del sample
	done <rows
	[ -s rows ]
	echo "# $(wc -l <rows) files"
}

test_a_host_of_selene_is_cut_off_and_comes_back() {
	xz -dc /samples/ibnetdiscover/selene-compute.txt.xz | acctopo load -
	shows default node_count=5007 link_count=12852 component_count=1 component0/diameter=8
	before=$(acctopo analyze --json)

	acctopo export --to json >selene
	id=$(jq 'first(.nodes[] | select(.kind == "host" and .host)).id' selene)
	name=$(jq -r ".nodes[$id].name" selene)
	leaf=$(jq "first(.edges[] | select(.a == $id or .b == $id)) | .a + .b - $id" selene)
	acctopo link down "$name" "$leaf"
	shows default component_count=2 link_count=12851 links_down=1 "component$id/nodes=$id"
	has "$(acctopo analyze)" "singleton .*$name"
	exits 1 acctopo check
	has "$output" "^isolated: .*$name"
	echo "$output" | sed -n 's/^isolated: /# /p'

	acctopo link up "$name" "$leaf"
	shows default link_count=12852 component_count=1 component0/diameter=8
	same "$(acctopo analyze --json)" "$before"
}
