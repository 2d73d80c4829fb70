// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Orders the changes between two wirings. */
#include <string.h>

#include "rewire.h"

/* A step takes down at most one in so many of a block's ports, or else a single port. */
#define DRAIN_SHARE 4

struct change {
	uint32_t ports;
	struct wiring now;
	const struct wiring *to;
	struct rewire_step step;
};

static bool take_down(struct change *change, uint32_t a, uint32_t b)
{
	uint32_t quota = MAX(change->ports / DRAIN_SHARE, 1);
	struct wiring *now = &change->now, *down = &change->step.down;

	if (now->circuits[a][b] <= change->to->circuits[a][b] ||
	    wiring_ports_used(down, a) == quota || wiring_ports_used(down, b) == quota)
		return false;
	wiring_add(now, a, b, -1);
	if (!(wiring_reach(now, a) >> b & 1)) {
		wiring_add(now, a, b, 1);
		return false;
	}
	wiring_add(down, a, b, 1);
	return true;
}

static bool set_up(struct change *change, uint32_t a, uint32_t b)
{
	struct wiring *now = &change->now;

	if (now->circuits[a][b] >= change->to->circuits[a][b] ||
	    wiring_ports_used(now, a) == change->ports ||
	    wiring_ports_used(now, b) == change->ports)
		return false;
	wiring_add(now, a, b, 1);
	wiring_add(&change->step.up, a, b, 1);
	return true;
}

/* A circuit of each pair in turn, so that no pair loses or gains all at once. */
static bool spread(struct change *change, bool (*act)(struct change *, uint32_t, uint32_t))
{
	uint32_t done = 0, before;

	do {
		before = done;
		for_each_pair(a, b, change->now.blocks)
			done += act(change, a, b);
	} while (done > before);
	return done;
}

GArray *rewire_steps(const struct matrix *demand, uint32_t ports, const struct wiring *from,
		     const struct wiring *to)
{
	g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(struct rewire_step));
	struct change change = { ports, *from, to };

	while (memcmp(&change.now, to, sizeof(*to))) {
		bool moved;

		change.step = (struct rewire_step){ { to->blocks }, { to->blocks } };
		moved = spread(&change, take_down);
		change.step.throughput = rewire_throughput(demand, &change.now);
		if (!spread(&change, set_up) && !moved)
			return NULL;
		g_array_append_val(steps, change.step);
	}
	return g_steal_pointer(&steps);
}
