// SPDX-License-Identifier: GPL-2.0 OR MIT
/* From an array of edges to adjacency lists, components and their shapes. */
#include "meter.h"
#include "queue.h"

static int list_neighbours(struct acctopo_graph *graph, struct meter *meter, const u32 (*edges)[2],
			   u32 num_edges)
{
	u32 *first = graph->first, *neighbours = graph->neighbours;

	for (u32 i = 0; i < num_edges; i++) {
		first[edges[i][0]]++;
		first[edges[i][1]]++;
		if (meter_tick(meter, 2))
			return meter->err;
	}
	for (u32 node = 0; node < graph->num_nodes; node++) {
		first[node + 1] += first[node];
		if (meter_tick(meter, 1))
			return meter->err;
	}
	for (u32 i = 0; i < num_edges; i++) {
		u32 u = edges[i][0], v = edges[i][1];

		neighbours[--first[u]] = v;
		neighbours[--first[v]] = u;
		if (meter_tick(meter, 2))
			return meter->err;
	}
	return 0;
}

/* @seen_by is zeroed scratch space. */
static int drop_repeats(struct acctopo_graph *graph, struct meter *meter, u32 *seen_by)
{
	u32 *first = graph->first, *neighbours = graph->neighbours;
	u32 kept = 0;

	for (u32 node = 0; node < graph->num_nodes; node++) {
		u32 start = first[node], end = first[node + 1];

		first[node] = kept;
		seen_by[node] = node + 1;
		for (u32 i = start; i < end; i++) {
			u32 next = neighbours[i];

			neighbours[kept] = next;
			kept += seen_by[next] != node + 1;
			seen_by[next] = node + 1;
		}
		if (meter_tick(meter, 1 + end - start))
			return meter->err;
	}
	first[graph->num_nodes] = kept;
	return 0;
}

static void set_shape(struct acctopo_component *c, u32 topology, u32 min, u32 max)
{
	c->topology = topology;
	c->diameter_min = min;
	c->diameter_max = max;
}

/* @degrees is their sum, and @reach the eccentricity of any one member. */
static void classify(struct acctopo_component *c, u32 degrees, u32 max_degree, u32 reach)
{
	bool tree = degrees == 2 * (c->size - 1);

	if (c->size == 1)
		set_shape(c, ACCTOPO_TOPOLOGY_SINGLETON, 0, 0);
	else if (degrees == (u64)c->size * (c->size - 1))
		set_shape(c, ACCTOPO_TOPOLOGY_CLIQUE, 1, 1);
	else if (max_degree == 2 && !tree)
		set_shape(c, ACCTOPO_TOPOLOGY_RING, c->size / 2, c->size / 2);
	else if (max_degree == 2)
		set_shape(c, ACCTOPO_TOPOLOGY_LINEAR, c->size - 1, c->size - 1);
	else if (max_degree == c->size - 1)
		set_shape(c, tree ? ACCTOPO_TOPOLOGY_STAR : ACCTOPO_TOPOLOGY_OTHER, 2, 2);
	else
		set_shape(c, ACCTOPO_TOPOLOGY_OTHER, reach > 2 ? reach : 2, 2 * reach);
}

/* Searches @c, the last component so far, and labels every node that it finds. */
static int explore(struct acctopo_graph *graph, struct meter *meter, struct acctopo_component *c,
		   u32 *labels)
{
	u32 *queue = graph->members + c->first_member;
	u32 *first = graph->first, *neighbours = graph->neighbours;
	u32 degrees = 0, max_degree = 0, reach = 0;
	u32 label = graph->num_components, size = 1, level_end = 1;

	queue[0] = c->id;
	labels[c->id] = label;
	for (u32 head = 0; head < size; head++) {
		u32 start = first[queue[head]], end = first[queue[head] + 1];

		queue_prefetch(queue + head, size - head, first, neighbours);
		if (head == level_end) {
			level_end = size;
			reach++;
		}
		for (u32 i = start; i < end; i++) {
			if (labels[neighbours[i]])
				continue;
			labels[neighbours[i]] = label;
			queue[size++] = neighbours[i];
		}
		degrees += end - start;
		if (end - start > max_degree)
			max_degree = end - start;
		if (meter_tick(meter, 1 + end - start))
			return meter->err;
	}
	c->size = size;
	classify(c, degrees, max_degree, reach);
	return 0;
}

/* The number of components is not known in advance, so their array doubles. */
static struct acctopo_component *add_component(struct acctopo_graph *graph)
{
	u32 count = graph->num_components;

	if (!(count & (count - 1))) {
		struct acctopo_component *grown = graph_alloc(count ? 2 * count : 1,
							      sizeof(*grown));

		if (!grown)
			return NULL;
		if (count)
			memcpy(grown, graph->components, count * sizeof(*grown));
		graph_free(graph->components);
		graph->components = grown;
	}
	return &graph->components[graph->num_components++];
}

/* Labels each node with its component, counted from 1. */
static int find_components(struct acctopo_graph *graph, struct meter *meter, u32 *labels)
{
	u32 found = 0;

	for (u32 node = 0; found < graph->num_nodes; node++) {
		struct acctopo_component *c;

		if (labels[node])
			continue;
		c = add_component(graph);
		if (!c)
			return -ENOMEM;
		c->id = node;
		c->first_member = found;
		if (explore(graph, meter, c, labels))
			return meter->err;
		found += c->size;
	}
	return 0;
}

/* Turns each node's label into its rank. */
static int list_members(struct acctopo_graph *graph, struct meter *meter, u32 *labels)
{
	for (u32 node = 0; node < graph->num_nodes; node++) {
		struct acctopo_component *c = &graph->components[labels[node] - 1];

		if (node == c->id)
			c->size = 0;
		graph->members[c->first_member + c->size] = node;
		labels[node] = c->size++;
		if (meter_tick(meter, 1))
			return meter->err;
	}
	return 0;
}

static int rank_neighbours(struct acctopo_graph *graph, struct meter *meter, const u32 *ranks)
{
	u32 *neighbours = graph->neighbours;
	u32 count = graph->first[graph->num_nodes];

	for (u32 i = 0; i < count; i++) {
		neighbours[i] = ranks[neighbours[i]];
		if (meter_tick(meter, 1))
			return meter->err;
	}
	return 0;
}

int acctopo_graph_build(struct acctopo_graph *graph, u32 num_nodes, const u32 (*edges)[2],
			u32 num_edges, struct acctopo_budget *budget)
{
	u32 *labels = graph_alloc(num_nodes, sizeof(*labels));
	struct meter meter;
	int err = -ENOMEM;

	acctopo_meter_start(&meter, budget, false);
	*graph = (struct acctopo_graph){
		.num_nodes = num_nodes,
		.members = graph_alloc(num_nodes, sizeof(u32)),
		.first = graph_alloc(num_nodes + 1, sizeof(u32)),
		.neighbours = graph_alloc(num_edges, sizeof(*edges)),
	};
	if (labels && graph->members && graph->first && graph->neighbours)
		err = list_neighbours(graph, &meter, edges, num_edges);
	if (!err)
		err = drop_repeats(graph, &meter, graph->members);
	if (!err)
		err = find_components(graph, &meter, labels);
	if (!err)
		err = list_members(graph, &meter, labels);
	/* In a connected graph every node is its own rank. */
	if (!err && graph->num_components > 1)
		err = rank_neighbours(graph, &meter, labels);
	graph_free(labels);
	if (err)
		acctopo_graph_free(graph);
	return err;
}

void acctopo_graph_free(struct acctopo_graph *graph)
{
	graph_free(graph->components);
	graph_free(graph->members);
	graph_free(graph->first);
	graph_free(graph->neighbours);
	*graph = (struct acctopo_graph){};
}

static u32 degree(const struct acctopo_graph *graph, u32 node)
{
	return graph->first[node + 1] - graph->first[node];
}

/* @marks is indexed by rank, and no earlier call was given the same @u. */
static bool same_neighbours(const struct acctopo_graph *a, u32 u, const struct acctopo_graph *b,
			    u32 v, u32 *marks)
{
	if (degree(a, u) != degree(b, v))
		return false;
	for (u32 i = a->first[u]; i < a->first[u + 1]; i++)
		marks[a->neighbours[i]] = u + 1;
	for (u32 i = b->first[v]; i < b->first[v + 1]; i++)
		if (marks[b->neighbours[i]] != u + 1)
			return false;
	return true;
}

bool acctopo_graph_same(const struct acctopo_graph *a, u32 index_a, const struct acctopo_graph *b,
			u32 index_b)
{
	const u32 *members_a = a->members + a->components[index_a].first_member;
	const u32 *members_b = b->members + b->components[index_b].first_member;
	u32 size = a->components[index_a].size;
	struct acctopo_budget endless = {};
	struct meter meter;
	u32 *marks;
	u32 i;

	if (size != b->components[index_b].size)
		return false;
	marks = graph_alloc(size, sizeof(*marks));
	if (!marks)
		return false;
	acctopo_meter_start(&meter, &endless, false);
	for (i = 0; i < size && same_neighbours(a, members_a[i], b, members_b[i], marks); i++)
		meter_tick(&meter, degree(a, members_a[i]));
	graph_free(marks);
	return i == size;
}
