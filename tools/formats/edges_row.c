// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Splits a row at blanks, commas and semicolons, with quotes as in CSV. */
#include <string.h>

#include "edges_row.h"
#include "reader.h"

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

/* Step over what parts two fields, and count the commas and semicolons in it. */
static char *skip_gap(char *at, unsigned int *commas)
{
	for (*commas = 0; is_blank(*at) || *at == ',' || *at == ';'; at++)
		*commas += !is_blank(*at);
	return at;
}

static const char *split(char *line, struct row *row)
{
	unsigned int commas;
	char *at = skip_gap(line, &commas);

	while (*at && *at != '#') {
		char *field = at, *end = *at == '"' ? unquote(at) : at + strcspn(at, " \t,;#");

		if (!end)
			return "a quote is not closed";
		if (commas > !!row->count || !*field)
			return "a field is empty";
		if (row->count == ROW_FIELDS)
			return "there are more than three fields";
		row->commas |= commas;
		row->blanks |= row->count && !commas;
		row->fields[row->count++] = field;

		at = skip_gap(end, &commas);
		if (at == end && *at && *at != '#')
			return "text follows a closing quote";
		if (at == end && *at && at[1] && !is_blank(at[1]))
			return "a '#' within a name would start a comment";
		*end = '\0';
	}
	return NULL;
}

void row_split(char *line, struct row *row)
{
	*row = (struct row){};
	row->fault = split(line, row);
}

bool is_digits(const char *text)
{
	const char *at = text;

	while (g_ascii_isdigit(*at))
		at++;
	return at > text && !*at;
}

bool is_heading(const char *text, unsigned int column)
{
	static const char *const words[][6] = {
		{ "source", "src", "from" },
		{ "target", "destination", "dest", "dst", "to" },
	};
	static const char *const endings[] = { "", "node", "id", "name", "host", "gpu" };

	for (const char *const *word = words[column]; *word; word++) {
		const char *rest = after_prefix(text, *word);

		for (size_t i = 0; rest && i < ARRAY_SIZE(endings); i++)
			if (!g_ascii_strcasecmp(rest + strspn(rest, "_- "), endings[i]))
				return true;
	}
	return false;
}
