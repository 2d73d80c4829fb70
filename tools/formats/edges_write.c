// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Writes the graph that the analysis sees: one row for each pair with a link that counts. */
#include <string.h>

#include "edges.h"
#include "writer.h"

#define BARE G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./:"

/* Whether a name reads back as itself, and is text to a terminal and a spreadsheet. */
static bool can_write(const char *name)
{
	if (!g_utf8_validate(name, -1, NULL))
		return false;
	for (const char *at = name; *at; at = g_utf8_next_char(at))
		if (*at != ' ' && !g_unichar_isgraph(g_utf8_get_char(at)))
			return false;
	return (g_unichar_isalnum(g_utf8_get_char(name)) || *name == '_') && !is_number(name) &&
	       name[strspn(name, G_CSET_DIGITS " ")] && !is_heading(name, SOURCE) &&
	       !is_heading(name, TARGET);
}

static bool can_use_names(const struct acctopo_fabric *fabric, format_warn_fn *warn)
{
	g_autoptr(GHashTable) names = name_table_new();
	bool any = false, all = true;

	for (uint32_t i = 0; i < fabric->num_nodes; i++) {
		char *name = fabric->nodes[i].name;

		any |= *name;
		all = all && can_write(name) && g_hash_table_add(names, g_strdup(name));
	}
	if (any && !all)
		warn("nodes are written as ids, since some names are missing, shared or not plain text; JSON keeps them");
	return all;
}

static void put_node(FILE *out, const struct acctopo_node *node, bool named)
{
	if (!named) {
		fprintf(out, "%u", node->id);
	} else if (!node->name[strspn(node->name, BARE)]) {
		fputs(node->name, out);
	} else {
		g_autoptr(GString) name = g_string_new(node->name);

		g_string_replace(name, "\"", "\"\"", 0);
		fprintf(out, "\"%s\"", name->str);
	}
}

struct pair {
	uint32_t a;
	uint32_t b;
	uint32_t latency_ns;
};

/* A pair's least known latency comes first; 0, which is none, wraps round to last. */
static int compare_pairs(const void *left, const void *right)
{
	const struct pair *a = left, *b = right;

	if (a->a != b->a)
		return compare(a->a, b->a);
	return compare(a->b, b->b) ?: compare(a->latency_ns - 1, b->latency_ns - 1);
}

int edges_write(FILE *out, const struct acctopo_fabric *fabric, format_warn_fn *warn)
{
	g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(struct pair));
	g_autofree bool *linked = g_new0(bool, fabric->num_nodes);
	bool named = can_use_names(fabric, warn);

	for (uint32_t i = 0; i < fabric->num_links; i++) {
		const struct acctopo_link *link = &fabric->links[i];
		struct pair pair = { acctopo_fabric_index(fabric, link->id.a),
				     acctopo_fabric_index(fabric, link->id.b), link->latency_ns };

		if (!acctopo_link_counts(fabric, link))
			continue;
		g_array_append_val(pairs, pair);
		linked[pair.a] = true;
		linked[pair.b] = true;
	}
	g_array_sort(pairs, compare_pairs);

	/* Names are numbered as they first appear, so declaring them keeps their order. */
	for (uint32_t i = 0; i < fabric->num_nodes; i++) {
		if (linked[i] && !named)
			continue;
		put_node(out, &fabric->nodes[i], named);
		fputc('\n', out);
	}
	for (guint i = 0; i < pairs->len; i++) {
		const struct pair *pair = &g_array_index(pairs, struct pair, i);

		if (i && pair->a == pair[-1].a && pair->b == pair[-1].b)
			continue;
		put_node(out, &fabric->nodes[pair->a], named);
		fputc(' ', out);
		put_node(out, &fabric->nodes[pair->b], named);
		if (pair->latency_ns)
			fprintf(out, " %u", pair->latency_ns);
		fputc('\n', out);
	}
	return 0;
}
