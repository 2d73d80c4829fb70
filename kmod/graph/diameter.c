// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The diameter of a component, by a search from every member. */
#include "meter.h"

static int eccentricity(const struct acctopo_graph *graph, u32 source, u32 *queue, u32 *seen_by,
			u32 *reach, struct acctopo_budget *budget)
{
	u32 size = 1, level_end = 1;

	*reach = 0;
	queue[0] = source;
	seen_by[graph->rank[source]] = source + 1;
	for (u32 head = 0; head < size; head++) {
		u32 start = graph->first[queue[head]], end = graph->first[queue[head] + 1];
		int err = meter_spend(budget, end - start);

		if (err)
			return err;
		if (head == level_end) {
			level_end = size;
			++*reach;
		}
		for (u32 i = start; i < end; i++) {
			u32 next = graph->neighbours[i];

			if (seen_by[graph->rank[next]] == source + 1)
				continue;
			seen_by[graph->rank[next]] = source + 1;
			queue[size++] = next;
		}
	}
	return 0;
}

int acctopo_graph_narrow(const struct acctopo_graph *graph, u32 index, u32 *min, u32 *max,
			 struct acctopo_budget *budget)
{
	const struct acctopo_component *c = &graph->components[index];
	u32 *queue = graph_alloc(c->size, 2 * sizeof(*queue));
	u32 reach;
	int err = 0;

	if (!queue)
		return -ENOMEM;
	for (u32 i = 0; i < c->size && *min < *max; i++) {
		budget->percent = 100 * i / c->size;
		err = eccentricity(graph, graph->members[c->first_member + i], queue,
				   queue + c->size, &reach, budget);
		if (err)
			break;
		if (reach > *min)
			*min = reach;
		if (2 * reach < *max)
			*max = 2 * reach;
	}
	if (!err)
		*max = *min;
	graph_free(queue);
	return err;
}
