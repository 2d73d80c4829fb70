// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Tells a header row or a title from the edges, though any two words look like one. */
#include <string.h>

#include "edges.h"

#define MAX_TITLE_ROWS 5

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

bool is_header(const struct row *row)
{
	bool has[2] = {};

	if (row->count < 2 || is_digits(row->fields[0]) || is_digits(row->fields[1]))
		return false;
	for (unsigned int i = 0; i < row->count; i++) {
		has[0] |= is_heading(row->fields[i], 0);
		has[1] |= is_heading(row->fields[i], 1);
	}
	return (has[0] && has[1]) || (row->count == 3 && after_prefix(row->fields[2], "latency"));
}

/* A third column of rates or microseconds must not pass for nanoseconds. */
int check_header(struct reader *reader, const struct row *row)
{
	const char *heading = row->fields[2], *unit;

	if (row->fault)
		return reader_fail(reader, "in the header %s; keep two ends and latency_ns",
				   row->fault);
	if (!heading)
		return 0;
	unit = after_prefix(heading, "latency") ?: heading;
	unit += strspn(unit, "_- ([");
	if (!*unit || after_prefix(unit, "ns"))
		return 0;
	if (g_ascii_strcasecmp(heading, "weight"))
		return reader_fail(
			reader,
			"the third column is '%.32s', but can only be latency_ns, after the two ends; move, rename or remove it",
			heading);
	reader_warn(reader, "the column '%s' is read as latency_ns", heading);
	return 0;
}

static unsigned int count_ids(const struct row *row)
{
	return (row->count && is_digits(row->fields[0])) +
	       (row->count > 1 && is_digits(row->fields[1]));
}

static bool has_only_ids(const struct row *row)
{
	return row->count && count_ids(row) == MIN(row->count, 2);
}

static bool could_be_edge(const struct row *row)
{
	return !row->fault && (row->count == 2 || (row->count == 3 && is_number(row->fields[2])));
}

/* Go past a header and the title above it, if the file starts so. */
static int skip_header(struct reader *reader, struct row *header)
{
	/* By whether commas part it: a title is told from an edge by its separator too. */
	bool edge_above[2] = {};
	unsigned int first = 0, rows = 0;
	struct row row;

	for (;;) {
		if (rows++ > MAX_TITLE_ROWS || !next_row(reader, TABLE_SEPARATORS, &row))
			return 0;
		if (is_header(&row))
			break;
		edge_above[row.commas] |= could_be_edge(&row);
		first = first ?: reader->line;
	}
	if (edge_above[row.commas])
		return reader_fail(
			reader,
			"this header has what may be an edge above it; remove the header, or start a title with '#'");
	if (first)
		reader_warn(reader, "the text from line %u to this header is taken for a title",
			    first);
	reader->guessed = false;
	*header = row;
	return check_header(reader, &row);
}

/* Words over nothing but ids are a heading, whatever they are. How many rows of them? */
static int count_rows_above_ids(struct reader *reader)
{
	bool any_id = false, any_edge = false;
	struct row row;
	int rows = 0;

	while (next_row(reader, ANY_SEPARATOR, &row)) {
		if (has_only_ids(&row)) {
			if (!rows)
				return 0;
			any_id = true;
			any_edge |= row.count > 1;
		} else if (any_id || rows++ == MAX_TITLE_ROWS ||
			   (could_be_edge(&row) && count_ids(&row))) {
			return 0;
		}
	}
	return any_edge ? rows : 0;
}

int skip_heading(struct reader *reader, struct row *header)
{
	int rows, err = skip_header(reader, header);
	struct row row;

	if (err || header->count)
		return err;
	reader_rewind(reader);
	rows = count_rows_above_ids(reader);
	reader_rewind(reader);
	for (; !err && rows && next_row(reader, ANY_SEPARATOR, &row); rows--) {
		reader_warn(reader, "this line is taken for a heading, since only ids follow");
		if (rows == 1 && row.count == 3 && row.commas && !row.blanks)
			err = check_header(reader, &row);
	}
	return err;
}

/* Whether the first @count nodes are unlike the rest, which all have numbers in their names. */
static bool stand_apart(const struct acctopo_fabric *fabric, uint32_t count)
{
	const char *first = fabric->nodes[0].name;
	size_t stem = strcspn(first, G_CSET_DIGITS);

	for (uint32_t i = count - 1; i < fabric->num_links; i++)
		if (fabric->links[i].id.a < count)
			return false;
	for (uint32_t i = count; i < fabric->num_nodes; i++) {
		const char *name = fabric->nodes[i].name;

		if (!strpbrk(name, G_CSET_DIGITS) || !strncmp(name, first, stem))
			return false;
	}
	return fabric->num_links >= count;
}

void doubt_names(struct reader *reader)
{
	const struct acctopo_fabric *fabric = reader->fabric;
	struct row row;

	reader_rewind(reader);
	if (!next_row(reader, ANY_SEPARATOR, &row) || count_ids(&row))
		return;
	if (reader->guessed && !fabric->num_links)
		reader_warn(
			reader,
			"this is read as an edge list that has names and no edge; a row is 'A B [latency_ns]'");
	else if (stand_apart(fabric, MIN(row.count, 2)))
		reader_warn(
			reader,
			"'%s' is read as a node, though no edge below has it; if this line is a heading, start it with '#'",
			row.fields[0]);
}
