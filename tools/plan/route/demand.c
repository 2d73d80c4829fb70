// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Lays a matrix of traffic on the routes. */
#include <string.h>

#include "demand.h"

static uint32_t router_of_row(const struct demand *demand, const struct network *network,
			      uint32_t row)
{
	return network->terminals[demand->terminals[row]].router;
}

void demand_trace(const struct demand *demand, struct funnel *funnel, const struct tables *tables,
		  uint32_t column)
{
	funnel_trace(funnel, tables, demand->terminals[column]);
	memset(funnel->flow, 0, funnel->network->num_routers * sizeof(*funnel->flow));
	for (uint32_t row = 0; row < demand->matrix->size; row++)
		funnel->flow[router_of_row(demand, funnel->network, row)] +=
			matrix_at(demand->matrix, row, column);
}

double *demand_loads(const struct demand *demand, const struct tables *tables, double *lost)
{
	double *loads = g_new0(double, tables->network->num_channels + 1);
	struct funnel funnel __funnel_cleanup;

	*lost = 0;
	funnel_init(&funnel, tables->network);
	for (uint32_t column = 0; column < demand->matrix->size; column++) {
		demand_trace(demand, &funnel, tables, column);
		funnel_pour(&funnel, loads);
		for (uint32_t r = 0; r < tables->network->num_routers; r++)
			*lost += is_fate(funnel.hops[r]) ? funnel.flow[r] : 0;
	}
	return loads;
}

static void admit(struct herd *herd, struct elephant flow)
{
	for (uint32_t i = 0; i < NUM_ELEPHANTS; i++) {
		struct elephant there = herd->flows[i];

		if (flow.amount > there.amount) {
			herd->flows[i] = flow;
			flow = there;
		}
	}
}

struct herd *demand_elephants(const struct demand *demand, const struct tables *tables,
			      const GArray *channels)
{
	const struct network *network = tables->network;
	g_autofree struct herd **herd_of = g_new0(struct herd *, network->num_channels + 1);
	struct herd *herds = g_new0(struct herd, channels->len + 1);
	struct funnel funnel __funnel_cleanup;

	for (guint i = 0; i < channels->len; i++)
		herd_of[g_array_index(channels, uint32_t, i)] = &herds[i];
	funnel_init(&funnel, network);
	for (uint32_t column = 0; column < demand->matrix->size; column++) {
		funnel_trace(&funnel, tables, demand->terminals[column]);
		for (uint32_t row = 0; row < demand->matrix->size; row++) {
			struct elephant flow = { demand->terminals[row], demand->terminals[column],
						 matrix_at(demand->matrix, row, column) };
			uint32_t r = router_of_row(demand, network, row);

			if (!flow.amount || is_fate(funnel.hops[r]))
				continue;
			for (; funnel.hops[r]; r = funnel_next(&funnel, r))
				if (herd_of[funnel.column[r].way])
					admit(herd_of[funnel.column[r].way], flow);
		}
	}
	return herds;
}
