// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Let S(u) be the sum of u's reaches from k landmarks. Each landmark bounds the span of
 * u and v by their two reaches, so the mean (S(u) + S(v)) / k does too. With landmarks
 * in opposite pairs that is tight in a torus of even sides, where one alone is useless.
 */
#include "core.h"

/* Few enough that twice a sum fits in 32 bits. */
#define MAX_LANDMARKS 64
/* Enough to tell whether more would help. */
#define FEW_LANDMARKS 8

struct sums {
	struct core *core;
	u32 *sum;
	u32 count;
};

/* Returns the open node that is farthest from @landmark, in *@opposite. */
static int add_landmark(struct sums *s, u32 landmark, u32 *opposite)
{
	struct core *core = s->core;
	int err = acctopo_core_search(core, landmark);
	u64 best = 0;

	if (err || meter_tick(&core->meter, core->num_open))
		return core->meter.err;
	s->count++;
	for (u32 i = 0; i < core->num_open; i++) {
		u32 node = core->open[i], reach = core_reach(core, node);
		u64 merit = (u64)reach << 32 | s->sum[node];

		s->sum[node] += reach;
		if (merit > best) {
			best = merit;
			*opposite = node;
		}
	}
	return 0;
}

/* Returns the open node with the highest sum. */
static u32 highest(const struct sums *s)
{
	const struct core *core = s->core;
	u32 best = core->open[0];

	for (u32 i = 1; i < core->num_open; i++)
		if (s->sum[core->open[i]] > s->sum[best])
			best = core->open[i];
	return best;
}

/* The sums of a long pair add up to k (min + 1) or more, so one of them is at least half. */
static void choose_sources(struct sums *s, u32 top)
{
	struct core *core = s->core;
	u32 needed = s->count * (core->min + 1), num_open = 0, num_sources = 0;
	u32 *open = core->open;

	for (u32 i = 0; i < core->num_open; i++) {
		u32 node = open[i];

		if (s->sum[node] + top < needed)
			continue;
		open[num_open++] = node;
		if (2 * s->sum[node] >= needed) {
			open[num_open - 1] = open[num_sources];
			open[num_sources++] = node;
		}
	}
	core->num_open = num_open;
	core->num_sources = num_sources;
	core_limit(core, 2 * top / s->count);
}

/* Landmarks may take a share of the time that they could save. */
static bool is_worth_going_on(const struct sums *s)
{
	return !core_is_solved(s->core) && s->count < MAX_LANDMARKS &&
	       (s->count < FEW_LANDMARKS || core_is_nearly_solved(s->core)) &&
	       4 * s->count <= core_passes(s->core, s->core->num_sources);
}

int acctopo_core_prune_by_sums(struct core *core)
{
	struct sums s = { .core = core, .sum = graph_alloc(core->size, sizeof(*s.sum)) };
	u32 landmark = core->size - 1;
	int err = s.sum ? 0 : -ENOMEM;

	while (!err && is_worth_going_on(&s)) {
		err = add_landmark(&s, landmark, &landmark);
		if (!err && !core_is_solved(core))
			err = add_landmark(&s, landmark, &landmark);
		if (err || core_is_solved(core))
			break;
		landmark = highest(&s);
		choose_sources(&s, s.sum[landmark]);
	}
	graph_free(s.sum);
	return err;
}
