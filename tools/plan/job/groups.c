// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finds the pods of a layered fabric, and the groups of one whose leaves link to each other. */
#include "homes.h"
#include "plan/recognise/recognise.h"

struct grouping {
	struct homes *homes;
	const struct paths *paths;
	/* By switch: how many endpoints it has, and the first group that linked up to it. */
	uint32_t *endpoints;
	uint32_t *claim;
	/* By group; zero between leaves. */
	uint32_t *votes;
};

/* The group that has claimed most of a leaf's upper switches, or NET_NONE. */
static uint32_t majority_above(struct grouping *g, uint32_t leaf)
{
	const struct net *net = g->paths->net;
	uint32_t winner = NET_NONE, above = 0;

	net_for_each_arc(arc, net, leaf) {
		above += net_is_switch(net, net->to[arc]);
	}
	net_for_each_arc(arc, net, leaf) {
		uint32_t group = g->claim[net->to[arc]];

		if (group != NET_NONE && 2 * ++g->votes[group] > above)
			winner = group;
	}
	net_for_each_arc(arc, net, leaf) {
		if (g->claim[net->to[arc]] != NET_NONE)
			g->votes[g->claim[net->to[arc]]] = 0;
	}
	return winner;
}

static int compare_leaves(const void *left, const void *right, void *data)
{
	const uint32_t *endpoints = data;

	return compare(endpoints[*(const uint32_t *)right], endpoints[*(const uint32_t *)left]);
}

/*
 * Leaves that share most of their upper switches are a pod. Real fabrics have missing uplinks
 * and stray hosts on spines, so full leaves go first, and pods never merge.
 */
static void find_pods(struct grouping *g, GArray *nodes)
{
	const struct net *net = g->paths->net;

	g_array_sort_with_data(nodes, compare_leaves, g->endpoints);
	for (guint i = 0; i < nodes->len; i++) {
		uint32_t v = g_array_index(nodes, uint32_t, i), group;

		if (!g->endpoints[v])
			return;
		group = majority_above(g, v);
		g->homes->group[v] = group == NET_NONE ? g->homes->num_groups++ : group;
		net_for_each_arc(arc, net, v) {
			if (net_is_switch(net, net->to[arc]) && g->claim[net->to[arc]] == NET_NONE)
				g->claim[net->to[arc]] = g->homes->group[v];
		}
	}
}

static void find_cliques(struct grouping *g, const GArray *nodes)
{
	struct net *net __net_cleanup = net_subnet(g->paths->net, (uint32_t *)nodes->data,
						   nodes->len);
	struct recognition *found __recognition_cleanup = recognise(net);

	if (!found->group)
		return;
	for (guint i = 0; i < nodes->len; i++)
		if (found->group[i] != NET_NONE)
			g->homes->group[g_array_index(nodes, uint32_t, i)] = g->homes->num_groups +
									     found->group[i];
	g->homes->num_groups += found->num_groups;
}

/* Whether most links between a component's switches join two that have endpoints. */
static bool is_direct(const struct grouping *g, const GArray *nodes)
{
	const struct net *net = g->paths->net;
	int64_t balance = 0;

	for (guint i = 0; i < nodes->len; i++) {
		uint32_t v = g_array_index(nodes, uint32_t, i);

		net_for_each_arc(arc, net, v) {
			if (net_is_switch(net, v) && net_is_switch(net, net->to[arc]))
				balance += g->endpoints[v] && g->endpoints[net->to[arc]] ? 1 : -1;
		}
	}
	return balance > 0;
}

static void group_switches(struct grouping *g)
{
	const struct paths *paths = g->paths;
	const struct net *net = paths->net;
	g_autofree GArray **members = g_new0(GArray *, paths->num_components + 1);

	for (uint32_t v = 0; v < net->num_nodes; v++) {
		GArray **nodes = &members[paths->component[v]];

		*nodes = *nodes ?: g_array_new(FALSE, FALSE, sizeof(uint32_t));
		g_array_append_val(*nodes, v);
		g->claim[v] = NET_NONE;
		net_for_each_arc(arc, net, v) {
			g->endpoints[v] += net_is_switch(net, v) &&
					   net_is_endpoint(net, net->to[arc]);
		}
	}
	for (uint32_t c = 0; c < paths->num_components; c++) {
		g_autoptr(GArray) nodes = members[c];

		if (is_direct(g, nodes))
			find_cliques(g, nodes);
		else
			find_pods(g, nodes);
	}
}

void homes_find_groups(struct homes *homes, const struct paths *paths)
{
	const struct net *net = paths->net;
	g_autofree uint32_t *endpoints = g_new0(uint32_t, net->num_nodes + 1);
	g_autofree uint32_t *claim = g_new(uint32_t, net->num_nodes + 1);
	g_autofree uint32_t *votes = g_new0(uint32_t, 2 * net->num_nodes + 1);
	struct grouping g = { homes, paths, endpoints, claim, votes };

	homes->group = g_memdup2(paths->component, (net->num_nodes + 1) * sizeof(uint32_t));
	homes->num_groups = paths->num_components;
	group_switches(&g);
	for (uint32_t v = 0; v < net->num_nodes; v++) {
		net_for_each_arc(arc, net, v) {
			if (net_is_endpoint(net, v) && net_is_switch(net, net->to[arc])) {
				homes->group[v] = homes->group[net->to[arc]];
				break;
			}
		}
	}
}
