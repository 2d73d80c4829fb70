// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Counts of circuits between blocks. */
#include "rewire.h"

void wiring_add(struct wiring *wiring, uint32_t a, uint32_t b, int count)
{
	wiring->circuits[a][b] += count;
	wiring->circuits[b][a] += count;
}

uint32_t wiring_ports_used(const struct wiring *wiring, uint32_t block)
{
	uint32_t used = 0;

	for (uint32_t b = 0; b < wiring->blocks; b++)
		used += wiring->circuits[block][b];
	return used;
}

uint32_t wiring_reach(const struct wiring *wiring, uint32_t block)
{
	uint32_t reached = 1U << block, visited = 0;

	while (reached != visited) {
		uint32_t a = __builtin_ctz(reached & ~visited);

		visited |= 1U << a;
		for (uint32_t b = 0; b < wiring->blocks; b++)
			if (wiring->circuits[a][b])
				reached |= 1U << b;
	}
	return reached;
}

bool wiring_has_path(const struct wiring *wiring, uint32_t a, uint32_t b)
{
	for (uint32_t via = 0; via < wiring->blocks; via++)
		if (wiring->circuits[a][via] && (via == b || wiring->circuits[via][b]))
			return true;
	return false;
}

/* A circuit from each block to the one that is @offset further round a circle. */
static void add_round(struct wiring *wiring, uint32_t offset)
{
	for (uint32_t a = 0; a < wiring->blocks; a++)
		wiring_add(wiring, a, (a + offset) % wiring->blocks, 1);
}

/* Of the offsets that have only @even circuits, the first that gives most pairs a path. */
static uint32_t best_offset(const struct wiring *wiring, uint32_t even)
{
	uint32_t best = 0, most = 0;

	for (uint32_t offset = 1; 2 * offset < wiring->blocks; offset++) {
		struct wiring trial = *wiring;
		uint32_t served = 0;

		add_round(&trial, offset);
		for (uint32_t b = 1; b < wiring->blocks; b++)
			served += wiring_has_path(&trial, 0, b);
		if (served > most && wiring->circuits[0][offset] == even) {
			most = served;
			best = offset;
		}
	}
	return best;
}

void wiring_mesh(struct wiring *wiring, uint32_t blocks, uint32_t ports)
{
	uint32_t even = ports / (blocks - 1), spare = ports % (blocks - 1);

	*wiring = (struct wiring){ blocks };
	for_each_pair(a, b, blocks)
		wiring_add(wiring, a, b, even);
	for (uint32_t a = 0; spare % 2 && a < blocks / 2; a++)
		wiring_add(wiring, a, a + blocks / 2, 1);

	/* The first round joins all blocks. */
	for (uint32_t round = 0; round < spare / 2; round++)
		add_round(wiring, round ? best_offset(wiring, even) : 1);
}
