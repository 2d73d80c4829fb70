// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Sorts switches into tiers: by distance from the leaves, corrected by their neighbours' vote. */
#include "core.h"

/* Wider than any switch. It keeps the vote from going quadratic on a hub. */
#define MAX_VOTERS 512

struct layering {
	const struct core *core;
	uint32_t *hops;
	uint32_t *tier;
	/* The way from the leaves to these nodes goes up and comes down again. */
	bool *descends;
	/* Zero between uses. */
	uint32_t *shared;
};

static bool is_voter(const struct layering *l, uint32_t v, uint32_t w)
{
	return l->hops[w] + 1 == l->hops[v] && net_degree(l->core->net, w) <= MAX_VOTERS;
}

/* The most of the nodes before @v that any one node before those has as neighbours too. */
static uint32_t most_shared(struct layering *l, uint32_t v)
{
	const struct net *net = l->core->net;
	uint32_t most = 0;

	for (int clear = 0; clear < 2; clear++) {
		net_for_each_arc(arc, net, v) {
			if (!is_voter(l, v, net->to[arc]))
				continue;
			net_for_each_arc(next, net, net->to[arc]) {
				uint32_t w = net->to[next];

				if (l->hops[w] + 2 != l->hops[v])
					continue;
				l->shared[w] = clear ? 0 : l->shared[w] + 1;
				most = MAX(most, l->shared[w]);
			}
		}
	}
	return most;
}

/* A node with the same parents as a lower one is its sibling: a leaf without hosts, say. */
static void settle(struct layering *l, uint32_t v)
{
	const struct net *net = l->core->net;
	uint32_t before = 0, descending = 0, above = NET_NONE, shared;

	net_for_each_arc(arc, net, v) {
		uint32_t w = net->to[arc];

		if (l->hops[w] + 1 != l->hops[v])
			continue;
		before++;
		descending += l->descends[w];
		if (l->descends[w])
			above = l->tier[w];
	}
	l->tier[v] = l->hops[v];
	if (2 * descending > before) {
		l->descends[v] = true;
		l->tier[v] = above && above != NET_NONE ? above - 1 : NET_NONE;
	} else if (l->hops[v] > 1) {
		shared = most_shared(l, v);
		l->descends[v] = 2 * shared > before && (shared > 1 || l->core->hosts[v]);
		l->tier[v] -= 2 * l->descends[v];
	}
}

/* A stray cable or host makes a switch seem to be in the tier of its own children. */
static void lift(const struct net *net, uint32_t *tier, uint32_t v)
{
	uint32_t level = 0;

	net_for_each_arc(arc, net, v)
		level += tier[net->to[arc]] == tier[v];
	if (tier[v] != NET_NONE && level > 1 && 2 * level > net_degree(net, v))
		tier[v]++;
}

static uint32_t *tiers_from(const struct core *core, const uint32_t *leaves, uint32_t count)
{
	uint32_t n = core->net->num_nodes;
	g_autofree uint32_t *hops = g_new(uint32_t, n), *order = g_new(uint32_t, n);
	g_autofree uint32_t *shared = g_new0(uint32_t, n);
	g_autofree bool *descends = g_new0(bool, n);
	struct layering l = { core, hops, g_new(uint32_t, n), descends, shared };

	net_search(core->net, leaves, count, NULL, hops, order);
	for (uint32_t i = 0; i < n; i++)
		settle(&l, order[i]);
	for (uint32_t v = 0; v < n; v++)
		lift(core->net, l.tier, v);
	return l.tier;
}

/* A few hosts do not make a leaf: managers hang on spines too. */
uint32_t *tiers_from_hosts(const struct core *core)
{
	g_autofree uint32_t *leaves = g_new(uint32_t, core->net->num_nodes);
	double hosts = 0, squares = 0;
	uint32_t count = 0;

	for (uint32_t v = 0; v < core->net->num_nodes; v++) {
		hosts += core->hosts[v];
		squares += (double)core->hosts[v] * core->hosts[v];
	}
	/* The mean host shares its switch with squares / hosts of them. */
	for (uint32_t v = 0; v < core->net->num_nodes; v++)
		if (4 * hosts * core->hosts[v] >= squares)
			leaves[count++] = v;
	return tiers_from(core, leaves, count);
}

/* From one end of a tree there is one path to each node of the other, and several back. */
uint32_t *tiers_from_node(const struct core *core, uint32_t start)
{
	const struct net *net = core->net;
	uint32_t n = net->num_nodes, count = 0, far;
	g_autofree uint32_t *hops = g_new(uint32_t, n), *order = g_new(uint32_t, n);
	g_autofree uint32_t *paths = g_new0(uint32_t, n), *found = g_new(uint32_t, n);

	net_search(net, &start, 1, NULL, hops, order);
	paths[start] = 1;
	for (uint32_t i = 1; i < n; i++) {
		uint32_t v = order[i];

		net_for_each_arc(arc, net, v)
			if (hops[net->to[arc]] < hops[v])
				paths[v] = MIN(paths[v] + paths[net->to[arc]], 2);
		if (paths[v] == 1)
			found[count++] = hops[v];
	}
	far = most_common(found, count);
	count = 0;
	for (uint32_t v = 0; v < n; v++)
		if (paths[v] == 1 && hops[v] == far)
			found[count++] = v;
	return tiers_from(core, found, count);
}

uint32_t count_tiers(const uint32_t *tier, uint32_t num_nodes)
{
	uint32_t count = 0;

	for (uint32_t v = 0; v < num_nodes; v++)
		if (tier[v] != NET_NONE)
			count = MAX(count, tier[v] + 1);
	return count;
}
