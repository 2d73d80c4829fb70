#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Usage: man.sh BIN OUT
# Write a manual page for acctopo and for each of its commands, from their --help.
set -euo pipefail

PATH=$(realpath "$1"):$PATH
out=$2
version=$(acctopo --version)
commands=$(acctopo --commands | sed -E 's/^ +//; s/ +([[:upper:]])/:\1/')
rm -rf "$out"
mkdir -p "$out"

# page COMMAND SUMMARY SEE_ALSO
page() {
	local name=${1// /-}

	{
		printf '.TH %s 1 "" "%s"\n.nh\n.ad l\n' "${name^^}" "$version"
		printf '.SH NAME\n%s \\- %s\n' "$name" "$2"
		ARGP_HELP_FMT=rmargin=2000,no-dup-args-note $1 --help | awk -f "$(dirname "$0")/man.awk"
		printf '.SH SEE ALSO\n%s\n' "$3"
	} >"$out/$name.1"
}

others=''
while IFS=: read -r command summary; do
	page "acctopo $command" "$summary" '\fBacctopo\fP(1)'
	others+="${others:+, }\\fBacctopo-${command// /-}\\fP(1)"
done <<<"$commands"
page acctopo 'Tell how accelerators are wired' "$others"
echo '.so man1/acctopo.1' >"$out/acctopo-plan.1"
