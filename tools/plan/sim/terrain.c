// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The distances in a fabric, and the groups of a dragonfly. */
#include "plan/route/shape.h"
#include "sim.h"

static int measure(struct terrain *terrain, uint32_t *diameter)
{
	const struct network *network = terrain->network;
	g_autofree uint32_t *order = g_new(uint32_t, network->num_routers);
	g_autofree uint32_t *hops = g_new(uint32_t, network->num_routers);
	const struct router *routers = network->routers;

	for (uint32_t goal = 0; goal < network->num_routers; goal++) {
		uint32_t reached = network_search(network, &goal, 1, hops, order);

		*diameter = MAX(*diameter, hops[order[reached - 1]]);
		for (uint32_t r = 0; r < network->num_routers; r++) {
			terrain->hops[goal * network->num_routers + r] = hops[r];
			if (hops[r] == NET_NONE && routers[r].endpoints && routers[goal].endpoints)
				return acctopo_fail(
					-EINVAL,
					"no path joins nodes %u and %u, and the model needs one between all endpoints",
					routers[goal].node->id, routers[r].node->id);
		}
	}
	return 0;
}

static void find_groups(struct terrain *terrain)
{
	const struct network *network = terrain->network;
	struct shape shape __shape_cleanup;
	uint32_t groups;

	if (!shape_find(&shape, network) || !shape.recognition->group ||
	    !g_str_has_prefix(shape.recognition->family, "dragonfly"))
		return;
	groups = shape.recognition->num_groups;
	terrain->group = g_new(uint32_t, network->num_routers);
	for (uint32_t r = 0; r < network->num_routers; r++) {
		uint32_t v = shape.node[r];

		terrain->group[r] = v == NET_NONE ? 0 : shape.recognition->group[v];
		if (terrain->group[r] == NET_NONE)
			return;
	}
	terrain->num_groups = groups;
	terrain->globals = g_new0(GArray *, groups * groups);
	for (uint32_t c = 0; c < network->num_channels; c++) {
		const struct channel *channel = &network->channels[c];
		GArray **between = &terrain->globals[terrain->group[channel->from] * groups +
						     terrain->group[channel->to]];

		if (!*between)
			*between = g_array_new(FALSE, FALSE, sizeof(uint32_t));
		g_array_append_val(*between, c);
	}
}

int terrain_init(struct terrain *terrain, const struct network *network, uint32_t k, uint32_t seed)
{
	uint32_t routers = network->num_routers, diameter = 0, count = 0;
	int err;

	*terrain = (struct terrain){ network, seed, .k = k };
	if (network->num_endpoints < 2)
		return acctopo_fail(
			-EINVAL,
			"traffic needs two endpoints, and the fabric has %u; gen adds some with --hosts",
			network->num_endpoints);
	if (routers > SIM_MAX_ROUTERS)
		return acctopo_fail(-E2BIG, "%u switches are past the model's limit of %u", routers,
				    SIM_MAX_ROUTERS);
	terrain->hops = g_new(uint16_t, routers * routers);
	terrain->paths = g_new0(GArray *, routers * routers);
	terrain->home = g_new(uint32_t, network->num_endpoints);
	for (uint32_t t = 0; t < network->num_terminals; t++)
		if (network->terminals[t].is_endpoint)
			terrain->home[count++] = network->terminals[t].router;
	err = measure(terrain, &diameter);
	if (err)
		return err;
	find_groups(terrain);

	/* A detour is three shortest paths at most, and the two global links between them. */
	terrain->max_hops = (terrain->num_groups ? 3 * diameter + 2 : diameter + SIM_SLACK) + 1;
	if (terrain->max_hops > SIM_MAX_HOPS)
		return acctopo_fail(-E2BIG,
				    "routes of up to %u hops are past the model's limit of %u",
				    terrain->max_hops, SIM_MAX_HOPS);
	return 0;
}

static void free_arrays(GArray **arrays, uint32_t side)
{
	for (uint32_t i = 0; arrays && i < side * side; i++)
		g_clear_pointer(&arrays[i], g_array_unref);
	g_free(arrays);
}

void terrain_clear(struct terrain *terrain)
{
	free_arrays(terrain->paths, terrain->network->num_routers);
	free_arrays(terrain->globals, terrain->num_groups);
	g_free(terrain->group);
	g_free(terrain->home);
	g_free(terrain->hops);
}
