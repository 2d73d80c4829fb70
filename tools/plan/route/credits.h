/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Which buffers wait for which. A packet that holds a lane of one channel waits for credits in
 * the next of its route, and a cycle of such waits can stop all traffic for good.
 */
#ifndef ACCTOPO_PLAN_ROUTE_CREDITS_H
#define ACCTOPO_PLAN_ROUTE_CREDITS_H

#include "tables.h"

struct credits {
	const struct tables *tables;
	uint32_t lanes;
	/* For each lane of each channel, what it waits for; or NULL. */
	GArray **waits;
	/* By router, while a terminal is counted. */
	bool *seen;
};

/* Of the routes between endpoints. */
void credits_init(struct credits *credits, const struct tables *tables);
void credits_clear(struct credits *credits);

/* Take out the routes to a terminal with -1 before they change, and put them in with 1 after. */
void credits_count(struct credits *credits, uint32_t terminal, int sign);

/* A buffer in a credit loop, and a terminal whose routes make it wait for the next. */
struct loop_step {
	uint32_t channel;
	uint32_t lane;
	uint32_t terminal;
};

/* The struct loop_step of one loop, or NULL if there is none. */
GArray *credits_find_loop(const struct credits *credits);
GArray *tables_credit_loop(const struct tables *tables);

#endif
