# SPDX-License-Identifier: GPL-2.0 OR MIT
# Turns one --help text, with its lines unwrapped, into the body of a manual page.

function escape(text)
{
	gsub(/\\/, "\\e", text)
	gsub(/-/, "\\-", text)
	gsub(/'/, "\\(aq", text)
	gsub(/`/, "\\(ga", text)
	gsub(/\^/, "\\(ha", text)
	gsub(/~/, "\\(ti", text)
	return "\\&" text
}

function enter(name)
{
	if (section != name)
		print ".SH " name
	section = name
}

# Indented lines are examples and tables, which keep their layout.
function verbatim(on)
{
	if (on != unfilled)
		print on ? ".nf" : ".fi"
	unfilled = on
}

/^(Usage:|  or: ) / {
	enter("SYNOPSIS")
	print escape(substr($0, 8)) "\n.br"
	next
}

/^$/ {
	verbatim(0)
	print ".PP"
	next
}

/^  (-.,|   ) --/ && section != "EXAMPLES" {
	enter("OPTIONS")
	match($0, /--[^ ]+/)
	option = substr($0, 1, RSTART + RLENGTH - 1)
	text = substr($0, RSTART + RLENGTH)
	sub(/^ +/, "", option)
	sub(/^ +/, "", text)
	print ".TP\n\\fB" escape(option) "\\fP"
	if (text != "")
		print escape(text)
	in_option = NR
	next
}

# The text of an option too long to share its line.
/^        / && in_option == NR - 1 {
	sub(/^ +/, "")
	print escape($0)
	in_option = NR
	next
}

/^(Examples|Commands):$/ {
	verbatim(0)
	enter(toupper(substr($0, 1, 8)))
	next
}

{
	if (section == "SYNOPSIS")
		enter("DESCRIPTION")
	else if (section == "OPTIONS" && !/^ [^ ]/)
		enter("NOTES")
	verbatim(/^ / ? 1 : 0)
	print escape($0)
}

END {
	verbatim(0)
}
