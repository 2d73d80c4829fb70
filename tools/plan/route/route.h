/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Computing forwarding tables. */
#ifndef ACCTOPO_PLAN_ROUTE_H
#define ACCTOPO_PLAN_ROUTE_H

#include "tables.h"

enum route_algorithm {
	ROUTE_AUTO,
	ROUTE_DMODK,
	ROUTE_UPDOWN,
	ROUTE_DIMENSION_ORDER,
	ROUTE_MINIMAL,
	ROUTE_BALANCED,
};

/* NULL past the last. */
const char *route_algorithm_name(unsigned int algorithm);

struct routing {
	/* ROUTE_AUTO is replaced by what it picks. */
	enum route_algorithm algorithm;
	/* The most lanes. 0 is one, but for minimal and dimension-order as many as they need. */
	uint32_t lanes;
	/* Set if those two need more, and so may deadlock. */
	bool short_of_lanes;
};

/* Fill empty tables. Fails if the algorithm does not apply to the fabric. */
int route_compute(struct tables *tables, struct routing *routing);

#endif
