/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The ways that a job's traffic takes, found on demand and never for all pairs. */
#ifndef ACCTOPO_JOB_PATHS_H
#define ACCTOPO_JOB_PATHS_H

#include "plan/net.h"

/*
 * A breadth-first search that goes a level at a time and costs only what it reaches. Its
 * last level is order[level] to order[reached - 1], all @depth hops away.
 */
struct sweep {
	uint32_t *hops;
	/* The least latency among the ways with that many hops. */
	int64_t *latency;
	uint32_t *order;
	uint32_t reached;
	uint32_t level;
	uint32_t depth;
};

/* The part of a flow that crosses an arc. */
struct share {
	uint32_t arc;
	double part;
};

struct way {
	uint32_t hops;
	int64_t latency;
};

struct paths {
	const struct net *net;
	uint32_t *component;
	uint32_t num_components;
	/* Endpoints forward only in a component whose switches alone do not join them all. */
	bool *forwards;
	/* It forwards, and reaches every endpoint of its component. */
	bool *central;
	/* Of each arc, with a stand-in for what its links do not state. */
	uint64_t *mbps;
	uint32_t *latency;
	uint32_t least_latency;
	uint32_t most_latency;
	/* How many of the links that count state no rate, and no latency. */
	uint32_t num_links;
	uint32_t without_mbps;
	uint32_t without_latency;
	/* Arcs looked at so far. Searches are limited by this, so that answers repeat. */
	uint64_t work;
	/* For any caller, until the next call that finds a way. */
	struct sweep sweep;
	/* The struct share of the last paths_route(). */
	GArray *shares;
	struct sweep back;
	double *flow;
};

/*
 * @mbps and @latency_ns stand in for links that state none. If 0, the worst that any
 * link states does, or else 1, so that rates count links and latencies count hops.
 */
struct paths *paths_new(const struct net *net, uint32_t mbps, uint32_t latency_ns);
void paths_free(struct paths *paths);

#define __paths_cleanup __attribute__((__cleanup__(paths_cleanup)))

static inline void paths_cleanup(struct paths **paths)
{
	paths_free(*paths);
}

/* Start paths->sweep at @v, and take it a level further; false if that level is empty. */
void paths_start(struct paths *paths, uint32_t v);
bool paths_advance(struct paths *paths);

/* The arc from an endpoint to the one switch that is its only neighbour, or NET_NONE. */
uint32_t paths_access(const struct paths *paths, uint32_t v);

/* The latency between two nodes of a component; any value from @limit up if it is no less. */
int64_t paths_latency(struct paths *paths, uint32_t from, uint32_t to, int64_t limit);

/*
 * Route a flow over the fewest hops, into paths->shares. Where several switches lead on,
 * it spreads over them by the rates of their links; otherwise it takes the one way of
 * least latency. The nodes must be endpoints or central, and in one component.
 */
struct way paths_route(struct paths *paths, uint32_t from, uint32_t to);

#endif
