/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The leaf and the group that each endpoint is at home in. */
#ifndef ACCTOPO_JOB_HOMES_H
#define ACCTOPO_JOB_HOMES_H

#include "paths.h"

struct homes {
	/* By node. Endpoints cabled to the same switches share a leaf; else it is NET_NONE. */
	uint32_t *leaf;
	uint32_t num_leaves;
	/* By node: its group in a dragonfly, its pod in a Clos, and else its component. */
	uint32_t *group;
	uint32_t num_groups;
	/* By node, the rate of its links to switches; by leaf, of those of its switches. */
	uint64_t *access_mbps;
	uint64_t *uplink_mbps;
};

void homes_init(struct homes *homes, const struct paths *paths);
void homes_free(struct homes *homes);

/* The part of homes_init() that fills @group and @num_groups. */
void homes_find_groups(struct homes *homes, const struct paths *paths);

#endif
