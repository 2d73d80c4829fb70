/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A net with its tips, the nodes that have one neighbour, folded into that neighbour. */
#ifndef ACCTOPO_PLAN_TRUNK_H
#define ACCTOPO_PLAN_TRUNK_H

#include "measure.h"

struct trunk {
	const struct net *whole;
	struct net *net;
	member_fn *is_member;
	uint32_t members;
	/* By node of the whole: the node of the trunk that it is, or hangs on. */
	uint32_t *anchor;
	/* By node of the trunk: which it is in the whole, its members, and how many are tips. */
	uint32_t *node;
	uint32_t *weight;
	uint32_t *tips;
};

struct trunk trunk_of(const struct net *whole, member_fn *is_member);
void trunk_clear(struct trunk *trunk);

#define __trunk_cleanup __attribute__((__cleanup__(trunk_clear)))

static inline bool trunk_is_tip(const struct trunk *trunk, uint32_t v)
{
	return trunk->node[trunk->anchor[v]] != v;
}

#endif
