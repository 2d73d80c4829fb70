// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Folds hosts into their switches, which leaves a fat-tree a fifteenth of its nodes. */
#include "trunk.h"

uint32_t count_members(const struct net *net, member_fn *is_member)
{
	uint32_t count = 0;

	for (uint32_t v = 0; v < net->num_nodes; v++)
		count += is_member(net, v);
	return count;
}

static bool is_tip(const struct net *net, uint32_t v)
{
	return net_degree(net, v) == 1 && net->num_nodes > 2;
}

struct trunk trunk_of(const struct net *whole, member_fn *is_member)
{
	struct trunk t = { whole, NULL, is_member, count_members(whole, is_member) };
	uint32_t count = 0;

	t.anchor = g_new(uint32_t, whole->num_nodes);
	t.node = g_new(uint32_t, whole->num_nodes);
	for (uint32_t v = 0; v < whole->num_nodes; v++) {
		if (is_tip(whole, v))
			continue;
		t.anchor[v] = count;
		t.node[count++] = v;
	}
	t.net = net_subnet(whole, t.node, count);
	t.weight = g_new0(uint32_t, count);
	t.tips = g_new0(uint32_t, count);
	for (uint32_t v = 0; v < whole->num_nodes; v++) {
		if (is_tip(whole, v))
			t.anchor[v] = t.anchor[whole->to[whole->first[v]]];
		t.weight[t.anchor[v]] += is_member(whole, v);
		t.tips[t.anchor[v]] += is_member(whole, v) && is_tip(whole, v);
	}
	return t;
}

void trunk_clear(struct trunk *trunk)
{
	net_free(trunk->net);
	g_free(trunk->anchor);
	g_free(trunk->node);
	g_free(trunk->weight);
	g_free(trunk->tips);
}
