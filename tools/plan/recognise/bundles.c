// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Parallel links: the recognisers see pairs of neighbours, and this counts their cables. */
#include <string.h>

#include "core.h"

#define CUBE 8
/* Links by which a DGX-1 may differ from its design. */
#define CUBE_DAMAGE 2

/* How many links join two nodes. */
static uint32_t links_between(const struct net *net, uint32_t v, uint32_t w)
{
	uint32_t arc = net_arc(net, v, w);

	return arc == NET_NONE ? 0 : net->bundles[arc].count;
}

static void add_difference(struct recognition *r, uint32_t v, uint32_t w, uint32_t found,
			   uint32_t wanted)
{
	for (uint32_t i = MIN(found, wanted); i < MAX(found, wanted); i++)
		add_pair(found < wanted ? r->missing : r->extra, v, w);
}

/* Symmetry @turn, below 48, of the two cliques of 4: an order of the corners and a flip. */
static uint32_t turned(uint32_t position, uint32_t turn)
{
	uint32_t corners[] = { 0, 1, 2, 3 }, flip = turn % 2;

	turn /= 2;
	for (uint32_t i = 4; i > 1; turn /= i--) {
		uint32_t other = corners[turn % i];

		corners[turn % i] = corners[i - 1];
		corners[i - 1] = other;
	}
	return (position / 4 ^ flip) * 4 + corners[position % 4];
}

/* The links that each pair should have, as a digit of @wanted; returns how many differ. */
static uint32_t compare_cube(const struct recognition *r, const struct net *net,
			     const struct net *design, uint32_t turn, uint8_t wanted[CUBE][CUBE])
{
	uint32_t differ = 0;

	for (uint32_t v = 0; v < CUBE; v++) {
		for (uint32_t w = 0; w < CUBE; w++) {
			wanted[v][w] = links_between(design, turned(r->position[v], turn),
						     turned(r->position[w], turn));
			differ += ABS((int)links_between(net, v, w) - wanted[v][w]);
		}
	}
	return differ / 2;
}

/* A DGX-1 with V100s doubles half of its links. False unless one way to do so is nearest. */
static bool fit_doubled_cube(struct recognition *r, const struct net *net)
{
	const struct spec spec = { &family_cube_mesh, 1, { 24 } };
	struct blueprint blueprint __blueprint_cleanup = {};
	uint8_t wanted[CUBE][CUBE], best[CUBE][CUBE] = {};
	struct net *design __net_cleanup = NULL;
	uint32_t least = CUBE_DAMAGE + 1;
	bool tie = true;

	blueprint_build(&blueprint, &spec, 0);
	design = net_of(CUBE, blueprint.pairs);
	for (uint32_t turn = 0; turn < 48; turn++) {
		uint32_t differ = compare_cube(r, net, design, turn, wanted);

		if (differ < least)
			memcpy(best, wanted, sizeof(best));
		if (differ <= least)
			tie = (tie && differ == least) || memcmp(best, wanted, sizeof(best));
		least = MIN(least, differ);
	}
	if (tie)
		return false;
	g_array_set_size(r->missing, 0);
	g_array_set_size(r->extra, 0);
	for (uint32_t v = 0; v < CUBE; v++)
		for (uint32_t w = 0; w < v; w++)
			add_difference(r, v, w, links_between(net, v, w), best[v][w]);
	return true;
}

/* True if that has settled the bundles too. */
static bool name_cube_mesh(struct recognition *r, const struct net *net)
{
	bool doubled;

	if (net->num_nodes != CUBE || strcmp(r->title, "hyperx 2x4"))
		return false;
	doubled = !r->unnamed_missing && !r->unnamed_extra && fit_doubled_cube(r, net);
	recognition_rename(r, family_cube_mesh.name, "%u", doubled ? 24 : 16);
	recognition_set(r, "links", doubled ? 24 : 16);
	return doubled;
}

static void widen(struct recognition *r, const struct net *net, const bool *in_core)
{
	struct net *extra __net_cleanup = net_of(net->num_nodes, r->extra);

	for (uint32_t i = r->missing->len; i--;)
		add_difference(r, pair_at(r->missing, i)[0], pair_at(r->missing, i)[1], 1,
			       r->width);
	r->unnamed_missing *= r->width;
	r->unnamed_extra *= r->width;
	for (uint32_t v = 0; v < net->num_nodes; v++) {
		net_for_each_arc(arc, net, v) {
			uint32_t w = net->to[arc];

			if (w > v && in_core[v] && in_core[w])
				add_difference(r, v, w, net->bundles[arc].count,
					       links_between(extra, v, w) ?: r->width);
		}
	}
}

void recognition_count_bundles(struct recognition *r, const struct net *net, const bool *in_core)
{
	g_autofree uint32_t *widths = g_new(uint32_t, net->num_arcs + 1);
	uint32_t count = 0, usual, odd = 0, least = UINT32_MAX, most = 0;

	if (name_cube_mesh(r, net))
		return;
	for (uint32_t v = 0; v < net->num_nodes; v++)
		net_for_each_arc(arc, net, v)
			if (net->to[arc] > v && in_core[v] && in_core[net->to[arc]])
				widths[count++] = net->bundles[arc].count;
	usual = most_common(widths, count);
	for (uint32_t i = 0; i < count; i++) {
		odd += widths[i] != usual;
		least = MIN(least, widths[i]);
		most = MAX(most, widths[i]);
	}
	if (most <= 1)
		return;
	if (odd > MAX(count / DAMAGE_SHARE, count > 2)) {
		recognition_note(r, "neighbours are joined by %u to %u links, in no known pattern",
				 least, most);
		return;
	}
	r->width = usual;
	if (usual > 1)
		recognition_set(r, "width", usual);
	widen(r, net, in_core);
}
