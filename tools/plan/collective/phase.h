/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The patterns that all schedules are made of. */
#ifndef ACCTOPO_COLLECTIVE_PHASE_H
#define ACCTOPO_COLLECTIVE_PHASE_H

#include "schedule.h"

/* Member i is ranks[i], and its part of the buffer is from cuts[i] up to cuts[i + 1]. */
struct team {
	uint32_t size;
	uint32_t *ranks;
	uint64_t *cuts;
};

/* Each hands data out, starting from member 0 or, to allgather, from all members. */
enum pattern {
	RING_SCATTER,
	RING_BROADCAST,
	RING_ALLGATHER,
	TREE_SCATTER,
	TREE_BROADCAST,
	/* For a power of two. */
	DOUBLING_ALLGATHER,
};

/*
 * Teams that follow a pattern side by side. Run backward, a scatter gathers, a broadcast
 * reduces, and an allgather is a reduce-scatter.
 */
struct phase {
	enum pattern pattern;
	bool backward;
	/* Of the whole buffer, which is what a broadcast sends. */
	uint64_t bytes;
	uint32_t largest_team;
	GArray *teams;
};

uint32_t phase_steps(const struct phase *phase);

/* These append as schedule_step() and schedule_pace() set. */
void phase_step(const struct phase *phase, uint32_t step, GArray *transfers);
uint32_t phase_pace(const struct phase *phase, uint32_t step, GArray *transfers);

#endif
