// SPDX-License-Identifier: GPL-2.0 OR MIT
/* How near rewire comes to the port bound, beside the uniform mesh, over many seeded demands. */
#include <stdio.h>
#include <time.h>

#include "plan/rewire/rewire.h"
#include "testing/support/demands.h"

#define LEAST_SHARE 0.94

/* With @targeted, the worst must reach LEAST_SHARE. None may ever be below the mesh. */
static bool run(enum demand_kind kind, uint32_t blocks, uint32_t ports, uint32_t seeds,
		bool targeted)
{
	double worst = 1, mean = 0, mesh = 0, moved = 0;
	clock_t start = clock();
	struct wiring present;
	bool ok = true;

	wiring_mesh(&present, blocks, ports);
	for (uint32_t seed = 0; seed < seeds; seed++) {
		struct matrix demand __matrix_cleanup = demand_draw(kind, blocks, seed);
		struct rewire_plan plan;

		rewire_plan(&demand, ports, &present, &plan);
		worst = MIN(worst, plan.throughput / plan.port_bound);
		mean += plan.throughput / plan.port_bound;
		mesh += plan.mesh_throughput / plan.port_bound;
		ok &= plan.throughput >= plan.mesh_throughput;
		for_each_pair(a, b, blocks)
			moved += present.circuits[a][b] -
				 MIN(present.circuits[a][b], plan.wiring.circuits[a][b]);
		g_array_unref(plan.steps);
	}
	ok &= !targeted || worst >= LEAST_SHARE;
	printf("%-13s %6u %5u %5u %6.1f%% %6.1f%% %6.1f%% %6.1f%% %7.3f%s\n",
	       demand_kind_names[kind], blocks, ports, seeds, 100 * worst, 100 * mean / seeds,
	       100 * mesh / seeds, 200 * moved / seeds / blocks / ports,
	       (double)(clock() - start) / CLOCKS_PER_SEC / seeds, ok ? "" : "  MISSED");
	return ok;
}

int main(void)
{
	bool ok = true;

	setlinebuf(stdout);
	puts("Shares of the port bound; the target is a worst of 94% in the first four rows");
	puts("demand        blocks ports seeds   worst    mean    mesh   moved   CPU s");
	for (enum demand_kind kind = 0; kind < NUM_DEMAND_KINDS; kind++)
		ok &= run(kind, 8, 56, 200, kind < DEMAND_ONE_WAY_RING);
	for (enum demand_kind kind = DEMAND_GRAVITY; kind <= DEMAND_RING; kind++)
		ok &= run(kind, REWIRE_MAX_BLOCKS, 256, 1, false);
	return !ok;
}
