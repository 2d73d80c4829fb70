// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Builds and changes fabrics for tests. */
#include "built.h"
#include "plan/recognise/core.h"

static void check(int err)
{
	if (err)
		g_error("%s", acctopo_error());
}

struct built built_generate(const char *text, const struct gen_options *how)
{
	struct built built = {};

	check(gen_fabric(text, how, &built.fabric));
	built_update(&built);
	return built;
}

struct built built_nodes(uint32_t count)
{
	struct built built = { acctopo_fabric_new() };

	for (uint32_t id = 0; id < count; id++)
		check(acctopo_fabric_add_node(built.fabric, &(struct acctopo_node){ .id = id }));
	return built;
}

void built_clear(struct built *built)
{
	net_free(built->net);
	acctopo_fabric_free(built->fabric);
}

void built_strip(struct built *built)
{
	for (uint32_t v = 0; v < built->fabric->num_nodes; v++)
		built->fabric->nodes[v] = (struct acctopo_node){ .id = built->fabric->nodes[v].id };
}

void built_join(struct built *built, uint32_t a, uint32_t b, uint32_t mbps)
{
	const struct acctopo_link link = {
		.id = { a, ACCTOPO_NO_PORT, b, ACCTOPO_NO_PORT, built->fabric->num_links },
		.mbps = mbps,
	};

	check(acctopo_fabric_add_link(built->fabric, &link));
}

void built_update(struct built *built)
{
	g_autofree uint32_t *nodes = g_new(uint32_t, built->fabric->num_nodes);
	struct net *whole __net_cleanup = NULL;
	uint32_t largest, count = 0;

	check(acctopo_fabric_finish(built->fabric));
	whole = net_new(built->fabric);
	net_components(whole, nodes);
	largest = most_common(nodes, whole->num_nodes);
	for (uint32_t v = 0; v < whole->num_nodes; v++)
		if (nodes[v] == largest)
			nodes[count++] = v;
	net_free(built->net);
	built->net = net_subnet(whole, nodes, count);
}
