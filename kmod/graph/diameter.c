// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Which step narrows a diameter when. core.h explains the terms. */
#include "core.h"

/* Pruning by pairs takes about so many passes over the core when it succeeds. */
#define PAIRS_PASSES 256

static int search_the_rest(struct core *core)
{
	u32 total = core->num_sources;
	int err = 0;

	while (!err && !core_is_solved(core)) {
		core->meter.budget->percent = 100 * (total - core->num_sources) / total;
		if (min_t(u32, core->num_sources, ROW_BITS) > core->max)
			err = acctopo_core_sweep(core);
		else
			err = acctopo_core_search(core, core->open[core->num_sources - 1]);
	}
	return err;
}

static int solve(struct core *core, const struct acctopo_graph *graph, u32 index)
{
	int err = acctopo_core_reduce(core, graph, index);

	if (!err && !core_is_solved(core))
		err = acctopo_core_prune_by_sums(core);
	if (!err && !core_is_solved(core) && core_passes(core, core->num_sources) > PAIRS_PASSES)
		err = acctopo_core_prune_by_pairs(core);
	return err ?: search_the_rest(core);
}

int acctopo_graph_narrow(const struct acctopo_graph *graph, u32 index, u32 *min, u32 *max,
			 struct acctopo_budget *budget)
{
	struct core core = { .min = *min, .max = *max };
	int err;

	if (*min == *max)
		return 0;
	if (!budget->left)
		return -ETIME;
	budget->percent = 0;
	acctopo_meter_start(&core.meter, budget, true);
	err = solve(&core, graph, index);
	acctopo_meter_settle(&core.meter);
	acctopo_core_free(&core);
	*min = core.min;
	*max = err ? core.max : core.min;
	return *min == *max ? 0 : err;
}
