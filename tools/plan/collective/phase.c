// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The transfers of each pattern. */
#include "phase.h"

/* A broadcast along a ring goes in pieces, so that all hops work at once. */
#define LEAST_PIECE 65536
#define MOST_PIECES_PER_RANK 16

struct turn {
	const struct phase *phase;
	const struct team *team;
	GArray *transfers;
};

uint64_t block_start(uint64_t bytes, uint32_t parts, uint32_t i)
{
	return bytes / parts * i + bytes % parts * i / parts;
}

static uint32_t count_pieces(const struct phase *phase)
{
	return CLAMP(phase->bytes / LEAST_PIECE, 1, MOST_PIECES_PER_RANK * phase->largest_team);
}

static bool is_ring(const struct phase *phase)
{
	return phase->pattern <= RING_ALLGATHER;
}

uint32_t phase_steps(const struct phase *phase)
{
	if (phase->largest_team < 2)
		return 0;
	if (phase->pattern == RING_BROADCAST)
		return phase->largest_team - 2 + count_pieces(phase);
	return is_ring(phase) ? phase->largest_team - 1 : g_bit_storage(phase->largest_team - 1);
}

static void send(const struct turn *turn, uint32_t from, uint32_t to, uint64_t start, uint64_t end)
{
	const struct phase *phase = turn->phase;
	bool scatters = phase->pattern == RING_SCATTER || phase->pattern == TREE_SCATTER;
	struct transfer transfer = {
		.from = turn->team->ranks[phase->backward ? to : from],
		.to = turn->team->ranks[phase->backward ? from : to],
		.offset = start,
		.bytes = end - start,
		.add = phase->backward && !scatters,
	};

	g_array_append_val(turn->transfers, transfer);
}

/* The member @i places round a ring. Backward it is mirrored, so data always goes one way. */
static uint32_t around(const struct turn *turn, uint32_t i)
{
	uint32_t size = turn->team->size;

	return (turn->phase->backward ? 2 * size - i : i) % size;
}

static void pass_on(const struct turn *turn, uint32_t i, uint64_t start, uint64_t end)
{
	send(turn, around(turn, i), around(turn, i + 1), start, end);
}

static void pass_part(const struct turn *turn, uint32_t i, uint32_t owner)
{
	const uint64_t *cut = &turn->team->cuts[around(turn, owner)];

	pass_on(turn, i, cut[0], cut[1]);
}

static void ring_step(const struct turn *turn, uint32_t step)
{
	uint32_t size = turn->team->size, pieces = count_pieces(turn->phase);
	uint64_t bytes = turn->phase->bytes;

	if (turn->phase->pattern == RING_ALLGATHER) {
		for (uint32_t i = 0; i < size; i++)
			pass_part(turn, i, size + i - step);
	} else if (turn->phase->pattern == RING_SCATTER) {
		for (uint32_t i = 0; i <= step; i++)
			pass_part(turn, i, size - 1 - step + i);
	} else {
		for (uint32_t i = step < pieces ? 0 : step - pieces + 1; i <= MIN(step, size - 2);
		     i++)
			pass_on(turn, i, block_start(bytes, pieces, step - i),
				block_start(bytes, pieces, step - i + 1));
	}
}

/* A binomial tree: those who have the data pass it on, ever less far. */
static void tree_step(const struct turn *turn, uint32_t reach)
{
	const struct team *team = turn->team;

	for (uint32_t to = reach; to < team->size; to += 2 * reach) {
		if (turn->phase->pattern == TREE_BROADCAST)
			send(turn, to - reach, to, 0, turn->phase->bytes);
		else
			send(turn, to - reach, to, team->cuts[to],
			     team->cuts[MIN(to + reach, team->size)]);
	}
}

static void doubling_step(const struct turn *turn, uint32_t held)
{
	for (uint32_t i = 0; i < turn->team->size; i++) {
		const uint64_t *cut = &turn->team->cuts[i - i % held];

		send(turn, i, i ^ held, cut[0], cut[held]);
	}
}

void phase_step(const struct phase *phase, uint32_t step, GArray *transfers)
{
	uint32_t last = phase_steps(phase) - 1;

	if (phase->backward)
		step = last - step;
	for (guint i = 0; i < phase->teams->len; i++) {
		struct turn turn = { phase, &g_array_index(phase->teams, struct team, i),
				     transfers };

		if (is_ring(phase))
			ring_step(&turn, step);
		else if (phase->pattern == DOUBLING_ALLGATHER)
			doubling_step(&turn, 1U << step);
		else
			tree_step(&turn, 1U << (last - step));
	}
}

static uint64_t largest_piece(const struct phase *phase, const struct team *team)
{
	uint64_t largest = 0;

	if (phase->pattern == RING_BROADCAST)
		return (phase->bytes - 1) / count_pieces(phase) + 1;
	for (uint32_t i = 0; i < team->size; i++)
		largest = MAX(largest, team->cuts[i + 1] - team->cuts[i]);
	return largest;
}

uint32_t phase_pace(const struct phase *phase, uint32_t step, GArray *transfers)
{
	/* A ring is always a single team. */
	struct turn turn = { phase, (const struct team *)phase->teams->data, transfers };
	uint64_t piece;

	if (!is_ring(phase)) {
		phase_step(phase, step, transfers);
		return 1;
	}
	piece = largest_piece(phase, turn.team);
	for (uint32_t i = 0; i < turn.team->size - (phase->pattern != RING_ALLGATHER); i++)
		pass_on(&turn, i, 0, piece);
	return phase_steps(phase) - step;
}
