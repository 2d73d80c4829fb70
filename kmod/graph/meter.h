/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Counts work, so that every long loop yields, can be stopped and keeps to its budget. */
#ifndef ACCTOPO_GRAPH_METER_H
#define ACCTOPO_GRAPH_METER_H

#include "graph.h"

/* Edge visits between two pauses. */
#define METER_PERIOD (1U << 17)

/* Returns 0, or -EINTR if the caller should stop. */
static inline int meter_pause(struct acctopo_budget *budget)
{
	graph_yield();
	return budget->stop && budget->stop(budget) ? -EINTR : 0;
}

/* Counts work that the budget does not pay for in *@clock. Returns 0 or -EINTR. */
static inline int meter_tick(struct acctopo_budget *budget, u32 *clock, u32 visits)
{
	*clock += visits;
	if (*clock < METER_PERIOD)
		return 0;
	*clock = 0;
	return meter_pause(budget);
}

/* Pays for work. Returns 0, -ETIME or -EINTR. */
static inline int meter_spend(struct acctopo_budget *budget, u32 visits)
{
	u64 before = budget->spent;

	if (budget->left < visits) {
		budget->left = 0;
		return -ETIME;
	}
	if (budget->left != U64_MAX)
		budget->left -= visits;
	budget->spent += visits;
	return (before ^ budget->spent) < METER_PERIOD ? 0 : meter_pause(budget);
}

#endif
