// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reads "A B [latency_ns]" a line. */
#include <string.h>

#include "edges_row.h"
#include "reader.h"

/* How many lines of title a header row may have above it. */
#define MAX_TITLE_LINES 5

struct edge_list {
	struct reader *reader;
	/* From an id, and from a name, to one more than the node's index. */
	GHashTable *by_id;
	GHashTable *by_name;
	bool has_header;
};

static bool is_header(const struct row *row)
{
	if (row->count < 2 || is_digits(row->fields[0]) || is_digits(row->fields[1]))
		return false;
	if (row->count == 3 && after_prefix(row->fields[2], "latency"))
		return true;
	return (is_heading(row->fields[0], 0) && is_heading(row->fields[1], 1)) ||
	       (is_heading(row->fields[0], 1) && is_heading(row->fields[1], 0));
}

/* A third column of rates or microseconds must not pass for nanoseconds. */
static int check_header(struct reader *reader, const struct row *row)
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
			"the third column is '%.32s', but can only be latency_ns; rename or remove it",
			heading);
	reader_warn(reader, "the column '%s' is read as latency_ns", heading);
	return 0;
}

static char *next_row(struct reader *reader, struct row *row)
{
	char *line;

	while ((line = reader_line(reader))) {
		if (is_prompt(line))
			continue;
		row_split(line, row);
		if (row->count || row->fault)
			break;
	}
	return line;
}

static bool is_number(const char *text)
{
	char *end;

	g_ascii_strtod(text, &end);
	return !*end && !g_ascii_isalpha(*text);
}

static bool has_id(const struct row *row)
{
	return (row->count && is_digits(row->fields[0])) ||
	       (row->count > 1 && is_digits(row->fields[1]));
}

/* Whether a row may be data, whatever comes after it. */
static bool could_be_edge(const struct row *row, bool commas)
{
	return !row->fault && row->count > 1 && row->commas == commas &&
	       (row->count == 2 || is_number(row->fields[2]));
}

/* Go past a header row and the title above it, if the file starts so. */
static int skip_header(struct edge_list *list)
{
	struct reader *reader = list->reader;
	bool edges_above[2] = {};
	unsigned int first = 0;
	struct row row;

	for (int i = 0; i <= MAX_TITLE_LINES && next_row(reader, &row); i++) {
		if (is_header(&row)) {
			if (edges_above[row.commas])
				return reader_fail(
					reader,
					"this header has what may be an edge above it; remove the header, or start a title with '#'");
			if (first)
				reader_warn(
					reader,
					"the text from line %u to this header is taken for a title",
					first);
			list->has_header = true;
			return check_header(reader, &row);
		}
		edges_above[row.commas] |= could_be_edge(&row, row.commas);
		first = first ?: reader->line;
	}
	reader_rewind(reader);
	return 0;
}

/* Words over nothing but ids are a heading, whatever they are. */
static bool is_odd_heading(struct reader *reader, const struct row *first)
{
	struct reader ahead = *reader;
	g_autoptr(GString) buffer = g_string_new(NULL);
	bool any = false;
	struct row row;

	if (has_id(first))
		return false;
	ahead.buffer = buffer;
	while (next_row(&ahead, &row)) {
		if (row.fault || !is_digits(row.fields[0]) ||
		    (row.count > 1 && !is_digits(row.fields[1])))
			return false;
		any |= row.count > 1;
	}
	return any;
}

static int add_node(struct edge_list *list, GHashTable *table, void *key,
		    const struct acctopo_node *node)
{
	struct acctopo_fabric *fabric = list->reader->fabric;

	g_hash_table_insert(table, key, GUINT_TO_POINTER(fabric->num_nodes + 1));
	return reader_locate(list->reader, acctopo_fabric_add_node(fabric, node)) ?:
		       (int)fabric->num_nodes - 1;
}

static int find_id(struct edge_list *list, const char *text)
{
	uint64_t id = 0;
	int found;

	for (const char *at = text; *at && id <= UINT32_MAX; at++)
		id = id * 10 + *at - '0';
	if (id > UINT32_MAX)
		return reader_fail(
			list->reader,
			"the id %.32s is past the limit of %u; put a letter first to make it a name",
			text, UINT32_MAX);
	found = GPOINTER_TO_INT(g_hash_table_lookup(list->by_id, GUINT_TO_POINTER(id)));
	if (found)
		return found - 1;
	return add_node(list, list->by_id, GUINT_TO_POINTER(id),
			&(struct acctopo_node){ .id = id });
}

/* The index of the node that a field names, which is added if it is new. */
static int find_node(struct edge_list *list, const char *text)
{
	struct acctopo_node node;
	int found;

	if (is_digits(text))
		return find_id(list, text);
	found = GPOINTER_TO_INT(g_hash_table_lookup(list->by_name, text));
	if (found)
		return found - 1;
	if (is_number(text) && !after_prefix(text, "0x"))
		return reader_fail(list->reader,
				   "'%.32s' is no node id; write an id in digits alone", text);
	node = (struct acctopo_node){};
	return reader_set_name(list->reader, node.name, text) ?:
		       add_node(list, list->by_name, g_strdup(text), &node);
}

static int bad_row(struct reader *reader, const char *fault)
{
	if (reader->guessed && !reader->fabric->num_links)
		return reader_fail(
			reader,
			"this is no format that acctopo knows, and as an edge list %s; a row is 'A B [latency_ns]', and a title starts with '#'",
			fault);
	return reader_fail(
		reader,
		"%s; a row is 'A B [latency_ns]', with double quotes around a name that needs them",
		fault);
}

static bool parse_latency(const char *text, uint32_t *latency)
{
	char *end;
	double value = g_ascii_strtod(text, &end);

	if (*end || !(value >= 0 && value <= UINT32_MAX))
		return false;
	*latency = value + 0.5;
	return *latency == value;
}

static int read_row(struct edge_list *list, const struct row *row)
{
	struct acctopo_link link = { { 0, ACCTOPO_NO_PORT, 0, ACCTOPO_NO_PORT } };
	int a, b;

	if (row->fault)
		return bad_row(list->reader, row->fault);
	/* "switch,GPU 0" may be two names, or two and a latency. */
	if (row->commas && row->blanks && !(is_digits(row->fields[0]) && is_digits(row->fields[1])))
		return bad_row(list->reader, "both blanks and commas part the fields");
	if (row->count == 3 && !parse_latency(row->fields[2], &link.latency_ns))
		return bad_row(list->reader,
			       "the third field is no whole number of nanoseconds below 2^32");

	a = find_node(list, row->fields[0]);
	if (a < 0 || row->count == 1)
		return MIN(a, 0);
	b = find_node(list, row->fields[1]);
	if (b < 0)
		return b;
	link.id.a = a;
	link.id.b = b;
	return reader_add_link(list->reader, &link);
}

/* Give named nodes the lowest free ids, and turn the links' indexes into ids. */
static void assign_ids(struct edge_list *list)
{
	struct acctopo_fabric *fabric = list->reader->fabric;
	uint32_t next = 0;

	for (uint32_t i = 0; i < fabric->num_nodes; i++) {
		if (!fabric->nodes[i].name[0])
			continue;
		while (g_hash_table_contains(list->by_id, GUINT_TO_POINTER(next)))
			next++;
		fabric->nodes[i].id = next++;
		fabric->positional_ids = true;
	}
	for (uint32_t i = 0; i < fabric->num_links; i++) {
		struct acctopo_link_id *id = &fabric->links[i].id;

		id->a = fabric->nodes[id->a].id;
		id->b = fabric->nodes[id->b].id;
		acctopo_link_id_orient(id);
	}
}

int edges_read(struct reader *reader)
{
	g_autoptr(GHashTable)
		by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
	struct edge_list list = { reader, by_id, by_name };
	int err = skip_header(&list);
	struct row row;

	for (bool first = !list.has_header; !err && next_row(reader, &row); first = false) {
		if (first && is_odd_heading(reader, &row))
			reader_warn(reader,
				    "this line is taken for a heading, since only ids follow");
		else if (list.has_header && is_header(&row))
			err = check_header(reader, &row);
		else
			err = read_row(&list, &row);
	}
	if (!err)
		assign_ids(&list);
	return err;
}
