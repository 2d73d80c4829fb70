// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reduces a component to its core: peels its trees, merges its twins, copies the rest. */
#include "core.h"

/* A twin that is not found within so many slots stays in the core, which does no harm. */
#define MAX_PROBES 8

#define GOLDEN_RATIO 0x9e3779b97f4a7c15ULL

/**
 * struct member - A node of the component
 * @degree: Neighbours that have not been peeled; 0 once it is peeled itself
 * @height: Of the trees that hang from it
 * @mark: The last candidate twin that it was seen next to, plus 1
 * @number: Its number in the core plus FIRST_NUMBER, or one of the values below
 */
struct member {
	u32 degree;
	u32 height;
	u32 mark;
	u32 number;
};

enum {
	REMOVED,
	UNNUMBERED,
	FIRST_NUMBER
};

/* @node is a rank plus 1, or 0 if the slot is free. */
struct slot {
	u32 node;
	u32 hash;
};

/**
 * struct reduction - The component on its way to @core; nodes go by their rank
 * @core: Its size counts down as nodes are removed
 * @graph: Has the neighbours
 * @ids: By rank
 * @members: By rank
 * @size: Of the component
 * @root: Any node that stays
 * @degrees: No less than the sum of the degrees in the core
 */
struct reduction {
	struct core *core;
	const struct acctopo_graph *graph;
	const u32 *ids;
	struct member *members;
	u32 size;
	u32 root;
	u32 degrees;
};

struct list {
	const u32 *node;
	u32 count;
};

/* With those that have been removed. */
static struct list neighbours_of(const struct reduction *r, u32 node)
{
	const u32 *first = &r->graph->first[r->ids[node]];

	return (struct list){ r->graph->neighbours + first[0], first[1] - first[0] };
}

/* Moves a tree of @height to @member from @gap hops away, and notes the path between them. */
static void hang(struct core *core, struct member *member, u32 height, u32 gap)
{
	core->min = max_t(u32, core->min, member->height + gap + height);
	member->height = max_t(u32, member->height, height);
	core->size--;
}

/* Returns the leaf's parent. */
static u32 peel_leaf(struct reduction *r, u32 leaf)
{
	const u32 *parent = neighbours_of(r, leaf).node;
	struct member *members = r->members;

	while (!members[*parent].degree)
		parent++;
	members[leaf].degree = 0;
	members[*parent].degree--;
	hang(r->core, &members[*parent], members[leaf].height + 1, 0);
	return *parent;
}

static int peel_trees(struct reduction *r)
{
	struct meter *meter = &r->core->meter;

	for (u32 node = 0; node < r->size; node++) {
		r->members[node].degree = neighbours_of(r, node).count;
		if (meter_tick(meter, 1))
			return meter->err;
	}
	for (u32 node = 0; node < r->size; node++) {
		for (u32 leaf = node; r->members[leaf].degree == 1; leaf = peel_leaf(r, leaf))
			if (meter_tick(meter, neighbours_of(r, leaf).count))
				return meter->err;
		if (meter_tick(meter, 1))
			return meter->err;
	}
	return 0;
}

static u32 hash_neighbours(const struct reduction *r, struct list next)
{
	u64 hash = 0;

	for (u32 i = 0; i < next.count; i++) {
		u64 mixed = (next.node[i] + 1) * GOLDEN_RATIO;

		hash += r->members[next.node[i]].degree ? mixed ^ (mixed >> 32) : 0;
	}
	return (hash * GOLDEN_RATIO) >> 32;
}

static bool are_twins(struct reduction *r, u32 u, u32 v)
{
	struct list of_u = neighbours_of(r, u), of_v = neighbours_of(r, v);
	struct member *members = r->members;

	if (members[u].degree != members[v].degree)
		return false;
	for (u32 i = 0; i < of_u.count; i++)
		members[of_u.node[i]].mark = u + 1;
	for (u32 i = 0; i < of_v.count; i++)
		if (members[of_v.node[i]].mark != u + 1 && members[of_v.node[i]].degree)
			return false;
	return true;
}

/*
 * Returns an earlier node with the same neighbours, or else @node. Either way @node takes
 * the slot, so that a long list of peeled neighbours is compared only once.
 */
static u32 find_twin(struct reduction *r, struct slot *slots, u32 num_slots, u32 node)
{
	u32 hash = hash_neighbours(r, neighbours_of(r, node));
	struct slot *slot = &slots[((u64)hash * num_slots) >> 32];

	for (u32 i = 0; i < MAX_PROBES; i++, slot++) {
		u32 earlier = slot->node;

		if (earlier && slot->hash != hash)
			continue;
		*slot = (struct slot){ node + 1, hash };
		return earlier && are_twins(r, node, earlier - 1) ? earlier - 1 : node;
	}
	return node;
}

static int merge_twins(struct reduction *r)
{
	struct meter *meter = &r->core->meter;
	u32 num_slots = 2 * r->core->size;
	struct slot *slots = graph_alloc(num_slots + MAX_PROBES, sizeof(*slots));

	if (!slots)
		return -ENOMEM;
	for (u32 node = 0; node < r->size && !meter_tick(meter, 1); node++) {
		struct member *member = &r->members[node];
		u32 twin, visits;

		if (!member->degree)
			continue;
		visits = neighbours_of(r, node).count;
		twin = find_twin(r, slots, num_slots, node);
		if (twin == node) {
			r->degrees += member->degree;
		} else {
			hang(r->core, member, r->members[twin].height, 2);
			r->members[twin].number = REMOVED;
			visits += neighbours_of(r, twin).count;
		}
		member->number = UNNUMBERED;
		r->root = node;
		if (meter_tick(meter, visits))
			break;
	}
	graph_free(slots);
	return meter->err;
}

/* As queue_prefetch(), for a queue of ranks, and then for the neighbours themselves. */
static __always_inline void prefetch_members(const struct reduction *r, const u32 *queue, u32 count)
{
	struct list next;

	if (count <= 16)
		return;
	prefetch(&r->ids[queue[16]]);
	prefetch(&r->graph->first[r->ids[queue[12]]]);
	prefetch(neighbours_of(r, queue[8]).node);
	next = neighbours_of(r, queue[4]);
	for (u32 i = 0; i < min_t(u32, next.count, 8); i++)
		prefetch(&r->members[next.node[i]]);
}

static int copy_core(struct reduction *r)
{
	struct member *members = r->members;
	struct core *core = r->core;
	u32 *queue = core->queue, *neighbours = core->neighbours;
	u32 found = 1, degrees = 0;

	queue[0] = r->root;
	members[r->root].number = FIRST_NUMBER;
	for (u32 node = 0; node < found; node++) {
		struct list next = neighbours_of(r, queue[node]);

		prefetch_members(r, queue + node, found - node);
		for (u32 i = 0; i < next.count; i++) {
			u32 *number = &members[next.node[i]].number;

			if (*number == UNNUMBERED) {
				*number = FIRST_NUMBER + found;
				queue[found++] = next.node[i];
			}
			neighbours[degrees] = *number - FIRST_NUMBER;
			degrees += *number != REMOVED;
		}
		core->first[node + 1] = degrees;
		core->height[node] = members[queue[node]].height;
		core->open[node] = node;
		if (meter_tick(&core->meter, 1 + next.count))
			return core->meter.err;
	}
	return 0;
}

static int alloc_core(struct core *core, u32 degrees)
{
	core->first = graph_alloc(core->size + 1, sizeof(u32));
	core->neighbours = graph_alloc(degrees + CORE_LOOKAHEAD, sizeof(u32));
	core->height = graph_alloc(core->size, sizeof(u32));
	core->open = graph_alloc(core->size, sizeof(u32));
	core->distance = graph_alloc(core->size, sizeof(u32));
	core->queue = graph_alloc(core->size + 1, sizeof(u32));
	if (core->first && core->neighbours && core->height && core->open && core->distance &&
	    core->queue)
		return 0;
	return -ENOMEM;
}

void acctopo_core_free(struct core *core)
{
	graph_free(core->first);
	graph_free(core->neighbours);
	graph_free(core->height);
	graph_free(core->open);
	graph_free(core->distance);
	graph_free(core->queue);
	graph_free(core->rows);
}

static int reduce(struct reduction *r)
{
	struct core *core = r->core;
	int err;

	core->size = r->size;
	err = peel_trees(r);
	/* Of a tree one node is left, and peeling has seen its longest path. */
	if (err || core->size == 1)
		return err;
	err = merge_twins(r);
	if (!err)
		err = alloc_core(core, r->degrees);
	if (!err)
		err = copy_core(r);
	core->num_open = core->size;
	core->num_sources = core->size;
	return err;
}

int acctopo_core_reduce(struct core *core, const struct acctopo_graph *graph, u32 index)
{
	const struct acctopo_component *component = &graph->components[index];
	struct reduction r = {
		.core = core,
		.graph = graph,
		.ids = graph->members + component->first_member,
		.members = graph_alloc(component->size, sizeof(*r.members)),
		.size = component->size,
	};
	int err = r.members ? reduce(&r) : -ENOMEM;

	graph_free(r.members);
	return err;
}
