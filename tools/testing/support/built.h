/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A generated fabric with its net, for the tests of what inspect finds. */
#ifndef ACCTOPO_BUILT_H
#define ACCTOPO_BUILT_H

#include "plan/gen/gen.h"
#include "plan/net.h"

struct built {
	struct acctopo_fabric *fabric;
	struct net *net;
};

#define __built_cleanup __attribute__((__cleanup__(built_clear)))

/* What gen makes of these words; aborts if it refuses them. */
struct built built_generate(const char *text, const struct gen_options *how);
/* Accelerators without names or links. */
struct built built_nodes(uint32_t count);
void built_clear(struct built *built);

/* Forget the names, kinds and hosts, as an edge list of numbers does. */
void built_strip(struct built *built);
/* Add one more link. The net follows at built_update(). */
void built_join(struct built *built, uint32_t a, uint32_t b, uint32_t mbps);
/* Make the net that of the fabric's largest component, after a change. */
void built_update(struct built *built);

#endif
