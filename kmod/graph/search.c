// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One breadth-first search, and all that it proves. */
#include "core.h"
#include "queue.h"

static int find_distances(struct core *core, u32 source)
{
	const u32 *first = core->first, *neighbours = core->neighbours;
	u32 *distance = core->distance, *queue = core->queue;
	u32 size = core->size, found = 1;

	memset(distance, 0xff, size * sizeof(*distance));
	distance[source] = 0;
	queue[0] = source;
	for (u32 head = 0; found < size; head++) {
		u32 node = queue[head], start = first[node], end = first[node + 1];
		u32 hops = distance[node] + 1;

		queue_prefetch(queue + head, found - head, first, neighbours);
		for (u32 i = start; i < end; i++) {
			u32 next = neighbours[i], known = distance[next];

			/* A branch here would be mispredicted too often. */
			queue[found] = next;
			found += known > hops;
			distance[next] = min_t(u32, known, hops);
		}
		if (meter_tick(&core->meter, end - start))
			return core->meter.err;
	}
	return 0;
}

/* Only open nodes can be in a long pair, so the others need not be looked at. */
static u32 farthest_reach(const struct core *core, u32 source)
{
	u32 farthest = 0;

	for (u32 i = 0; i < core->num_open; i++)
		if (core->open[i] != source)
			farthest = max_t(u32, farthest, core_reach(core, core->open[i]));
	return farthest;
}

/* No span is more than the way through the source. */
static void close_near_nodes(struct core *core, u32 source, u32 farthest)
{
	u32 num_open = 0, num_sources = 0;

	for (u32 i = 0; i < core->num_open; i++) {
		u32 node = core->open[i];
		bool stays = node != source && core_reach(core, node) + farthest > core->min;

		core->open[num_open] = node;
		num_open += stays;
		num_sources += stays && i < core->num_sources;
	}
	core->num_open = num_open;
	core->num_sources = num_sources;
}

int acctopo_core_search(struct core *core, u32 source)
{
	u32 farthest;

	if (find_distances(core, source) || meter_tick(&core->meter, core->num_open))
		return core->meter.err;
	farthest = farthest_reach(core, source);
	core->min = max_t(u32, core->min, core->height[source] + farthest);
	core_limit(core, 2 * farthest);
	close_near_nodes(core, source, farthest);
	return 0;
}
