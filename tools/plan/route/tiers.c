// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finds the leaves by their endpoints, and the other tiers from them. */
#include "tiers.h"

static int compare_leafiness(const void *left, const void *right, void *data)
{
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	const struct network *network = data;

	return compare(network->routers[b].endpoints, network->routers[a].endpoints);
}

/* No two leaves are neighbours, so a spine with a few service nodes on it is none. */
static uint32_t find_leaves(const struct network *network, uint32_t *leaves)
{
	g_autofree bool *by_leaf = g_new0(bool, network->num_routers);
	uint32_t count = 0, endpoints = 0;

	for (uint32_t r = 0; r < network->num_routers; r++)
		leaves[r] = r;
	g_qsort_with_data(leaves, network->num_routers, sizeof(*leaves), compare_leafiness,
			  (void *)network);
	for (uint32_t i = 0; i < network->num_routers; i++) {
		uint32_t r = leaves[i];

		if (by_leaf[r] || !network->routers[r].endpoints)
			continue;
		leaves[count++] = r;
		endpoints += network->routers[r].endpoints;
		for_each_channel(c, network, r)
			by_leaf[network->channels[c].to] = true;
	}
	return 4 * endpoints > 3 * network->num_endpoints ? count : 0;
}

uint32_t *tiers_find(const struct network *network)
{
	g_autofree uint32_t *leaves = g_new(uint32_t, network->num_routers);
	g_autofree uint32_t *order = g_new(uint32_t, network->num_routers);
	g_autofree uint32_t *tier = g_new(uint32_t, network->num_routers);
	uint32_t count = find_leaves(network, leaves), level = 0;

	if (!count)
		return NULL;
	network_search(network, leaves, count, tier, order);
	for (uint32_t c = 0; c < network->num_channels; c++)
		level += tier[network->channels[c].from] == tier[network->channels[c].to];
	return 8 * level <= network->num_channels ? g_steal_pointer(&tier) : NULL;
}
