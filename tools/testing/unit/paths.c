// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The routes, leaves and groups that place, ring and collective rest on. */
#include "testing/support/ground.h"
#include "testing/support/parsed.h"

/* All of the flow leaves its source and reaches its sink, and none is lost between. */
static void assert_conserved(const struct ground *g, uint32_t from, uint32_t to, uint32_t hops)
{
	g_autofree double *gain = g_new0(double, g->net->num_nodes);
	double crossed = 0;

	for (guint i = 0; i < g->paths->shares->len; i++) {
		const struct share *share = &g_array_index(g->paths->shares, struct share, i);
		uint32_t sender = net_from(g->net, share->arc);

		assert_true(sender == from || g->paths->forwards[sender]);
		gain[sender] -= share->part;
		gain[g->net->to[share->arc]] += share->part;
		crossed += share->part;
	}
	for (uint32_t v = 0; v < g->net->num_nodes; v++)
		assert_float_equal(gain[v], (v == to) - (v == from), 1e-6);
	assert_float_equal(crossed, hops, 1e-6);
}

static bool is_routable(const struct ground *g, uint32_t v)
{
	return net_is_endpoint(g->net, v) || g->paths->central[v];
}

static void routes_equal_floyd_warshall(void **state)
{
	g_autoptr(GRand) random = ground_seeded();

	for (uint32_t round = 0; round < ground_rounds(60); round++) {
		struct ground *g __ground_cleanup = ground_random(random, 12, round % 12);
		g_autofree struct way *ways = ground_ways(g);
		uint32_t n = g->net->num_nodes;

		for (uint32_t i = 0; i < n * n; i++) {
			struct way way;

			if (!is_routable(g, i / n) || !is_routable(g, i % n))
				continue;
			way = paths_route(g->paths, i / n, i % n);
			assert_int_equal(way.hops, ways[i].hops);
			assert_int_equal(way.latency, ways[i].latency);
			assert_conserved(g, i / n, i % n, way.hops);
			if (way.hops)
				assert_int_equal(paths_latency(g->paths, i / n, i % n, INT64_MAX),
						 way.latency);
		}
	}
}

static void endpoints_forward_only_where_switches_do_not_reach(void **state)
{
	struct ground *switched __ground_cleanup = ground_generate("complete-bipartite 8 4", NULL);
	struct ground *direct __ground_cleanup = ground_generate("cube-mesh", NULL);

	for (uint32_t v = 0; v < switched->net->num_nodes; v++)
		assert_int_equal(switched->paths->forwards[v], net_is_switch(switched->net, v));
	for (uint32_t v = 0; v < direct->net->num_nodes; v++)
		assert_true(direct->paths->forwards[v]);
}

/* gen numbers its hosts leaf by leaf and group by group. */
static void assert_homes(const struct ground *g, uint32_t per_leaf, uint32_t per_group)
{
	const uint32_t *hosts = (uint32_t *)g->endpoints->data;

	for (guint i = 0; i < g->endpoints->len; i++) {
		for (guint j = 0; j < i; j++) {
			assert_int_equal(g->homes.leaf[hosts[i]] == g->homes.leaf[hosts[j]],
					 i / per_leaf == j / per_leaf);
			assert_int_equal(g->homes.group[hosts[i]] == g->homes.group[hosts[j]],
					 i / per_group == j / per_group);
		}
	}
}

static void groups_are_those_that_the_fabric_was_built_with(void **state)
{
	static const struct {
		const char *text;
		struct gen_options how;
		uint32_t per_leaf;
		uint32_t per_group;
	} cases[] = {
		{ "fat-tree 6", {}, 3, 9 },
		{ "fat-tree 12", { .remove = 0.02 }, 6, 36 },
		{ "clos 6 3", { true, 2 }, 2, 12 },
		{ "dragonfly 4 2 2", {}, 2, 8 },
		{ "dragonfly 8 2 2", { .remove = 0.02 }, 2, 16 },
		{ "dragonfly+ 3", {}, 3, 9 },
		{ "torus 5x5", { true, 2 }, 2, 50 },
		{ "complete-bipartite 8 4", {}, 8, 8 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ground *g __ground_cleanup = ground_generate(cases[i].text, &cases[i].how);

		assert_homes(g, cases[i].per_leaf, cases[i].per_group);
	}
}

static void a_stray_host_on_any_upper_switch_joins_no_pods(void **state)
{
	/* The switches of fat-tree 6 that follow its 18 leaves. */
	for (uint32_t upper = 18; upper < 45; upper++) {
		struct acctopo_fabric *fabric;
		struct ground *g __ground_cleanup;

		assert_int_equal(gen_fabric("fat-tree 6", NULL, &fabric), 0);
		ground_add_link(fabric, upper, ground_add_node(fabric, ACCTOPO_KIND_HOST), 0, 0);
		g = ground_new(fabric);
		g_array_set_size(g->endpoints, 54);
		assert_homes(g, 3, 9);
	}
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(routes_equal_floyd_warshall),
		cmocka_unit_test(endpoints_forward_only_where_switches_do_not_reach),
		cmocka_unit_test(groups_are_those_that_the_fabric_was_built_with),
		cmocka_unit_test(a_stray_host_on_any_upper_switch_joins_no_pods),
	};

	ground_start(argc, argv);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
