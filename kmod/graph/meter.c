// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What happens between two stretches of work. */
#include "meter.h"

/* Visits between two pauses; a power of two. */
#define PERIOD (1U << 18)

static void grant(struct meter *meter)
{
	u64 visits = PERIOD;

	/* Pausing at multiples of the period makes many short calls pause like one long one. */
	if (meter->paid)
		visits = min_t(u64, PERIOD - (meter->budget->spent & (PERIOD - 1)),
			       meter->budget->left);
	meter->granted = visits;
	meter->credit = visits;
}

void acctopo_meter_start(struct meter *meter, struct acctopo_budget *budget, bool paid)
{
	*meter = (struct meter){ .budget = budget, .paid = paid };
	grant(meter);
}

/* Takes the work done so far from the budget. */
void acctopo_meter_settle(struct meter *meter)
{
	struct acctopo_budget *budget = meter->budget;
	u64 used = meter->granted - meter->credit;

	meter->granted = meter->credit;
	if (!meter->paid)
		return;
	budget->spent += used;
	if (budget->left != U64_MAX)
		budget->left -= min_t(u64, used, budget->left);
}

int acctopo_meter_pause(struct meter *meter)
{
	struct acctopo_budget *budget = meter->budget;

	acctopo_meter_settle(meter);
	graph_yield();
	if (budget->stop && budget->stop(budget))
		meter->err = -EINTR;
	else if (meter->paid && !budget->left)
		meter->err = -ETIME;
	else
		grant(meter);
	return meter->err;
}
