/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The analysis done the slow and obvious way, for tests in the kernel and on the host. */
#ifndef ACCTOPO_ORACLE_H
#define ACCTOPO_ORACLE_H

#include "../kmod/graph/graph.h"

/* As in struct acctopo_graph, with every diameter exact. */
struct oracle {
	u32 num_components;
	struct acctopo_component *components;
	u32 *members;
};

/* Returns 0 or -ENOMEM. @oracle must be freed either way. */
int oracle_analyze(struct oracle *oracle, u32 num_nodes, const u32 (*edges)[2], u32 num_edges);
void oracle_free(struct oracle *oracle);

/*
 * Compares @graph with @oracle, and narrows each diameter with budgets that grow from
 * @first_budget until it is exact. Returns NULL, or a phrase for the first difference.
 */
const char *oracle_compare(const struct oracle *oracle, const struct acctopo_graph *graph,
			   u64 first_budget);

/* Analyses the edges both ways, and returns what oracle_compare() does. */
const char *oracle_check(u32 num_nodes, const u32 (*edges)[2], u32 num_edges, u64 first_budget);

#endif
