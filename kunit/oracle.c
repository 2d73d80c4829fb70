// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A search from every node, and shapes by their definitions. No code is shared with kmod/. */
#include "oracle.h"

#define NONE U32_MAX

/*
 * End i of edge e is known as 2 e + i. The ends at a node form a list that starts at
 * @head and goes on by @next, repeats and self-loops included.
 */
struct walker {
	u32 num_nodes;
	const u32 (*edges)[2];
	u32 *head;
	u32 *next;
	u32 *distance;
	u32 *queue;
	u32 *placed;
};

/* Fills in the distances from @source. Returns how many nodes it put in the queue. */
static u32 search(struct walker *w, u32 source)
{
	u32 count = 0;

	graph_yield();
	memset(w->distance, 0xff, w->num_nodes * sizeof(*w->distance));
	w->distance[source] = 0;
	w->queue[count++] = source;
	for (u32 i = 0; i < count; i++) {
		u32 node = w->queue[i];

		for (u32 end = w->head[node]; end != NONE; end = w->next[end]) {
			u32 other = w->edges[end / 2][1 - end % 2];

			if (w->distance[other] == NONE) {
				w->distance[other] = w->distance[node] + 1;
				w->queue[count++] = other;
			}
		}
	}
	return count;
}

/* How many members have each of the degrees that the shapes are defined by. */
struct census {
	u32 one;
	u32 two;
	u32 all;
};

static u32 shape(u32 size, const struct census *census)
{
	if (size == 1)
		return ACCTOPO_TOPOLOGY_SINGLETON;
	if (census->all == size)
		return ACCTOPO_TOPOLOGY_CLIQUE;
	if (census->two == size)
		return ACCTOPO_TOPOLOGY_RING;
	if (census->one == 2 && census->two == size - 2)
		return ACCTOPO_TOPOLOGY_LINEAR;
	if (census->all == 1 && census->one == size - 1)
		return ACCTOPO_TOPOLOGY_STAR;
	return ACCTOPO_TOPOLOGY_OTHER;
}

static void describe(struct walker *w, struct acctopo_component *c, const u32 *members)
{
	struct census census = {};

	for (u32 i = 0; i < c->size; i++) {
		u32 degree = 0;

		search(w, members[i]);
		for (u32 j = 0; j < c->size; j++) {
			degree += w->distance[members[j]] == 1;
			c->diameter_min = max_t(u32, c->diameter_min, w->distance[members[j]]);
		}
		census.one += degree == 1;
		census.two += degree == 2;
		census.all += degree == c->size - 1;
	}
	c->diameter_max = c->diameter_min;
	c->topology = shape(c->size, &census);
}

static void find_components(struct walker *w, struct oracle *oracle)
{
	u32 num_members = 0;

	for (u32 id = 0; id < w->num_nodes; id++) {
		struct acctopo_component *c;

		if (w->placed[id])
			continue;
		c = &oracle->components[oracle->num_components++];
		c->id = id;
		c->first_member = num_members;
		c->size = search(w, id);
		for (u32 node = id; node < w->num_nodes; node++) {
			if (w->distance[node] != NONE) {
				w->placed[node] = true;
				oracle->members[num_members++] = node;
			}
		}
		describe(w, c, oracle->members + c->first_member);
	}
}

int oracle_analyze(struct oracle *oracle, u32 num_nodes, const u32 (*edges)[2], u32 num_edges)
{
	u32 *space = graph_alloc(4 * num_nodes + 2 * num_edges, sizeof(*space));
	struct walker w = { .num_nodes = num_nodes, .edges = edges };

	*oracle = (struct oracle){
		.components = graph_alloc(num_nodes, sizeof(*oracle->components)),
		.members = graph_alloc(num_nodes, sizeof(*oracle->members)),
	};
	if (!space || !oracle->components || !oracle->members) {
		graph_free(space);
		return -ENOMEM;
	}
	w.head = space;
	w.distance = w.head + num_nodes;
	w.queue = w.distance + num_nodes;
	w.placed = w.queue + num_nodes;
	w.next = w.placed + num_nodes;

	memset(w.head, 0xff, num_nodes * sizeof(*w.head));
	for (u32 end = 0; end < 2 * num_edges; end++) {
		w.next[end] = w.head[edges[end / 2][end % 2]];
		w.head[edges[end / 2][end % 2]] = end;
	}
	find_components(&w, oracle);
	graph_free(space);
	return 0;
}

void oracle_free(struct oracle *oracle)
{
	graph_free(oracle->components);
	graph_free(oracle->members);
}

static const char *compare_diameter(const struct acctopo_graph *graph, u32 index, u32 diameter,
				    u64 visits)
{
	const struct acctopo_component *c = &graph->components[index];
	u32 min = c->diameter_min, max = c->diameter_max;

	if (min > diameter || max < diameter)
		return "the first bounds are false";
	if (min != max && c->topology != ACCTOPO_TOPOLOGY_OTHER)
		return "a named shape has no exact diameter";
	for (; min != max; visits += visits / 2 + 1) {
		struct acctopo_budget budget = { .left = visits };
		u32 old_min = min, old_max = max;
		int err = acctopo_graph_narrow(graph, index, &min, &max, &budget);

		if (min > diameter || max < diameter)
			return err ? "the bounds are false" : "the diameter is wrong";
		if (min < old_min || max > old_max)
			return "the bounds have widened";
		if (err != (min == max ? 0 : -ETIME))
			return "the result does not match the bounds";
		if (err && (budget.left || budget.spent < visits))
			return "it gave up within its budget";
	}
	return NULL;
}

const char *oracle_compare(const struct oracle *oracle, const struct acctopo_graph *graph,
			   u64 first_budget)
{
	const char *fault = NULL;

	if (graph->num_components != oracle->num_components)
		return "the number of components is wrong";
	if (memcmp(graph->members, oracle->members, graph->num_nodes * sizeof(*graph->members)))
		return "the members are wrong";
	for (u32 i = 0; i < graph->num_components && !fault; i++) {
		const struct acctopo_component *c = &graph->components[i];
		const struct acctopo_component *truth = &oracle->components[i];

		if (c->id != truth->id || c->size != truth->size ||
		    c->first_member != truth->first_member)
			return "a component's id, size or first member is wrong";
		if (c->topology != truth->topology)
			return "a shape is wrong";
		fault = compare_diameter(graph, i, truth->diameter_min, first_budget);
	}
	return fault;
}

const char *oracle_check(u32 num_nodes, const u32 (*edges)[2], u32 num_edges, u64 first_budget)
{
	const char *fault = "out of memory";
	struct acctopo_budget budget = {};
	struct acctopo_graph graph;
	struct oracle oracle;

	if (!oracle_analyze(&oracle, num_nodes, edges, num_edges) &&
	    !acctopo_graph_build(&graph, num_nodes, edges, num_edges, &budget)) {
		fault = oracle_compare(&oracle, &graph, first_budget);
		acctopo_graph_free(&graph);
	}
	oracle_free(&oracle);
	return fault;
}
