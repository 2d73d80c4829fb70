/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One call of acctopo_isolate(). */
#ifndef ACCTOPO_ISOLATE_H
#define ACCTOPO_ISOLATE_H

#include "search.h"

/* The cleared nodes of each leaf, which stand for it in tests across leaves. */
struct delegates {
	/* Those of leaf i are nodes[first[i]] up to nodes[first[i + 1]]. */
	uint32_t *first;
	uint32_t *nodes;
};

struct isolate {
	/* With the defaults filled in. */
	struct acctopo_isolate_options options;
	acctopo_test_fn *test;
	void *data;
	struct acctopo_isolation *result;
	struct ledger nodes;
	struct ledger leaves;
	/* The first test of the last stage, whose groups pay no heed to leaves. */
	uint32_t first_mixed_test;
};

static inline uint32_t isolate_leaf(const struct isolate *isolate, uint32_t node)
{
	return isolate->options.leaves ? isolate->options.leaves[node] : ACCTOPO_NO_LEAF;
}

/*
 * Run a list of searches to their ends, side by side, and free them. Their items are
 * leaves if there are @delegates, and nodes if that is NULL.
 */
int isolate_run_rounds(struct isolate *isolate, struct search *searches,
		       const struct delegates *delegates);
void isolate_searches_free(struct search *searches);

/* Search within leaves, then across them, then among whatever is left. */
int isolate_run_stages(struct isolate *isolate);

/* List each verdict's tests, and withdraw accusations that no test bears out. */
int isolate_weigh_evidence(struct isolate *isolate);

#endif
