/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A fabric with its network and tables, for the tests of routing. */
#ifndef ACCTOPO_TESTING_ROUTED_H
#define ACCTOPO_TESTING_ROUTED_H

#include "plan/gen/gen.h"
#include "plan/route/route.h"

struct routed {
	struct acctopo_fabric *fabric;
	struct network *network;
	struct tables tables;
};

#define __routed_cleanup __attribute__((__cleanup__(routed_clear)))

/* With empty tables. These abort if they fail. The first takes over the fabric. */
struct routed routed_new(struct acctopo_fabric *fabric);
struct routed routed_generate(const char *text, const struct gen_options *how);
/* Of the ring in fixtures/subnet, which the dumps in fixtures/tables are of. */
struct routed routed_ring(void);
void routed_clear(struct routed *routed);

#endif
