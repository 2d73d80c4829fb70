/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Seeded fabrics for jobs to run on, and their distances worked out the obvious way. */
#ifndef ACCTOPO_TESTING_GROUND_H
#define ACCTOPO_TESTING_GROUND_H

#include "plan/gen/gen.h"
#include "plan/job/homes.h"

struct ground {
	struct acctopo_fabric *fabric;
	struct net *net;
	struct paths *paths;
	struct homes homes;
	/* The uint32_t endpoints of the component that has the most, ascending. */
	GArray *endpoints;
};

/* Nodes get their ids in turn. These abort if they fail. */
uint32_t ground_add_node(struct acctopo_fabric *fabric, enum acctopo_kind kind);
void ground_add_link(struct acctopo_fabric *fabric, uint32_t a, uint32_t b, uint32_t mbps,
		     uint32_t latency_ns);

/* Finishes the fabric, and takes it over. */
struct ground *ground_new(struct acctopo_fabric *fabric);
void ground_free(struct ground *ground);

#define __ground_cleanup __attribute__((__cleanup__(ground_cleanup)))

static inline void ground_cleanup(struct ground **ground)
{
	ground_free(*ground);
}

/* What gen makes of @text; @how may be NULL. */
struct ground *ground_generate(const char *text, const struct gen_options *how);

/*
 * Connected, with uneven rates and latencies. With no @switches the endpoints link to each other;
 * else most hang from one switch, some from two, and a few also link to another endpoint.
 * Half of them have one more switch that only a few endpoints link to.
 */
struct ground *ground_random(GRand *random, uint32_t endpoints, uint32_t switches);

/* Switches of random depths, with hosts on each that has no switch below it. */
struct ground *ground_tree(GRand *random, uint32_t switches, uint32_t most_hosts);

/* Every pair of @count endpoints linked, with latencies as a ping between all might find. */
enum pings {
	/* Strewn evenly over a plane. */
	PINGS_PLANE,
	/* In racks and rows, with 10% noise. */
	PINGS_RACKS,
	/* Unrelated, so a detour may be shorter. */
	PINGS_NOISE,
	NUM_PINGS,
};

struct ground *ground_pings(GRand *random, uint32_t count, enum pings kind);

/*
 * A torus of accelerators, with shuffled ids, that has lost a share of the links that a snake
 * through it does not use. The last of the dimensions must be even.
 */
struct ground *ground_damaged_torus(GRand *random, const uint32_t *dims, uint32_t num_dims,
				    double share);

/* By Floyd and Warshall: the ways of all pairs, a row for each node, to g_free(). */
struct way *ground_ways(const struct ground *ground);

/* The greatest distance among some nodes, by a search from each. */
uint32_t ground_diameter(const struct ground *ground, const uint32_t *nodes, uint32_t count);

/* The endpoints in a random order, to g_free(). */
uint32_t *ground_draw(const struct ground *ground, GRand *random);

/* The seed is $SEED or else 1, and is printed. With --long, tests run 20 times the rounds. */
void ground_start(int argc, char **argv);
GRand *ground_seeded(void);
uint32_t ground_rounds(uint32_t rounds);

#endif
