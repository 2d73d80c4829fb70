/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The nodes of a ring as a tour problem. */
#ifndef ACCTOPO_RING_CITIES_H
#define ACCTOPO_RING_CITIES_H

#include "plan/job/paths.h"
#include "tour.h"

/* Up to this many cities, their costs are kept in a table. */
#define CITIES_TABLE_LIMIT 2048

/*
 * The endpoints that hang from one switch are visited in a row, so they are one city, whose
 * site is that switch. Any other endpoint is a city and its own site. Costs are latencies.
 */
struct cities {
	struct tour_problem problem;
	struct paths *paths;
	uint32_t *site;
	/* For each node of the net, the city that it is the site of, or NET_NONE. */
	uint32_t *city_at;
	/* What any ring spends between endpoints and their sites. */
	int64_t access_latency;
};

/* Cities are numbered as the nodes first mention them. */
void cities_init(struct cities *cities, struct paths *paths, const uint32_t *nodes, uint32_t count);
void cities_free(struct cities *cities);

/* Make the near lists and, if it is within the limit, the table. */
void cities_measure(struct cities *cities);

/* Sort the nodes by the places of their cities in @tour, and else leave their order. */
void cities_arrange(const struct cities *cities, const uint32_t *tour, uint32_t *nodes,
		    uint32_t count);

/* A walk round a tree of shortest ways: the best tour, if the fabric is a tree. */
void cities_walk(struct cities *cities, uint32_t *tour);

/* A lower bound on tours that needs no table. */
int64_t cities_spanning_bound(struct cities *cities);

/* Close the gaps of a tour, so that each hop is a link. False, with no change, if it does not. */
bool cities_make_physical(const struct cities *cities, uint32_t *tour, GRand *random);

/* Trade latency for a higher rate, up to @mbps_bound. */
void cities_widen(struct cities *cities, uint32_t *tour, double mbps_bound, GRand *random);

#endif
