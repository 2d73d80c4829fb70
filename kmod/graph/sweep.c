// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Searches from many sources at once. A node's row has a bit for each source that has
 * reached it, and each step pulls in the rows of its neighbours. A source starts at the
 * step numbered as its height, so that the step at which its bit arrives is a reach.
 */
#include "core.h"

/**
 * struct sweep - One batch of searches
 * @core: Its queue lists the nodes whose rows are not yet full
 * @sources: By bit
 * @num_sources: At most ROW_BITS; the other bits are set in every row from the start
 * @num_waiting: Length of the queue
 * @now: By node, as of the last step
 * @next: By node, as of this step. A full row is stale in one of the two, but by the
 *        time that one is @now, the neighbours that would read it are full as well.
 */
struct sweep {
	struct core *core;
	const u32 *sources;
	u32 num_sources;
	u32 num_waiting;
	struct row *now;
	struct row *next;
};

/* Written out, so that a row stays in registers. */
static inline void merge_row(struct row *into, const struct row *from)
{
	into->word[0] |= from->word[0];
	into->word[1] |= from->word[1];
	into->word[2] |= from->word[2];
	into->word[3] |= from->word[3];
	into->word[4] |= from->word[4];
	into->word[5] |= from->word[5];
	into->word[6] |= from->word[6];
	into->word[7] |= from->word[7];
}

static inline bool is_full(const struct row *row)
{
	return (row->word[0] & row->word[1] & row->word[2] & row->word[3] & row->word[4] &
		row->word[5] & row->word[6] & row->word[7]) == U64_MAX;
}

static int pull(struct sweep *s, u32 step)
{
	struct core *core = s->core;
	const struct row *now = s->now;
	u32 still_waiting = 0;

	for (u32 i = 0; i < s->num_waiting; i++) {
		u32 node = core->queue[i], degree = core->first[node + 1] - core->first[node];
		const u32 *next = core->neighbours + core->first[node], *end = next + degree;
		struct row row = now[node];

		while (next < end)
			merge_row(&row, &now[*next++]);
		s->next[node] = row;
		core->queue[still_waiting] = node;
		still_waiting += !is_full(&row);
		if (step + core->height[node] > core->min &&
		    memcmp(&s->next[node], &now[node], sizeof(row)))
			core->min = step + core->height[node];
		if (meter_tick(&core->meter, degree))
			return core->meter.err;
	}
	s->num_waiting = still_waiting;
	swap(s->now, s->next);
	return 0;
}

static void start_sources(struct sweep *s, u32 step)
{
	for (u32 bit = 0; bit < s->num_sources; bit++)
		if (s->core->height[s->sources[bit]] == step)
			s->now[s->sources[bit]].word[bit / 64] |= 1ULL << (bit % 64);
}

static int clear_rows(struct sweep *s)
{
	struct core *core = s->core;
	struct row empty = {};

	for (u32 bit = s->num_sources; bit < ROW_BITS; bit++)
		empty.word[bit / 64] |= 1ULL << (bit % 64);
	for (u32 node = 0; node < core->size; node++) {
		s->now[node] = empty;
		core->queue[node] = node;
		if (meter_tick(&core->meter, 1))
			return core->meter.err;
	}
	s->num_waiting = core->size;
	return 0;
}

static int run(struct sweep *s)
{
	int err = clear_rows(s);
	u32 step = U32_MAX;

	for (u32 bit = 0; bit < s->num_sources; bit++)
		step = min_t(u32, step, s->core->height[s->sources[bit]]);
	while (!err && s->num_waiting) {
		start_sources(s, step++);
		err = pull(s, step);
	}
	return err;
}

int acctopo_core_sweep(struct core *core)
{
	struct sweep s = { .core = core, .num_sources = min_t(u32, core->num_sources, ROW_BITS) };
	int err;

	if (!core->rows)
		core->rows = graph_alloc(2 * core->size + 1, sizeof(struct row));
	if (!core->rows)
		return -ENOMEM;
	s.sources = core->open + core->num_sources - s.num_sources;
	s.now = align_rows(core->rows);
	s.next = s.now + core->size;
	err = run(&s);
	if (!err)
		core->num_sources -= s.num_sources;
	return err;
}
