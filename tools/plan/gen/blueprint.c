// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The pieces that every family builds its blueprint from. */
#include "blueprint.h"

void blueprint_init(struct blueprint *blueprint, uint32_t num_nodes)
{
	*blueprint = (struct blueprint){
		.num_nodes = num_nodes,
		.pairs = g_array_new(FALSE, FALSE, sizeof(uint32_t[2])),
	};
}

void blueprint_build(struct blueprint *blueprint, const struct spec *spec, uint32_t seed)
{
	blueprint_init(blueprint, spec->family->outline(spec).nodes);
	blueprint->seed = seed;
	spec->family->build(spec, blueprint);
}

void blueprint_clear(struct blueprint *blueprint)
{
	g_clear_pointer(&blueprint->pairs, g_array_unref);
}

void blueprint_join(struct blueprint *blueprint, uint32_t a, uint32_t b)
{
	const uint32_t pair[] = { a, b };

	g_array_append_vals(blueprint->pairs, pair, 1);
}

void blueprint_name(struct blueprint *blueprint, const char *prefix, enum acctopo_kind kind,
		    uint32_t count)
{
	blueprint->runs[blueprint->num_runs++] = (struct node_run){ prefix, kind, count };
}
