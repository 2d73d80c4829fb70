// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Small tools of the recognisers. */
#include <stdlib.h>
#include <string.h>

#include "core.h"

uint32_t *new_nones(uint32_t count)
{
	return memset(g_new(uint32_t, count + 1), 0xff, (count + 1) * sizeof(uint32_t));
}

uint32_t most_common(const uint32_t *values, uint32_t count)
{
	g_autofree uint32_t *tally = NULL;
	uint32_t largest = 0, best = 0;

	for (uint32_t i = 0; i < count; i++)
		largest = MAX(largest, values[i]);
	tally = g_new0(uint32_t, largest + 1);
	for (uint32_t i = 0; i < count; i++)
		tally[values[i]]++;
	for (uint32_t value = 0; value <= largest; value++)
		if (tally[value] >= tally[best])
			best = value;
	return best;
}

uint32_t usual_degree(const struct net *net)
{
	g_autofree uint32_t *degrees = g_new(uint32_t, net->num_nodes);

	for (uint32_t v = 0; v < net->num_nodes; v++)
		degrees[v] = net_degree(net, v);
	return most_common(degrees, net->num_nodes);
}

uint32_t common_neighbour(const struct net *net, uint32_t a, uint32_t b, uint32_t except)
{
	uint32_t i = net->first[a], j = net->first[b];

	while (i < net->first[a + 1] && j < net->first[b + 1]) {
		uint32_t x = net->to[i], y = net->to[j];

		if (x == y && x != except)
			return x;
		i += x <= y;
		j += y <= x;
	}
	return NET_NONE;
}

int32_t *sets_new(uint32_t count)
{
	return (int32_t *)new_nones(count);
}

uint32_t sets_find(int32_t *sets, uint32_t v)
{
	while (sets[v] >= 0) {
		if (sets[sets[v]] >= 0)
			sets[v] = sets[sets[v]];
		v = sets[v];
	}
	return v;
}

uint32_t sets_join(int32_t *sets, uint32_t a, uint32_t b)
{
	uint32_t large, small;

	a = sets_find(sets, a);
	b = sets_find(sets, b);
	if (a == b)
		return a;
	large = sets[a] <= sets[b] ? a : b;
	small = a + b - large;
	sets[large] += sets[small];
	sets[small] = large;
	return large;
}
