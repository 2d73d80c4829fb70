/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Who sends what to whom in each step of a collective. Steps are made on demand. */
#ifndef ACCTOPO_COLLECTIVE_SCHEDULE_H
#define ACCTOPO_COLLECTIVE_SCHEDULE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum collective_op {
	OP_ALLREDUCE,
	OP_BROADCAST,
	OP_REDUCE,
	OP_GATHER,
	OP_SCATTER,
	OP_ALLGATHER,
	OP_REDUCE_SCATTER,
	NUM_OPS,
};

enum algorithm {
	ALGORITHM_RING,
	ALGORITHM_HALVING_DOUBLING,
	ALGORITHM_TREE,
	ALGORITHM_HIERARCHICAL,
	NUM_ALGORITHMS,
};

/* NULL past the last. */
const char *op_name(unsigned int op);
const char *algorithm_name(unsigned int algorithm);

/*
 * Every rank has a buffer of @bytes, of which block r, from block_start(r), is rank r's
 * part. Rank 0 is the root.
 */
struct collective {
	enum collective_op op;
	uint64_t bytes;
	uint32_t num_ranks;
	/* For the hierarchy: whether a rank is the first of its group. Rank 0 is. */
	const bool *leads;
};

/* Where part @i starts, if @bytes are cut into @parts as evenly as can be. */
uint64_t block_start(uint64_t bytes, uint32_t parts, uint32_t i);

/* The transfers of a step all read before any of them writes. */
struct transfer {
	uint32_t from;
	uint32_t to;
	uint64_t offset;
	uint64_t bytes;
	/* Add to what the receiver has there, rather than replace it. */
	bool add;
};

struct schedule;

struct schedule *schedule_new(const struct collective *collective, enum algorithm algorithm);
void schedule_free(struct schedule *schedule);

uint32_t schedule_steps(const struct schedule *schedule);

/* Set @transfers to the struct transfer of a step. */
void schedule_step(const struct schedule *schedule, uint32_t step, GArray *transfers);

/*
 * The same for timing, from step 0 on. Returns how many steps the transfers stand for: a
 * pipeline keeps one pace, that of all its hops carrying its largest piece.
 */
uint32_t schedule_pace(const struct schedule *schedule, uint32_t step, GArray *transfers);

#endif
