// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Splits a row at blanks, commas and semicolons, with quotes as in CSV. */
#include <string.h>

#include "edges.h"

/* Take the quotes off the field at @at. Returns what follows it, or NULL. */
static char *unquote(char *at)
{
	char *to = at++;

	for (; *at; *to++ = *at++) {
		if (*at == '"' && *++at != '"') {
			*to = '\0';
			return at;
		}
	}
	return NULL;
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static const char *stops_of(const struct row *row)
{
	return *row->separator ? row->separator : " \t,;";
}

/* Step over what parts two fields, and count the commas and semicolons in it. */
static char *skip_gap(char *at, const struct row *row, unsigned int *commas)
{
	for (*commas = 0; is_blank(*at) || (*at && strchr(stops_of(row), *at)); at++)
		*commas += !is_blank(*at);
	return at;
}

/* Where a field without quotes ends, less any blanks. */
static char *bare_end(char *field, const struct row *row)
{
	char *end = field + strcspn(field, stops_of(row));

	end = memchr(field, '#', end - field) ?: end;
	while (end > field && is_blank(end[-1]))
		end--;
	return end;
}

/* Bare, these are the signs of other notations: "0 -> 1", "(0, 1)" and "a|b". */
static const char *check_bare(const char *at, const char *end)
{
	bool has_word = false;
	int depth = 0;

	for (; at < end; at++) {
		if (g_ascii_isalnum(*at) || *at == '_' || *at & 0x80) {
			has_word = true;
			continue;
		}
		if (*at == '|' || (*at == '-' && at[1] == '>'))
			return "'|' and '->' do not part fields";
		depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
	}
	if (!has_word)
		return "a field is only punctuation";
	return depth ? "a bracket does not close within its field" : NULL;
}

static const char *split(char *line, struct row *row)
{
	unsigned int commas;
	char *at = skip_gap(line, row, &commas);

	/* NetworkX ends a row with "{}" where an edge has no data. */
	while (*at && *at != '#' && (row->count != 2 || strcmp(at, "{}"))) {
		bool quoted = *at == '"';
		char *field = at, *end = quoted ? unquote(at) : bare_end(at, row);
		const char *fault = quoted ? NULL : check_bare(field, end);

		if (fault)
			return fault;
		if (!end)
			return "a quote is not closed";
		if (commas > !!row->count || !*field)
			return "a field is empty";
		if (row->count == ROW_FIELDS)
			return "there are more than three fields";
		row->commas |= commas;
		row->blanks |= row->count && !commas;
		row->fields[row->count++] = field;

		at = skip_gap(end, row, &commas);
		if (at == end && *at && *at != '#')
			return "text follows a closing quote";
		if (*at == '#' && !is_blank(at[-1]) && at[1] && !is_blank(at[1]))
			return "a '#' within a field would start a comment";
		*end = '\0';
	}
	return NULL;
}

bool next_row(struct reader *reader, const char *separators, struct row *row)
{
	char *line;

	while ((line = reader_line(reader))) {
		/* A line such as "sep=;" tells a spreadsheet the separator. */
		if (is_prompt(line) || (after_prefix(line, "sep=") && strlen(line) <= 5))
			continue;
		*row = (struct row){ .separator = { line[strcspn(line, separators)] } };
		row->fault = split(line, row);
		if (row->count || row->fault)
			return true;
	}
	return false;
}

bool is_digits(const char *text)
{
	const char *at = text;

	while (g_ascii_isdigit(*at))
		at++;
	return at > text && !*at;
}

bool is_number(const char *text)
{
	char *end;

	g_ascii_strtod(text, &end);
	return !*end && !g_ascii_isalpha(*text);
}
