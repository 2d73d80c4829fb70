/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What is left of a component when some of its links or nodes fail. */
#ifndef ACCTOPO_PLAN_OUTAGE_H
#define ACCTOPO_PLAN_OUTAGE_H

#include "figures.h"

struct outage {
	/* The piece with the most endpoints; NULL, with no figures, if every node has failed. */
	struct net *net;
	struct figures figures;
	/* The uint32_t ids of the other nodes that have not failed, and how many are endpoints. */
	GArray *cut_off;
	uint32_t endpoints_cut_off;
};

/*
 * The component of @after, among those that @before falls into, with the most endpoints and then
 * nodes; NET_NONE if every node has failed.
 */
uint32_t main_piece(const struct net *before, const struct parts *after);

/* @after holds the components of the whole fabric, now that it has been changed in place. */
struct outage outage_of(const struct figures *before, const struct parts *after, uint64_t effort);
void outage_clear(struct outage *outage);

#define __outage_cleanup __attribute__((__cleanup__(outage_clear)))

struct spread {
	double min;
	double sum;
	double max;
};

/* The outages of many trials. Distances are those of figures_distances(). */
struct trials {
	double share;
	uint32_t links;
	uint32_t count;
	uint32_t count_with_cut_off;
	struct spread endpoints_cut_off;
	struct spread diameter_lower;
	struct spread diameter_upper;
	struct spread mean_distance;
	bool mean_is_estimate;
	struct spread bisection_lower;
	struct spread bisection_upper;
};

/*
 * Fail a @share of the links of @before, never a host's cable, @count times over. They are
 * links of @fabric, which ends up as it was.
 */
struct trials run_trials(struct acctopo_fabric *fabric, const struct figures *before, double share,
			 uint32_t count, GRand *rand);

#endif
