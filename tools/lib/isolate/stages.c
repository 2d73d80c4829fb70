// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Which searches run, in what order. A test within a leaf does not use its uplinks, so
 * it speaks of nodes alone; a test of cleared nodes across leaves speaks of uplinks alone.
 */
#include <stdlib.h>

#include "isolate.h"

/* Enough for all pairs of 14 nodes. */
#define PATIENCE 100

static struct search_rules node_rules(const struct isolate *isolate)
{
	return (struct search_rules){
		.min_group = isolate->options.min_group,
		.max_group = isolate->options.max_group,
		.false_fail = isolate->options.false_fail,
		.false_pass = isolate->options.false_pass,
		.population = isolate->options.num_nodes,
		.patience = PATIENCE,
	};
}

/* Sort the nodes that have this health by their leaves. */
static void list_by_leaf(const struct isolate *isolate, uint32_t health, struct delegates *list)
{
	uint32_t num_leaves = isolate->options.num_leaves;

	for (uint32_t leaf = 0; leaf <= num_leaves; leaf++)
		list->first[leaf] = 0;
	for (uint32_t node = 0; node < isolate->options.num_nodes; node++)
		if (isolate_leaf(isolate, node) != ACCTOPO_NO_LEAF &&
		    ledger_health(&isolate->nodes, node) == health)
			list->first[isolate_leaf(isolate, node)]++;
	for (uint32_t leaf = 0; leaf < num_leaves; leaf++)
		list->first[leaf + 1] += list->first[leaf];
	for (uint32_t node = isolate->options.num_nodes; node--;)
		if (isolate_leaf(isolate, node) != ACCTOPO_NO_LEAF &&
		    ledger_health(&isolate->nodes, node) == health)
			list->nodes[--list->first[isolate_leaf(isolate, node)]] = node;
}

static int search_within_leaves(struct isolate *isolate, struct delegates *list)
{
	struct search_rules rules = node_rules(isolate);
	struct search *searches = NULL;

	/* A leaf where nothing passes is better left to the last stage, which has fillers. */
	rules.patience = 0;
	list_by_leaf(isolate, ACCTOPO_HEALTH_SUSPECT, list);
	for (uint32_t leaf = isolate->options.num_leaves; leaf--;) {
		uint32_t size = list->first[leaf + 1] - list->first[leaf];
		struct search *search;

		if (size < rules.min_group)
			continue;
		search = isolate_search_new(&rules, &isolate->nodes,
					    list->nodes + list->first[leaf], size, 0);
		if (!search) {
			isolate_searches_free(searches);
			return acctopo_no_memory();
		}
		search->next = searches;
		searches = search;
	}
	return isolate_run_rounds(isolate, searches, NULL);
}

/* Where groups need two nodes and none of a leaf was cleared, its accusations rest on luck. */
static void reopen_dark_leaves(struct isolate *isolate, const struct delegates *cleared)
{
	for (uint32_t node = 0; node < isolate->options.num_nodes; node++) {
		uint32_t leaf = isolate_leaf(isolate, node);

		if (isolate->options.min_group > 1 && leaf != ACCTOPO_NO_LEAF &&
		    cleared->first[leaf] == cleared->first[leaf + 1])
			isolate_ledger_set(&isolate->nodes, node, ACCTOPO_HEALTH_SUSPECT, 0.5);
	}
}

static int search_across_leaves(struct isolate *isolate, const struct delegates *list,
				uint32_t *ids)
{
	struct search_rules rules = node_rules(isolate);
	struct search *search;
	uint32_t size = 0;

	/* Any two of these leaves have the nodes for a test. */
	for (uint32_t leaf = 0; leaf < isolate->options.num_leaves; leaf++)
		if (2 * (list->first[leaf + 1] - list->first[leaf]) >= rules.min_group)
			ids[size++] = leaf;
	if (size < 2 || rules.max_group < 2)
		return 0;

	rules.min_group = 2;
	rules.population = size;
	search = isolate_search_new(&rules, &isolate->leaves, ids, size, 0);
	return search ? isolate_run_rounds(isolate, search, list) : acctopo_no_memory();
}

/* A cleared node on a cleared leaf, or if no leaf is cleared, on any. */
static bool can_fill(const struct isolate *isolate, uint32_t node)
{
	return ledger_health(&isolate->nodes, node) == ACCTOPO_HEALTH_OK &&
	       (!isolate->leaves.tally[ACCTOPO_HEALTH_OK] ||
		ledger_health(&isolate->leaves, isolate_leaf(isolate, node)) == ACCTOPO_HEALTH_OK);
}

/* Nodes on no leaf, on one too small for a test, or on one where no test passed. */
static int search_the_rest(struct isolate *isolate, uint32_t *ids)
{
	struct search_rules rules = node_rules(isolate);
	uint32_t size = 0, spares = 0;
	struct search *search;

	isolate->first_mixed_test = isolate->result->num_tests;
	for (uint32_t node = 0; node < isolate->options.num_nodes; node++)
		if (ledger_health(&isolate->nodes, node) == ACCTOPO_HEALTH_SUSPECT)
			ids[size++] = node;
	for (uint32_t node = 0; node < isolate->options.num_nodes; node++)
		if (can_fill(isolate, node))
			ids[size + spares++] = node;
	if (!size || size + spares < rules.min_group)
		return 0;
	search = isolate_search_new(&rules, &isolate->nodes, ids, size, spares);
	return search ? isolate_run_rounds(isolate, search, NULL) : acctopo_no_memory();
}

int isolate_run_stages(struct isolate *isolate)
{
	uint32_t *ids = calloc(isolate->options.num_nodes, sizeof(*ids));
	struct delegates list = {
		.first = calloc(isolate->options.num_leaves + 1, sizeof(*list.first)),
		.nodes = calloc(isolate->options.num_nodes, sizeof(*list.nodes)),
	};
	int err = ids && list.first && list.nodes ? 0 : acctopo_no_memory();

	if (!err)
		err = search_within_leaves(isolate, &list);
	if (!err) {
		list_by_leaf(isolate, ACCTOPO_HEALTH_OK, &list);
		reopen_dark_leaves(isolate, &list);
		err = search_across_leaves(isolate, &list, ids);
	}
	if (!err)
		err = search_the_rest(isolate, ids);
	free(ids);
	free(list.first);
	free(list.nodes);
	return err;
}
