// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Holds the tables, and follows their routes. */
#include "tables.h"

#define UNKNOWN NET_NONE

static size_t count_entries(const struct network *network)
{
	return (size_t)network->num_routers * network->num_terminals;
}

int tables_init(struct tables *tables, const struct network *network)
{
	uint64_t targets = network->num_terminals;

	*tables = (struct tables){ network };
	if (network->num_endpoints < 2)
		return acctopo_fail(
			-EINVAL,
			"routes need two endpoints, and the fabric has %u; gen adds some with --hosts",
			network->num_endpoints);
	if (targets * network->num_routers > TABLES_MAX_ENTRIES)
		return acctopo_fail(
			-E2BIG, "%u tables of %u destinations are past the limit of %llu entries",
			network->num_routers, network->num_terminals, TABLES_MAX_ENTRIES);
	if (targets * network->num_channels > TABLES_MAX_WORK)
		return acctopo_fail(
			-E2BIG,
			"%u destinations times %u links between switches are past the limit of %llu",
			network->num_terminals, network->num_channels / 2, TABLES_MAX_WORK / 2);
	tables->entries = g_new(struct entry, count_entries(network));
	tables_wipe(tables);
	return 0;
}

void tables_wipe(struct tables *tables)
{
	size_t count = count_entries(tables->network);

	for (size_t i = 0; i < count; i++)
		tables->entries[i] = (struct entry){ FATE_NO_ENTRY };
}

void tables_clear(struct tables *tables)
{
	g_clear_pointer(&tables->entries, g_free);
}

uint32_t tables_lanes(const struct tables *tables)
{
	size_t count = count_entries(tables->network);
	uint32_t last = 0;

	for (size_t i = 0; i < count; i++)
		last = MAX(last, (uint32_t)tables->entries[i].lane);
	return last + 1;
}

uint32_t tables_port(const struct tables *tables, uint32_t router, uint32_t terminal)
{
	uint32_t way = tables_column(tables, terminal)[router].way;

	if (way == FATE_ARRIVES)
		return tables->network->terminals[terminal].exit;
	return is_fate(way) ? ACCTOPO_NO_PORT : tables->network->channels[way].port;
}

uint32_t tables_way(const struct network *network, uint32_t router, uint32_t terminal,
		    uint32_t port)
{
	for_each_channel(c, network, router)
		if (network->channels[c].port == port)
			return c;
	for_each_terminal(t, network, router)
		if (network->terminals[t].exit == port)
			return t == terminal ? FATE_ARRIVES : FATE_ASTRAY;
	return FATE_DEAD_PORT;
}

void funnel_init(struct funnel *funnel, const struct network *network)
{
	*funnel = (struct funnel){
		.network = network,
		.order = g_new(uint32_t, network->num_routers),
		.hops = g_new(uint32_t, network->num_routers),
		.flow = g_new(double, network->num_routers),
	};
}

void funnel_clear(struct funnel *funnel)
{
	g_free(funnel->order);
	g_free(funnel->hops);
	g_free(funnel->flow);
}

/* Go on to a router whose fate is known. The way there is kept at the end of order[]. */
static void follow(struct funnel *funnel, uint32_t r, uint32_t goal)
{
	const struct network *network = funnel->network;
	uint32_t top = network->num_routers, hops;

	while (funnel->hops[r] == UNKNOWN) {
		uint32_t next = funnel_next(funnel, r);

		if (next != goal && !network->routers[next].forwards) {
			funnel->hops[r] = FATE_ASTRAY;
			break;
		}
		/* Which stands if the route comes back here. */
		funnel->hops[r] = FATE_CIRCLES;
		funnel->order[--top] = r;
		r = next;
	}
	for (hops = funnel->hops[r]; top < network->num_routers; top++) {
		r = funnel->order[top];
		if (!is_fate(hops)) {
			funnel->order[funnel->count++] = r;
			hops++;
		}
		funnel->hops[r] = hops;
	}
}

void funnel_trace(struct funnel *funnel, const struct tables *tables, uint32_t terminal)
{
	const struct network *network = funnel->network;
	uint32_t goal = network->terminals[terminal].router;

	funnel->column = tables_column(tables, terminal);
	funnel->count = 0;
	for (uint32_t r = 0; r < network->num_routers; r++) {
		funnel->hops[r] = is_fate(funnel->column[r].way) ? funnel->column[r].way : UNKNOWN;
		funnel->flow[r] = network->routers[r].endpoints;
	}
	if (funnel->hops[goal] == FATE_ARRIVES) {
		funnel->hops[goal] = 0;
		funnel->order[funnel->count++] = goal;
	}
	for (uint32_t r = 0; r < network->num_routers; r++)
		if (funnel->hops[r] == UNKNOWN)
			follow(funnel, r, goal);
}

void funnel_pour(struct funnel *funnel, double *loads)
{
	for (uint32_t i = funnel->count; i-- > 1;) {
		uint32_t r = funnel->order[i];

		funnel->flow[funnel_next(funnel, r)] += funnel->flow[r];
		if (loads)
			loads[funnel->column[r].way] += funnel->flow[r];
	}
}

double peak_strain(const struct network *network, const double *loads)
{
	double peak = 0;

	for (uint32_t c = 0; c < network->num_channels; c++)
		peak = MAX(peak, loads[c] * network->channels[c].slowness);
	return peak;
}
