// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each family has the counts and diameters of its definition, by a search from every node. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "plan/measure/measure.h"
#include "testing/support/built.h"

/* A figure that the definition leaves open. */
#define ANY UINT32_MAX

struct facts {
	uint32_t endpoints;
	uint32_t switches;
	uint32_t links;
	uint32_t endpoint_diameter;
	uint32_t switch_diameter;
};

static uint32_t diameter_among(const struct net *net, member_fn *is_member)
{
	g_autofree uint32_t *hops = g_new(uint32_t, net->num_nodes);
	g_autofree uint32_t *order = g_new(uint32_t, net->num_nodes);
	uint32_t diameter = 0;

	for (uint32_t v = 0; v < net->num_nodes; v++) {
		if (!is_member(net, v))
			continue;
		net_search(net, &v, 1, NULL, hops, order);
		for (uint32_t w = 0; w < net->num_nodes; w++)
			diameter = MAX(diameter, is_member(net, w) ? hops[w] : 0);
	}
	return diameter;
}

static __printf(2, 3) void expect(struct facts facts, const char *format, ...)
{
	struct built built __built_cleanup = {};
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	print_message("# %s\n", text);
	built = built_generate(text, NULL);
	assert_int_equal(built.net->num_nodes, built.fabric->num_nodes);
	assert_int_equal(count_members(built.net, net_is_endpoint), facts.endpoints);
	assert_int_equal(count_members(built.net, net_is_switch), facts.switches);
	assert_int_equal(built.fabric->num_links, facts.links);
	assert_int_equal(diameter_among(built.net, net_is_endpoint), facts.endpoint_diameter);
	if (facts.switch_diameter != ANY)
		assert_int_equal(diameter_among(built.net, net_is_switch), facts.switch_diameter);
}

static void expect_regular(const char *text, uint32_t degree)
{
	struct built built __built_cleanup = built_generate(text, NULL);

	for (uint32_t v = 0; v < built.net->num_nodes; v++)
		assert_int_equal(net_degree(built.net, v), degree);
}

static void plain_shapes_match(void **state)
{
	for (uint32_t n = 3; n < 40; n = 2 * n + 1) {
		expect((struct facts){ n, 0, n, n / 2 }, "ring %u", n);
		expect((struct facts){ n, 0, n - 1, n - 1 }, "line %u", n);
		expect((struct facts){ n, 0, n - 1, 2 }, "star %u", n);
		expect((struct facts){ n, 0, n * (n - 1) / 2, 1 }, "clique %u", n);
	}
}

static void products_match(void **state)
{
	static const uint32_t sizes[][5] = { { 3, 3 }, { 4, 5 }, { 2, 6, 7 }, { 3, 2, 4, 5 } };

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		struct facts torus = {}, mesh = {}, hyperx = {};
		g_autoptr(GString) dims = g_string_new(NULL);
		uint32_t n = 1;

		for (const uint32_t *k = sizes[i]; *k; k++)
			n *= *k;
		torus.endpoints = n;
		mesh.endpoints = n;
		hyperx.endpoints = n;
		for (const uint32_t *k = sizes[i]; *k; k++) {
			g_string_append_printf(dims, "%s%u", dims->len ? "x" : "", *k);
			torus.links += *k == 2 ? n / 2 : n;
			torus.endpoint_diameter += *k / 2;
			mesh.links += n - n / *k;
			mesh.endpoint_diameter += *k - 1;
			hyperx.links += n * (*k - 1) / 2;
			hyperx.endpoint_diameter++;
		}
		expect(torus, "torus %s", dims->str);
		expect(mesh, "mesh %s", dims->str);
		expect(hyperx, "hyperx %s", dims->str);
	}
	for (uint32_t d = 1; d < 8; d += 2)
		expect((struct facts){ 1 << d, 0, d << (d - 1), d }, "hypercube %u", d);
}

static void trees_match(void **state)
{
	for (uint32_t k = 2; k <= 4; k++) {
		for (uint32_t n = 2, hosts = k * k; n <= 4; n++, hosts *= k)
			expect((struct facts){ hosts, n * hosts / k, n * hosts, 2 * n, 2 * n - 2 },
			       "kary-tree %u %u", k, n);
	}
	for (uint32_t r = 4; r <= 10; r += 2)
		expect((struct facts){ r * r * r / 4, 5 * r * r / 4, 3 * r * r * r / 4, 6, 4 },
		       "fat-tree %u", r);
	for (uint32_t s = 2, l = 5; s <= 4; s++, l += 3) {
		expect((struct facts){ l * s, l + s, 2 * l * s, 4, 2 }, "clos %u %u", l, s);
		expect((struct facts){ 3 * l * s, 3 * (l + s) + 2 * s, 6 * l * s + 6 * s, 6, 4 },
		       "clos %u %u 3 2", l, s);
		expect((struct facts){ 2 * l * 4, 2 * 4 + s, 2 * 4 * (l + s), 4, 2 },
		       "rail 2 %u 4 %u", l, s);
	}
}

static void dragonflies_match(void **state)
{
	for (uint32_t h = 1; h <= 3; h++) {
		uint32_t a = 2 * h, p = h, g = a * h + 1, hosts = a * g * p;

		expect((struct facts){ hosts, a * g, hosts + g * a * (a - 1) / 2 + g * (g - 1) / 2,
				       5, 3 },
		       "dragonfly %u %u %u", a, p, h);
	}
	for (uint32_t k = 2; k <= 4; k++) {
		uint32_t g = k * k + 1;

		expect((struct facts){ g * k * k, 2 * k * g, 2 * g * k * k + g * (g - 1) / 2, 5,
				       ANY },
		       "dragonfly+ %u", k);
	}
}

static void slim_flies_match(void **state)
{
	static const uint32_t fields[] = { 3, 4, 5, 7, 8, 9, 11, 13, 16 };

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		uint32_t q = fields[i], degree = (3 * q - ((int)(q + 1) % 4 - 1)) / 2;
		g_autofree char *text = g_strdup_printf("slimfly %u", q);

		expect((struct facts){ 0, 2 * q * q, q * q * degree, 0, 2 }, "%s", text);
		expect_regular(text, degree);
	}
}

/* Robertson's construction: vertex j of pentagon h joins vertex hi + j of pentagram i. */
static void slim_fly_5_is_hoffman_singleton(void **state)
{
	struct built built __built_cleanup = built_generate("slimfly 5", NULL);
	igraph_t ours, known;
	igraph_bool_t same;

	igraph_empty(&known, 50, IGRAPH_UNDIRECTED);
	for (int v = 0; v < 25; v++) {
		int h = v / 5, j = v % 5;

		igraph_add_edge(&known, v, 5 * h + (j + 1) % 5);
		igraph_add_edge(&known, 25 + v, 25 + 5 * h + (j + 2) % 5);
		for (int i = 0; i < 5; i++)
			igraph_add_edge(&known, v, 25 + 5 * i + (h * i + j) % 5);
	}
	net_to_igraph(built.net, &ours, NULL);
	igraph_isomorphic(&ours, &known, &same);
	assert_true(same);
	igraph_destroy(&ours);
	igraph_destroy(&known);
}

static void jellyfish_match(void **state)
{
	expect((struct facts){ 0, 1000, 16000, 0, 3 }, "jellyfish 1000 32");
	expect((struct facts){ 0, 30, 300, 0, 2 }, "jellyfish 30 20");
	expect((struct facts){ 0, 300, 9000, 0, 2 }, "jellyfish 300 60");
	expect_regular("jellyfish 200 7", 7);
}

static void gpu_machines_match(void **state)
{
	struct built h100 __built_cleanup = built_generate("complete-bipartite 8 4 18", NULL);
	static const uint32_t widths[] = { 4, 5, 5, 4 };

	expect((struct facts){ 8, 0, 16, 2 }, "cube-mesh");
	expect((struct facts){ 8, 0, 24, 2 }, "cube-mesh 24");
	expect((struct facts){ 8, 4, 144, 2, 2 }, "complete-bipartite 8 4 18");
	expect((struct facts){ 16, 6, 96, 2, 2 }, "complete-bipartite 16 6");
	expect((struct facts){ 72, 18, 1296, 2, 2 }, "complete-bipartite 72 18");
	for (uint32_t arc = 0; arc < 8 * 4; arc++)
		assert_int_equal(h100.net->bundles[arc].count, widths[arc % 4]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(plain_shapes_match),
		cmocka_unit_test(products_match),
		cmocka_unit_test(trees_match),
		cmocka_unit_test(dragonflies_match),
		cmocka_unit_test(slim_flies_match),
		cmocka_unit_test(slim_fly_5_is_hoffman_singleton),
		cmocka_unit_test(jellyfish_match),
		cmocka_unit_test(gpu_machines_match),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
