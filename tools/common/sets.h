/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Disjoint sets of the numbers below a count. A set goes by its smallest member. */
#ifndef ACCTOPO_SETS_H
#define ACCTOPO_SETS_H

#include <glib.h>
#include <stdint.h>

/* Each number alone, in an array to g_free(). */
static inline uint32_t *sets_new(uint32_t count)
{
	uint32_t *sets = g_new(uint32_t, count + 1);

	for (uint32_t i = 0; i < count; i++)
		sets[i] = i;
	return sets;
}

static inline uint32_t sets_find(uint32_t *sets, uint32_t i)
{
	while (sets[i] != i) {
		sets[i] = sets[sets[i]];
		i = sets[i];
	}
	return i;
}

static inline void sets_join(uint32_t *sets, uint32_t i, uint32_t j)
{
	i = sets_find(sets, i);
	j = sets_find(sets, j);
	sets[MAX(i, j)] = MIN(i, j);
}

#endif
