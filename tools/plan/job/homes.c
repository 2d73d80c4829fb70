// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Sorts endpoints into leaves and groups. */
#include "homes.h"

static GArray *switches_of(const struct net *net, uint32_t v)
{
	GArray *switches = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	net_for_each_arc(arc, net, v) {
		if (net_is_switch(net, net->to[arc]))
			g_array_append_val(switches, net->to[arc]);
	}
	return switches;
}

static void find_leaf(struct homes *homes, const struct net *net, GHashTable *leaves, uint32_t v)
{
	g_autoptr(GArray) switches = switches_of(net, v);
	g_autoptr(GBytes) key = g_bytes_new(switches->data, switches->len * sizeof(uint32_t));
	void *known;

	if (!switches->len)
		return;
	if (g_hash_table_lookup_extended(leaves, key, NULL, &known)) {
		homes->leaf[v] = GPOINTER_TO_UINT(known);
		return;
	}
	homes->leaf[v] = homes->num_leaves++;
	g_hash_table_insert(leaves, g_bytes_ref(key), GUINT_TO_POINTER(homes->leaf[v]));
	for (guint i = 0; i < switches->len; i++)
		homes->uplink_mbps[homes->leaf[v]] +=
			homes->access_mbps[g_array_index(switches, uint32_t, i)];
}

static void find_leaves(struct homes *homes, const struct paths *paths)
{
	const struct net *net = paths->net;
	g_autoptr(GHashTable) leaves = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
							     (GDestroyNotify)g_bytes_unref, NULL);

	for (uint32_t v = 0; v < net->num_nodes; v++) {
		homes->leaf[v] = NET_NONE;
		net_for_each_arc(arc, net, v) {
			if (net_is_switch(net, net->to[arc]))
				homes->access_mbps[v] += paths->mbps[arc];
		}
	}
	for (uint32_t v = 0; v < net->num_nodes; v++)
		if (net_is_endpoint(net, v))
			find_leaf(homes, net, leaves, v);
}

void homes_init(struct homes *homes, const struct paths *paths)
{
	uint32_t size = paths->net->num_nodes + 1;

	*homes = (struct homes){
		.leaf = g_new(uint32_t, size),
		.access_mbps = g_new0(uint64_t, size),
		.uplink_mbps = g_new0(uint64_t, size),
	};
	find_leaves(homes, paths);
	homes_find_groups(homes, paths);
}

void homes_free(struct homes *homes)
{
	g_free(homes->leaf);
	g_free(homes->group);
	g_free(homes->access_mbps);
	g_free(homes->uplink_mbps);
}
