/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The figures of a connected net: distances, bisection and weak points. */
#ifndef ACCTOPO_PLAN_MEASURE_H
#define ACCTOPO_PLAN_MEASURE_H

#include "plan/recognise/recognise.h"

/* Both are proved. */
struct bounds {
	uint64_t lower;
	uint64_t upper;
};

/* Arc visits that one figure may cost, a second or two's worth; and that of one trial in many. */
#define EFFORT_FULL 1000000000ULL
#define EFFORT_TRIAL (EFFORT_FULL / 16)

/* net_is_switch() or net_is_endpoint(). */
typedef bool member_fn(const struct net *net, uint32_t v);

uint32_t count_members(const struct net *net, member_fn *is_member);

/* In hops, along any nodes. All else is 0 if there are fewer than two members. */
struct distances {
	uint32_t members;
	struct bounds diameter;
	double mean;
	/* Unless 0, the mean is an estimate from so many random starting points. */
	uint32_t sampled;
};

struct distances measure_distances(const struct net *net, member_fn *is_member, uint64_t effort);

/* The least capacity between two halves. */
struct cut {
	struct bounds capacity;
	/* By node, 0 or 1: a cut with the upper bound as its capacity. */
	uint8_t *side;
};

struct bisection {
	/* With fewer than two endpoints, it is the switches that are halved. */
	bool over_switches;
	struct cut links;
	/* Its side is NULL unless every link has a rate. */
	struct cut mbps;
};

/* @hint, unless NULL, is a side for each node to try as well. */
struct bisection measure_bisection(const struct net *net, const struct recognition *recognition,
				   const uint8_t *hint, uint64_t effort);
void bisection_clear(struct bisection *bisection);

#define __bisection_cleanup __attribute__((__cleanup__(bisection_clear)))

/* Whether a node has one neighbour, and is of a kind that is meant to hang on it. */
bool hangs_by_design(const struct net *net, const struct recognition *recognition, uint32_t v);

/* Of what is left without the nodes that hang by design. */
struct weak_points {
	/* The fewest links that split it; 0 if it is a single node. */
	struct bounds connectivity;
	/* uint32_t[2] and uint32_t, ascending. */
	GArray *bridges;
	GArray *articulations;
};

struct weak_points measure_weak_points(const struct net *net, const struct recognition *recognition,
				       uint64_t effort);
void weak_points_clear(struct weak_points *weak);

#define __weak_points_cleanup __attribute__((__cleanup__(weak_points_clear)))

#endif
