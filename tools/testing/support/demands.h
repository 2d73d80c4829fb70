/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Seeded demands between blocks, for the tests and benchmark of rewire. */
#ifndef ACCTOPO_TESTING_DEMANDS_H
#define ACCTOPO_TESTING_DEMANDS_H

#include "plan/matrix/matrix.h"

enum demand_kind {
	DEMAND_UNIFORM,
	DEMAND_GRAVITY,
	DEMAND_LOG_NORMAL,
	/* Each block with both of its neighbours, in a random order. */
	DEMAND_RING,
	/* The kinds from here on cannot always come near the port bound. */
	DEMAND_ONE_WAY_RING,
	DEMAND_SPARSE,
	NUM_DEMAND_KINDS,
};

extern const char *const demand_kind_names[NUM_DEMAND_KINDS];

struct matrix demand_draw(enum demand_kind kind, uint32_t blocks, uint32_t seed);

#endif
