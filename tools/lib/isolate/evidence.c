// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Holds the verdicts against the record of tests. An accusation stands only if there
 * is a failed test that nothing else accounts for: its other nodes were cleared, and
 * so were the uplinks that it used.
 */
#include <stdlib.h>

#include "isolate.h"

/* Who might have made a test fail: none, one, or several. */
#define NOBODY UINT32_MAX
#define SEVERAL (UINT32_MAX - 1)

struct culprits {
	uint32_t node;
	uint32_t leaf;
};

/* What the failed tests prove of a node. */
enum blame {
	BLAME_NONE,
	BLAME_NODE_OR_LEAF,
	BLAME_NODE
};

/* What they prove of a leaf. */
struct leaf_record {
	/* It has made a test fail whose nodes are all cleared. */
	bool blamed;
	/* The chance that each of its nodes fails with outsiders. */
	double all_fail;
};

/* The smallest leaf or pod that holds the whole group. The test goes out of all below it. */
static uint32_t common_leaf(const struct isolate *isolate, const struct acctopo_test *test)
{
	uint32_t top = isolate_leaf(isolate, test->nodes[0]);

	for (uint32_t i = 1; i < test->num_nodes; i++) {
		uint32_t leaf = isolate_leaf(isolate, test->nodes[i]);

		while (leaf != top) {
			if (leaf < top)
				leaf = isolate_pod(isolate, leaf);
			else
				top = isolate_pod(isolate, top);
		}
	}
	return top;
}

static void name_culprit(uint32_t *culprit, uint32_t id)
{
	*culprit = *culprit == NOBODY || *culprit == id ? id : SEVERAL;
}

static struct culprits find_culprits(const struct isolate *isolate, const struct acctopo_test *test)
{
	struct culprits culprits = { NOBODY, NOBODY };
	uint32_t top = common_leaf(isolate, test);

	for (uint32_t i = 0; i < test->num_nodes; i++) {
		uint32_t node = test->nodes[i];

		if (ledger_health(&isolate->nodes, node) != ACCTOPO_HEALTH_OK)
			name_culprit(&culprits.node, node);
		isolate_for_each_leaf(leaf, isolate, node, top)
			if (ledger_health(&isolate->leaves, leaf) != ACCTOPO_HEALTH_OK)
				name_culprit(&culprits.leaf, leaf);
	}
	return culprits;
}

/* A leaf that could not be searched by itself is cleared when its nodes pass with others. */
static void clear_leaves_of(struct isolate *isolate, const struct acctopo_test *test)
{
	uint32_t top = common_leaf(isolate, test);

	if (test->outcome != ACCTOPO_TEST_PASSED || find_culprits(isolate, test).node != NOBODY)
		return;
	for (uint32_t i = 0; i < test->num_nodes; i++) {
		double chance = 1 - isolate->nodes.verdicts[test->nodes[i]]->confidence;

		isolate_for_each_leaf(leaf, isolate, test->nodes[i], top)
			if (ledger_health(&isolate->leaves, leaf) == ACCTOPO_HEALTH_SUSPECT)
				isolate_ledger_set(&isolate->leaves, leaf, ACCTOPO_HEALTH_OK,
						   chance);
	}
}

static void assign_blame(struct isolate *isolate, const struct acctopo_test *test, uint8_t *blames,
			 struct leaf_record *records)
{
	struct culprits c = find_culprits(isolate, test);

	if (c.node == SEVERAL || c.leaf == SEVERAL)
		return;
	if (c.node == NOBODY && c.leaf == NOBODY)
		isolate->result->num_unexplained++;
	else if (c.node == NOBODY)
		records[c.leaf].blamed = true;
	else if (c.leaf == NOBODY)
		blames[c.node] = BLAME_NODE;
	else if (c.leaf == isolate_leaf(isolate, c.node))
		blames[c.node] = MAX(blames[c.node], BLAME_NODE_OR_LEAF);
}

static void review_node(struct isolate *isolate, uint32_t node, enum blame blame,
			struct leaf_record *records)
{
	const struct acctopo_verdict *verdict = isolate->nodes.verdicts[node];
	bool accused = verdict->health == ACCTOPO_HEALTH_FAULTY;
	uint32_t leaf = isolate_leaf(isolate, node);

	if (leaf != ACCTOPO_NO_LEAF)
		records[leaf].all_fail *= accused && blame == BLAME_NODE_OR_LEAF ?
						  verdict->confidence :
						  0;
	if (accused && blame != BLAME_NODE)
		isolate_ledger_set(&isolate->nodes, node, ACCTOPO_HEALTH_SUSPECT, 0.5);
}

/* Where all nodes of a leaf fail with outsiders, the leaf is the simpler cause. */
static void review_leaf(struct isolate *isolate, uint32_t leaf, const struct leaf_record *record)
{
	const struct acctopo_verdict *verdict = isolate->leaves.verdicts[leaf];

	if (verdict->health == ACCTOPO_HEALTH_FAULTY && !record->blamed)
		isolate_ledger_set(&isolate->leaves, leaf, ACCTOPO_HEALTH_SUSPECT, 0.5);
	else if (verdict->health == ACCTOPO_HEALTH_SUSPECT && record->all_fail)
		isolate_ledger_set(&isolate->leaves, leaf, ACCTOPO_HEALTH_FAULTY, record->all_fail);
}

/* @blames and @records start as zeros. */
static void review(struct isolate *isolate, uint8_t *blames, struct leaf_record *records)
{
	const struct acctopo_isolation *result = isolate->result;

	for (uint32_t i = isolate->first_mixed_test; i < result->num_tests; i++)
		clear_leaves_of(isolate, result->tests[i]);
	for (uint32_t i = 0; i < result->num_tests; i++)
		if (result->tests[i]->outcome == ACCTOPO_TEST_FAILED)
			assign_blame(isolate, result->tests[i], blames, records);

	/* A leaf without nodes keeps its zero. */
	for (uint32_t node = 0; node < isolate->options.num_nodes; node++)
		if (isolate_leaf(isolate, node) != ACCTOPO_NO_LEAF)
			records[isolate_leaf(isolate, node)].all_fail = 1;
	for (uint32_t node = 0; node < isolate->options.num_nodes; node++)
		review_node(isolate, node, blames[node], records);
	for (uint32_t leaf = 0; leaf < isolate->options.num_leaves; leaf++)
		review_leaf(isolate, leaf, &records[leaf]);
}

static int cite(struct acctopo_verdict *verdict, uint32_t test)
{
	if (verdict->num_tests && verdict->tests[verdict->num_tests - 1] == test)
		return 0;
	return acctopo_append(&verdict->tests, &verdict->num_tests, &test, sizeof(test));
}

static int cite_test(struct isolate *isolate, uint32_t index)
{
	const struct acctopo_test *test = isolate->result->tests[index];
	uint32_t top = common_leaf(isolate, test);
	int err = 0;

	for (uint32_t i = 0; i < test->num_nodes && !err; i++) {
		err = cite(isolate->nodes.verdicts[test->nodes[i]], index);
		isolate_for_each_leaf(leaf, isolate, test->nodes[i], top)
			err = err ?: cite(isolate->leaves.verdicts[leaf], index);
	}
	return err;
}

int isolate_weigh_evidence(struct isolate *isolate)
{
	struct acctopo_isolation *result = isolate->result;
	struct leaf_record *records = calloc(isolate->options.num_leaves + 1, sizeof(*records));
	uint8_t *blames = calloc(isolate->options.num_nodes, sizeof(*blames));
	int err = records && blames ? 0 : acctopo_no_memory();

	if (!err)
		review(isolate, blames, records);
	free(records);
	free(blames);

	result->broken = isolate->options.min_group > 1;
	for (uint32_t i = 0; i < result->num_tests && !err; i++) {
		result->broken &= result->tests[i]->outcome == ACCTOPO_TEST_FAILED;
		err = cite_test(isolate, i);
	}
	return err;
}
