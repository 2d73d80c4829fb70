// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Each algorithm knows how to scatter, broadcast and allgather, and the second half of its
 * allreduce. The other operations, and the first half, are those run backward.
 */
#include "phase.h"

struct schedule {
	struct collective collective;
	GArray *phases;
	/* Whether the phases being added are to run backward, last first. */
	bool backward;
};

enum part {
	SCATTER,
	BROADCAST,
	ALLGATHER,
	/* Like allgather, but the parts may be anywhere and of any size. */
	SPREAD,
};

static const struct {
	const char *name;
	enum part part;
	bool backward;
} ops[NUM_OPS] = {
	[OP_ALLREDUCE] = { "allreduce", SPREAD },
	[OP_BROADCAST] = { "broadcast", BROADCAST },
	[OP_REDUCE] = { "reduce", BROADCAST, true },
	[OP_GATHER] = { "gather", SCATTER, true },
	[OP_SCATTER] = { "scatter", SCATTER },
	[OP_ALLGATHER] = { "allgather", ALLGATHER },
	[OP_REDUCE_SCATTER] = { "reduce-scatter", ALLGATHER, true },
};

static void clear_team(void *data)
{
	struct team *team = data;

	g_free(team->ranks);
	g_free(team->cuts);
}

static void clear_phase(void *data)
{
	g_array_unref(((struct phase *)data)->teams);
}

static struct phase *add_phase(struct schedule *s, enum pattern pattern, bool backward)
{
	struct phase phase = { pattern, backward != s->backward, s->collective.bytes,
			       .teams = g_array_new(FALSE, FALSE, sizeof(struct team)) };
	guint place = s->backward ? 0 : s->phases->len;

	g_array_set_clear_func(phase.teams, clear_team);
	g_array_insert_val(s->phases, place, phase);
	return &g_array_index(s->phases, struct phase, place);
}

/*
 * A team of the ranks from @first up to @end that @among marks, or of all for NULL. Each has
 * the blocks up to the next one's.
 */
static struct team *add_team(const struct schedule *s, struct phase *phase, uint32_t first,
			     uint32_t end, const bool *among)
{
	struct team team = { 0, g_new(uint32_t, end - first), g_new(uint64_t, end - first + 1) };

	for (uint32_t rank = first; rank < end; rank++) {
		if (among && !among[rank])
			continue;
		team.cuts[team.size] = block_start(phase->bytes, s->collective.num_ranks, rank);
		team.ranks[team.size++] = rank;
	}
	team.cuts[team.size] = block_start(phase->bytes, s->collective.num_ranks, end);
	phase->largest_team = MAX(phase->largest_team, team.size);
	g_array_append_val(phase->teams, team);
	return &g_array_index(phase->teams, struct team, phase->teams->len - 1);
}

static struct team *across(struct schedule *s, enum pattern pattern, const bool *leads)
{
	return add_team(s, add_phase(s, pattern, false), 0, s->collective.num_ranks, leads);
}

/* A team for each leader and the ranks up to the next; for NULL, one of all. */
static void within(struct schedule *s, enum pattern pattern, bool backward, const bool *leads)
{
	struct phase *phase = add_phase(s, pattern, backward);
	uint32_t count = s->collective.num_ranks;

	for (uint32_t first = 0, end = 1; end <= count; end++) {
		if (end < count && !(leads && leads[end]))
			continue;
		add_team(s, phase, first, end, NULL);
		first = end;
	}
}

static void cut_evenly(struct team *team)
{
	for (uint32_t i = 0; i < team->size; i++)
		team->cuts[i] = block_start(team->cuts[team->size], team->size, i);
}

static void add_ring(struct schedule *s, enum part part)
{
	across(s,
	       part == SCATTER	 ? RING_SCATTER :
	       part == BROADCAST ? RING_BROADCAST :
				   RING_ALLGATHER,
	       NULL);
}

/* Reverse the bits of the members' places, so that the nearest exchange the most. */
static void bring_halves_near(struct team *team)
{
	for (uint32_t i = 0; i < team->size; i++) {
		uint32_t mirror = 0, rank = team->ranks[i];

		for (uint32_t bit = 1; bit < team->size; bit *= 2)
			mirror = 2 * mirror + !!(i & bit);
		if (mirror > i) {
			team->ranks[i] = team->ranks[mirror];
			team->ranks[mirror] = rank;
		}
	}
}

/* Ranks pair up, and one acts for both, until a power of two is left. */
static void add_halving_doubling(struct schedule *s, enum part part)
{
	uint32_t count = s->collective.num_ranks;
	uint32_t pairs = count - (1U << (g_bit_storage(count) - 1));
	g_autofree bool *acts = g_new(bool, count);
	struct team *team;

	for (uint32_t rank = 0; rank < count; rank++)
		acts[rank] = rank >= 2 * pairs || rank % 2 == 0;
	if (part == SCATTER) {
		across(s, TREE_SCATTER, NULL);
		return;
	}
	if (part == BROADCAST)
		across(s, TREE_SCATTER, acts);
	if (part == ALLGATHER)
		within(s, TREE_SCATTER, true, acts);
	team = across(s, DOUBLING_ALLGATHER, acts);
	if (part == SPREAD) {
		cut_evenly(team);
		bring_halves_near(team);
	}
	within(s, TREE_BROADCAST, false, acts);
}

static void add_tree(struct schedule *s, enum part part)
{
	if (part == ALLGATHER)
		within(s, TREE_SCATTER, true, NULL);
	across(s, part == SCATTER ? TREE_SCATTER : TREE_BROADCAST, NULL);
}

/* A ring of the groups' leaders, and a tree in each group. */
static void add_hierarchical(struct schedule *s, enum part part)
{
	const bool *leads = s->collective.leads;

	if (part == ALLGATHER)
		within(s, TREE_SCATTER, true, leads);
	if (part == SCATTER)
		across(s, RING_SCATTER, leads);
	else if (part == BROADCAST)
		across(s, RING_BROADCAST, leads);
	else if (part == ALLGATHER)
		across(s, RING_ALLGATHER, leads);
	else
		cut_evenly(across(s, RING_ALLGATHER, leads));
	within(s, part == SCATTER ? TREE_SCATTER : TREE_BROADCAST, false, leads);
}

static const struct {
	const char *name;
	void (*add)(struct schedule *s, enum part part);
} algorithms[NUM_ALGORITHMS] = {
	[ALGORITHM_RING] = { "ring", add_ring },
	[ALGORITHM_HALVING_DOUBLING] = { "halving-doubling", add_halving_doubling },
	[ALGORITHM_TREE] = { "tree", add_tree },
	[ALGORITHM_HIERARCHICAL] = { "hierarchical", add_hierarchical },
};

const char *op_name(unsigned int op)
{
	return op < NUM_OPS ? ops[op].name : NULL;
}

const char *algorithm_name(unsigned int algorithm)
{
	return algorithm < NUM_ALGORITHMS ? algorithms[algorithm].name : NULL;
}

struct schedule *schedule_new(const struct collective *collective, enum algorithm algorithm)
{
	struct schedule *s = g_new(struct schedule, 1);

	s->collective = *collective;
	s->phases = g_array_new(FALSE, FALSE, sizeof(struct phase));
	g_array_set_clear_func(s->phases, clear_phase);
	s->backward = ops[collective->op].backward;
	algorithms[algorithm].add(s, ops[collective->op].part);
	if (collective->op == OP_ALLREDUCE) {
		s->backward = true;
		algorithms[algorithm].add(s, SPREAD);
	}
	return s;
}

void schedule_free(struct schedule *schedule)
{
	g_array_unref(schedule->phases);
	g_free(schedule);
}

uint32_t schedule_steps(const struct schedule *schedule)
{
	uint32_t steps = 0;

	for (guint i = 0; i < schedule->phases->len; i++)
		steps += phase_steps(&g_array_index(schedule->phases, struct phase, i));
	return steps;
}

/* The phase that holds a step, which becomes one of that phase. */
static const struct phase *find_phase(const struct schedule *schedule, uint32_t *step)
{
	const struct phase *phase = (const struct phase *)schedule->phases->data;

	for (; *step >= phase_steps(phase); phase++)
		*step -= phase_steps(phase);
	return phase;
}

void schedule_step(const struct schedule *schedule, uint32_t step, GArray *transfers)
{
	const struct phase *phase = find_phase(schedule, &step);

	g_array_set_size(transfers, 0);
	phase_step(phase, step, transfers);
}

uint32_t schedule_pace(const struct schedule *schedule, uint32_t step, GArray *transfers)
{
	const struct phase *phase = find_phase(schedule, &step);

	g_array_set_size(transfers, 0);
	return phase_pace(phase, step, transfers);
}
