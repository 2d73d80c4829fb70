// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The analysis against the oracle, and named cases at the boundaries between shapes. */
#include <kunit/test.h>
#include <linux/module.h>
#include <linux/prandom.h>

#include "allocator.h"
#include "oracle.h"

#define SMALL_NODES 6
#define SMALL_EDGES (SMALL_NODES * (SMALL_NODES - 1) / 2)
/* Small graphs are checked so many at a time, side by side, to save allocations. */
#define BATCH 16

#define MAX_NODES 2000
#define MAX_EDGES 10000

static unsigned int seed = 1;
module_param(seed, uint, 0444);
MODULE_PARM_DESC(seed, "Seed of the random graphs");

/* Every component is expected to have the same @topology and @diameter. */
static const struct named_case {
	const char *name;
	u32 num_nodes;
	const char *edges;
	u32 num_components;
	u32 topology;
	u32 diameter;
} named_cases[] = {
	{ "no nodes make no component", 0, "", 0 },
	{ "nodes without links are singletons", 3, "", 3, ACCTOPO_TOPOLOGY_SINGLETON, 0 },
	{ "a self-loop leaves a singleton", 1, "00", 1, ACCTOPO_TOPOLOGY_SINGLETON, 0 },
	{ "two nodes are a clique", 2, "01", 1, ACCTOPO_TOPOLOGY_CLIQUE, 1 },
	{ "parallel links are no ring", 2, "01 10", 1, ACCTOPO_TOPOLOGY_CLIQUE, 1 },
	{ "a triangle is a clique", 3, "01 12 20", 1, ACCTOPO_TOPOLOGY_CLIQUE, 1 },
	{ "a three-node star is linear", 3, "01 02", 1, ACCTOPO_TOPOLOGY_LINEAR, 2 },
	{ "repeats do not make a clique", 3, "01 10 12", 1, ACCTOPO_TOPOLOGY_LINEAR, 2 },
	{ "a four-node star is a star", 4, "20 21 23", 1, ACCTOPO_TOPOLOGY_STAR, 2 },
	{ "a star with a rim link is no star", 4, "01 02 03 12", 1, ACCTOPO_TOPOLOGY_OTHER, 2 },
	{ "a four-cycle is a ring", 4, "01 12 23 30", 1, ACCTOPO_TOPOLOGY_RING, 2 },
	{ "an odd ring rounds down", 5, "01 12 23 34 40", 1, ACCTOPO_TOPOLOGY_RING, 2 },
	{ "a ring less one link is linear", 5, "01 12 34 40", 1, ACCTOPO_TOPOLOGY_LINEAR, 4 },
	{ "a clique less one link is none", 4, "01 02 03 12 13", 1, ACCTOPO_TOPOLOGY_OTHER, 2 },
	{ "two rings are two components", 8, "02 24 46 60 13 35 57 71", 2, ACCTOPO_TOPOLOGY_RING,
	  2 },
	{ "as many edges as nodes need not be a ring", 5, "01 12 20 23 34", 1,
	  ACCTOPO_TOPOLOGY_OTHER, 3 },
};

static void describe_case(const struct named_case *c, char *description)
{
	strscpy(description, c->name, KUNIT_PARAM_DESC_SIZE);
}

KUNIT_ARRAY_PARAM(named, named_cases, describe_case);

static void shapes_have_their_names(struct kunit *test)
{
	const struct named_case *expected = test->param_value;
	u32 num_edges = (strlen(expected->edges) + 1) / 3;
	struct acctopo_budget budget = { .left = ACCTOPO_BUDGET_QUICK };
	struct acctopo_graph graph;
	u32 edges[SMALL_EDGES][2];

	for (u32 i = 0; i < num_edges; i++) {
		edges[i][0] = expected->edges[3 * i] - '0';
		edges[i][1] = expected->edges[3 * i + 1] - '0';
	}
	KUNIT_ASSERT_EQ(
		test, 0,
		acctopo_graph_build(&graph, expected->num_nodes, edges, num_edges, &budget));
	KUNIT_EXPECT_EQ(test, graph.num_components, expected->num_components);
	for (u32 i = 0; i < graph.num_components; i++) {
		u32 min = graph.components[i].diameter_min, max = graph.components[i].diameter_max;

		KUNIT_EXPECT_EQ(test, acctopo_graph_narrow(&graph, i, &min, &max, &budget), 0);
		KUNIT_EXPECT_EQ(test, graph.components[i].topology, expected->topology);
		KUNIT_EXPECT_EQ(test, min, expected->diameter);
		KUNIT_EXPECT_EQ(test, max, expected->diameter);
	}
	acctopo_graph_free(&graph);
}

struct sample {
	struct rnd_state random;
	u32 num_nodes;
	u32 num_edges;
	u32 edges[MAX_EDGES][2];
};

static void join(struct sample *s, u32 a, u32 b)
{
	s->edges[s->num_edges][0] = a;
	s->edges[s->num_edges++][1] = b;
}

static u32 pick(struct sample *s, u32 limit)
{
	return prandom_u32_state(&s->random) % limit;
}

/* Empties the sample. @what and @number name it in a failure. */
static void check(struct kunit *test, struct sample *s, u64 budget, const char *what, u32 number)
{
	const char *fault = oracle_check(s->num_nodes, s->edges, s->num_edges, budget);

	KUNIT_ASSERT_NULL_MSG(test, fault, "%s %u (%u nodes, %u edges, seed %u): %s", what, number,
			      s->num_nodes, s->num_edges, seed, fault);
	s->num_nodes = 0;
	s->num_edges = 0;
}

/* @mask has a bit for each pair of @size new nodes. */
static void add_labelled_graph(struct sample *s, u32 size, u32 mask)
{
	for (u32 a = 0; a < size; a++)
		for (u32 b = 0; b < a; b++, mask >>= 1)
			if (mask & 1)
				join(s, s->num_nodes + a, s->num_nodes + b);
	s->num_nodes += size;
}

static void every_small_graph_agrees(struct kunit *test)
{
	allocator_recycle(true);
	for (u32 size = 1; size <= SMALL_NODES; size++) {
		u32 count = 1U << (size * (size - 1) / 2);

		for (u32 mask = 0; mask < count; mask++) {
			add_labelled_graph(test->priv, size, mask);
			if (size < SMALL_NODES || mask % BATCH == BATCH - 1)
				check(test, test->priv, ACCTOPO_BUDGET_QUICK, "up to mask", mask);
		}
	}
}

/* Of the edges, about one in 16 is a self-loop and one in 16 repeats an earlier one. */
static void fill_randomly(struct sample *s, u32 num_nodes, u32 num_edges)
{
	s->num_nodes = num_nodes;
	for (u32 i = 0; i < num_edges; i++) {
		u32 kind = pick(s, 16), a = pick(s, num_nodes), earlier = pick(s, i ?: 1);

		if (kind == 1 && i)
			join(s, s->edges[earlier][1], s->edges[earlier][0]);
		else
			join(s, a, kind ? pick(s, num_nodes) : a);
	}
}

static void bounds_are_true_under_a_tiny_budget(struct kunit *test)
{
	struct sample *s = test->priv;

	for (u32 i = 0; i < 200; i++) {
		u32 num_nodes = 1 + pick(s, 100);

		fill_randomly(s, num_nodes, pick(s, 3 * num_nodes));
		check(test, s, 1 + pick(s, 100), "graph", i);
	}
}

static void large_random_graphs_agree(struct kunit *test)
{
	static const u32 sizes[][2] = {
		{ 100, MAX_EDGES },  { 600, 1500 },	  { MAX_NODES, 1000 },
		{ MAX_NODES, 1500 }, { MAX_NODES, 3000 }, { MAX_NODES, MAX_EDGES },
	};

	for (u32 i = 0; i < ARRAY_SIZE(sizes); i++) {
		fill_randomly(test->priv, sizes[i][0], sizes[i][1]);
		check(test, test->priv, ACCTOPO_BUDGET_QUICK, "graph", i);
	}
}

/* Random graphs do not reach the pruning by pairs; these do, with lanes of 8 and 16 bits. */
static void odd_tori_agree(struct kunit *test)
{
	static const u32 sides[][2] = { { 41, 43 }, { 3, 301 } };
	struct sample *s = test->priv;

	for (u32 i = 0; i < ARRAY_SIZE(sides); i++) {
		u32 width = sides[i][0];

		s->num_nodes = width * sides[i][1];
		for (u32 node = 0; node < s->num_nodes; node++) {
			join(s, node, node - node % width + (node + 1) % width);
			join(s, node, (node + width) % s->num_nodes);
		}
		check(test, s, ACCTOPO_BUDGET_QUICK, "torus", i);
	}
}

static int start_sample(struct kunit *test)
{
	struct sample *s = kunit_kzalloc(test, sizeof(*s), GFP_KERNEL);

	if (!s)
		return -ENOMEM;
	prandom_seed_state(&s->random, seed);
	test->priv = s;
	return 0;
}

static void end_sample(struct kunit *test)
{
	allocator_recycle(false);
	KUNIT_EXPECT_EQ(test, acctopo_memory_used(), 0);
}

static int print_seed(struct kunit_suite *suite)
{
	kunit_info(suite, "seed %u\n", seed);
	return 0;
}

static struct kunit_case graph_cases[] = { KUNIT_CASE_PARAM(shapes_have_their_names,
							    named_gen_params),
					   KUNIT_CASE_SLOW(every_small_graph_agrees),
					   KUNIT_CASE_SLOW(bounds_are_true_under_a_tiny_budget),
					   KUNIT_CASE_SLOW(large_random_graphs_agree),
					   KUNIT_CASE_SLOW(odd_tori_agree),
					   {} };

static struct kunit_suite graph_suite = {
	.name = "acctopo_graph",
	.suite_init = print_seed,
	.init = start_sample,
	.exit = end_sample,
	.test_cases = graph_cases,
};
kunit_test_suite(graph_suite);

MODULE_DESCRIPTION("KUnit tests of acctopo's analysis");
MODULE_LICENSE("Dual MIT/GPL");
