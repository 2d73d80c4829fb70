/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What inspect, whatif and compare all measure, and how they write it. */
#ifndef ACCTOPO_PLAN_FIGURES_H
#define ACCTOPO_PLAN_FIGURES_H

#include "plan/measure/measure.h"

/* The components of a net, in the order of their smallest nodes. */
struct parts {
	const struct net *whole;
	uint32_t count;
	/* By node: its component. */
	uint32_t *of;
	/* The nodes of component i are nodes[first[i]] to nodes[first[i + 1] - 1]. */
	uint32_t *first;
	uint32_t *nodes;
};

struct parts parts_of(const struct net *net);
struct net *parts_net(const struct parts *parts, uint32_t i);
void parts_clear(struct parts *parts);

#define __parts_cleanup __attribute__((__cleanup__(parts_clear)))

/* Of a connected net. */
struct figures {
	const struct net *net;
	uint64_t links;
	struct recognition *recognition;
	struct distances switches;
	struct distances endpoints;
	struct bisection bisection;
};

/* @hint is as for measure_bisection(). */
struct figures figures_of(const struct net *net, const uint8_t *hint, uint64_t effort);
void figures_clear(struct figures *figures);

#define __figures_cleanup __attribute__((__cleanup__(figures_clear)))

/* Between the endpoints, unless there are fewer than two. */
static inline const struct distances *figures_distances(const struct figures *figures)
{
	return figures->bisection.over_switches ? &figures->switches : &figures->endpoints;
}

json_t *bounds_json(struct bounds bounds);
/* The keys from "size" to "bisection"; that has its cuts only with @sides. */
json_t *figures_json(const struct figures *figures, bool sides);

/* Short texts, which last for the statement or block that made them. */
struct phrase {
	char text[96];
};

/* "6", or "5 to 7". */
struct phrase bounds_phrase(struct bounds bounds);
/* The same of Mbit/s, with the unit that suits. */
struct phrase rate_phrase(struct bounds mbps);
/* "3.21", or "about 3.2". */
struct phrase mean_phrase(const struct distances *distances);

#endif
