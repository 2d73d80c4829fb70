/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Coordinates for the nodes of a damaged product, grown from one node. */
#ifndef ACCTOPO_PLAN_LATTICE_H
#define ACCTOPO_PLAN_LATTICE_H

#include "core.h"

/* The size of a line that has no ends. */
#define ENDLESS 0

/* A move to another coordinate in one dimension. */
struct step {
	uint32_t dim;
	int32_t to;
};

/* A node at the origin, and the factors that its links show: cliques and endless lines. */
struct seed {
	uint32_t node;
	uint32_t num_dims;
	struct factor dims[MAX_DIMS];
	/* To each of its neighbours. */
	struct step *steps;
};

/* Some struct seed, the most promising first. */
GArray *find_seeds(const struct net *net);

enum placing {
	UNPLACED,
	/* Follows from the seed, if no link is a stray. */
	DEDUCED,
	GUESSED,
};

struct lattice {
	const struct net *net;
	uint32_t num_dims;
	struct factor dims[MAX_DIMS];
	/* By node: enum placing, and num_dims coordinates. */
	uint8_t *placing;
	int32_t *coordinates;
	uint32_t num_placed;

	/* The rest is private. A hash of each node's coordinates, and the set of those in use. */
	uint64_t *keys;
	GHashTable *taken;
	/* Unplaced nodes that have gained a placed neighbour, and placed ones that may have some. */
	GQueue waiting;
	bool *is_waiting;
	GQueue frontier;
	/* Room for the neighbours of a position, and for those of a node. */
	struct step *steps;
	uint32_t *voters;
	bool guessing;
	/* Growth ends when either runs out, which is soon in what is no product. */
	int64_t credit;
	int64_t work_left;
};

static inline int32_t *lattice_at(const struct lattice *lattice, uint32_t v)
{
	return &lattice->coordinates[(size_t)v * lattice->num_dims];
}

/* Start with the seed at @origin and its neighbours around it, in a product of @dims. */
void lattice_init(struct lattice *lattice, const struct net *net, const struct seed *seed,
		  const struct factor *dims, const int32_t *origin);
void lattice_clear(struct lattice *lattice);

#define __lattice_cleanup __attribute__((__cleanup__(lattice_clear)))

/* Place what can be deduced; with @guess, go on from a guess wherever that ends. */
void lattice_grow(struct lattice *lattice, bool guess);
/* Take out the nodes that have no more links that fit than links that do not. True if any. */
bool lattice_evict(struct lattice *lattice);

#endif
