// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Groups the targets into leaves. A leaf is what hangs together without the links
 * between switches: a switch with its hosts, the several switches of one rail unit
 * with theirs, or an island of directly linked accelerators.
 */
#include "targets.h"

/* A forest over the graph's nodes, with a tree for each leaf to be. */
struct tree_node {
	uint32_t parent;
	/* At a root. */
	uint32_t num_targets;
	bool has_uplink;
};

static uint32_t root(struct tree_node *forest, uint32_t node)
{
	while (forest[node].parent != node)
		node = forest[node].parent = forest[forest[node].parent].parent;
	return node;
}

static void join(struct tree_node *forest, uint32_t a, uint32_t b)
{
	a = root(forest, a);
	b = root(forest, b);
	forest[MAX(a, b)].parent = MIN(a, b);
}

/* @node_of receives a node of each target. */
static void grow_forest(const struct targets *targets, struct tree_node *forest, uint32_t *node_of)
{
	const struct acctopo_fabric *fabric = targets->fabric;

	for (uint32_t i = 0; i < fabric->num_nodes; i++) {
		forest[i].parent = i;
		if (targets->target_of[i] != NO_TARGET)
			node_of[targets->target_of[i]] = i;
	}
	for (uint32_t i = 0; i < fabric->num_nodes; i++)
		if (targets->target_of[i] != NO_TARGET)
			join(forest, i, node_of[targets->target_of[i]]);
	for (uint32_t i = 0; i < fabric->num_links; i++) {
		uint32_t a = acctopo_fabric_index(fabric, fabric->links[i].id.a);
		uint32_t b = acctopo_fabric_index(fabric, fabric->links[i].id.b);

		if ((targets->target_of[a] != NO_TARGET || targets->target_of[b] != NO_TARGET) &&
		    !acctopo_link_is_down(fabric, &fabric->links[i]))
			join(forest, a, b);
	}
}

static void measure_trees(const struct targets *targets, struct tree_node *forest,
			  const uint32_t *node_of)
{
	const struct acctopo_fabric *fabric = targets->fabric;

	for (uint32_t i = 0; i < targets->names->len; i++)
		forest[root(forest, node_of[i])].num_targets++;
	for (uint32_t i = 0; i < fabric->num_links; i++) {
		uint32_t a = root(forest, acctopo_fabric_index(fabric, fabric->links[i].id.a));
		uint32_t b = root(forest, acctopo_fabric_index(fabric, fabric->links[i].id.b));

		if (a != b && !acctopo_link_is_down(fabric, &fabric->links[i]))
			forest[a].has_uplink = forest[b].has_uplink = true;
	}
}

/* A target by itself is no leaf, unless it has an uplink to blame. */
static bool is_leaf(const struct tree_node *tree)
{
	return tree->num_targets > 1 || (tree->num_targets && tree->has_uplink);
}

void targets_find_leaves(struct targets *targets)
{
	uint32_t num_nodes = targets->fabric->num_nodes, count = 0;
	g_autofree struct tree_node *forest = g_new0(struct tree_node, num_nodes);
	g_autofree uint32_t *node_of = g_new(uint32_t, targets->names->len);

	grow_forest(targets, forest, node_of);
	measure_trees(targets, forest, node_of);
	for (uint32_t i = 0; i < num_nodes; i++)
		count += is_leaf(&forest[i]);

	/* With one leaf, no test can tell anything of its uplinks. */
	targets->leaf_of = g_new(uint32_t, num_nodes);
	for (uint32_t i = 0; i < num_nodes; i++) {
		if (root(forest, i) < i)
			targets->leaf_of[i] = targets->leaf_of[root(forest, i)];
		else if (count > 1 && is_leaf(&forest[i]))
			targets->leaf_of[i] = targets->num_leaves++;
		else
			targets->leaf_of[i] = ACCTOPO_NO_LEAF;
	}
	targets->leaves = g_new(uint32_t, targets->names->len);
	for (uint32_t i = 0; i < targets->names->len; i++)
		targets->leaves[i] = targets->leaf_of[node_of[i]];
}
