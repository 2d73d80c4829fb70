/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What tables do to the routes between all pairs of endpoints. */
#ifndef ACCTOPO_PLAN_ROUTE_AUDIT_H
#define ACCTOPO_PLAN_ROUTE_AUDIT_H

#include "tables.h"

/* Pairs whose routes end in the same way at the same router. */
struct failure {
	enum fate fate;
	/* NET_NONE for FATE_PARTED. */
	uint32_t at;
	uint64_t pairs;
	/* The terminals of one of them. */
	uint32_t from;
	uint32_t to;
};

/* Pairs are ordered, and a route's length is all its links from one endpoint to the other. */
struct audit {
	uint64_t pairs;
	uint64_t unreachable;
	/* Each struct failure, with most pairs first. */
	GArray *failures;
	/* Over the routes that arrive: the length, and that over the shortest path's. */
	uint32_t max_hops;
	double mean_hops;
	double mean_stretch;
	double max_stretch;
	uint64_t detours;
	/* By channel: how many of those cross it. */
	double *routes;
};

void audit_init(struct audit *audit, const struct tables *tables);
void audit_clear(struct audit *audit);

#define __audit_cleanup __attribute__((__cleanup__(audit_clear)))

/* The uint32_t channels with any load, at most @count, from the highest strain down. */
GArray *busiest_channels(const struct network *network, const double *loads, uint32_t count);

#endif
