// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Warns of edge lists that are well formed, and yet may not say what their writer meant. */
#include <string.h>

#include "edges.h"

/* Whether one of the first @count nodes has a link from the index @from on. */
static bool is_linked(const struct acctopo_fabric *fabric, uint32_t count, uint32_t from)
{
	for (uint32_t i = from; i < fabric->num_links; i++)
		if (fabric->links[i].id.a < count)
			return true;
	return false;
}

/* Whether most other names have numbers in them, and none starts as the first does. */
static bool named_apart(const struct acctopo_fabric *fabric, uint32_t count)
{
	const char *first = fabric->nodes[0].name;
	size_t stem = strcspn(first, G_CSET_DIGITS);
	uint32_t numbered = 0;

	for (uint32_t i = count; i < fabric->num_nodes; i++) {
		if (!strncmp(fabric->nodes[i].name, first, stem))
			return false;
		numbered += !!strpbrk(fabric->nodes[i].name, G_CSET_DIGITS);
	}
	return 2 * numbered > fabric->num_nodes - count;
}

/* Whether the row after @first has commas though that has none. The line stays the same. */
static bool parted_apart(struct reader *reader, const struct row *first)
{
	unsigned int line = reader->line;
	struct row second;
	bool apart = !first->commas && next_row(reader, ANY_SEPARATOR, &second) && second.commas;

	reader->line = line;
	return apart;
}

/* Some programs start with "NODES EDGES", above ids that count from 0 or from 1. */
static bool starts_with_counts(const struct acctopo_fabric *fabric)
{
	uint32_t nodes = fabric->nodes[0].id, edges = fabric->nodes[fabric->links[0].id.b].id;
	bool has_last = is_linked(fabric, 1, 1);

	for (uint32_t i = 1; i < fabric->num_nodes; i++) {
		uint32_t id = fabric->nodes[i].id;

		if ((id > nodes && id != edges) || (!id && has_last))
			return false;
	}
	return edges > 1 && edges == fabric->num_links - 1;
}

void doubt_first_row(struct reader *reader)
{
	const struct acctopo_fabric *fabric = reader->fabric;
	struct row row;
	uint32_t count;

	reader_rewind(reader);
	if (!next_row(reader, ANY_SEPARATOR, &row))
		return;
	count = MIN(row.count, 2);
	if (count_ids(&row)) {
		if (row.count == 2 && count_ids(&row) == 2 && starts_with_counts(fabric))
			reader_warn(
				reader,
				"this line is read as an edge; if it counts the nodes and edges, start it with '#'");
	} else if (!fabric->nodes[0].name[0]) {
		/* It was taken for a heading. */
	} else if (reader->guessed && !fabric->num_links) {
		reader_warn(
			reader,
			"this is read as an edge list that has names and no edge; a row is 'A B [latency_ns]'");
	} else if (fabric->num_links >= count && !is_linked(fabric, count, count - 1) &&
		   (named_apart(fabric, count) || parted_apart(reader, &row))) {
		reader_warn(
			reader,
			"'%s' is read as a node, though no edge below has it; if this line is a heading, start it with '#'",
			fabric->nodes[0].name);
	}
}

void doubt_letter_case(struct reader *reader)
{
	g_autoptr(GHashTable) by_lower = name_table_new();
	const struct acctopo_fabric *fabric = reader->fabric;

	reader->line = 0;
	for (uint32_t i = 0; i < fabric->num_nodes; i++) {
		char *name = fabric->nodes[i].name, *lower;
		const char *twin;

		if (!*name)
			continue;
		lower = g_ascii_strdown(name, -1);
		twin = g_hash_table_lookup(by_lower, lower);
		if (twin)
			reader_warn(reader,
				    "'%s' and '%s' differ only in letter case, and are two nodes",
				    twin, name);
		g_hash_table_insert(by_lower, lower, name);
	}
}
