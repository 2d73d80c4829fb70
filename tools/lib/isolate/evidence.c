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
	/* A node that is not cleared and not on that leaf. */
	bool outsider;
};

/* What the tests show of a leaf. */
struct leaf_record {
	/* Not all of its nodes are accused. */
	bool has_hope;
	/* It, or its own nodes, must have made a test fail. */
	bool blamed;
	/* The least chance of a fault among its nodes. */
	double chance;
};

static bool crosses_leaves(const struct isolate *isolate, const struct acctopo_test *test)
{
	for (uint32_t i = 1; i < test->num_nodes; i++)
		if (isolate_leaf(isolate, test->nodes[i]) != isolate_leaf(isolate, test->nodes[0]))
			return true;
	return false;
}

static void name_culprit(uint32_t *culprit, uint32_t id)
{
	*culprit = *culprit == NOBODY || *culprit == id ? id : SEVERAL;
}

static struct culprits find_culprits(const struct isolate *isolate, const struct acctopo_test *test)
{
	struct culprits culprits = { NOBODY, NOBODY };
	bool crosses = crosses_leaves(isolate, test);

	for (uint32_t i = 0; i < test->num_nodes; i++) {
		uint32_t node = test->nodes[i], leaf = isolate_leaf(isolate, node);
		bool leaf_in_doubt = crosses && leaf != ACCTOPO_NO_LEAF &&
				     ledger_health(&isolate->leaves, leaf) != ACCTOPO_HEALTH_OK;

		if (leaf_in_doubt)
			name_culprit(&culprits.leaf, leaf);
		if (ledger_health(&isolate->nodes, node) != ACCTOPO_HEALTH_OK) {
			name_culprit(&culprits.node, node);
			culprits.outsider |= !leaf_in_doubt;
		}
	}
	return culprits;
}

static double fault_chance(const struct acctopo_verdict *verdict)
{
	return verdict->health == ACCTOPO_HEALTH_OK ? 1 - verdict->confidence : verdict->confidence;
}

/* A leaf that could not be searched by itself is cleared when its nodes pass with others. */
static void clear_leaves_of(struct isolate *isolate, const struct acctopo_test *test)
{
	if (test->outcome != ACCTOPO_TEST_PASSED || !crosses_leaves(isolate, test) ||
	    find_culprits(isolate, test).node != NOBODY)
		return;
	for (uint32_t i = 0; i < test->num_nodes; i++) {
		uint32_t node = test->nodes[i], leaf = isolate_leaf(isolate, node);

		if (leaf != ACCTOPO_NO_LEAF &&
		    ledger_health(&isolate->leaves, leaf) == ACCTOPO_HEALTH_SUSPECT)
			isolate_ledger_set(&isolate->leaves, leaf, ACCTOPO_HEALTH_OK,
					   fault_chance(isolate->nodes.verdicts[node]));
	}
}

static void assign_blame(struct isolate *isolate, bool *blamed_nodes, struct leaf_record *records)
{
	struct acctopo_isolation *result = isolate->result;

	for (uint32_t i = 0; i < result->num_tests; i++) {
		struct culprits culprits;

		if (result->tests[i]->outcome != ACCTOPO_TEST_FAILED)
			continue;
		culprits = find_culprits(isolate, result->tests[i]);
		if (culprits.leaf == NOBODY && culprits.node == NOBODY)
			result->num_unexplained++;
		else if (culprits.leaf == NOBODY && culprits.node != SEVERAL)
			blamed_nodes[culprits.node] = true;
		else if (culprits.leaf < SEVERAL && !culprits.outsider)
			records[culprits.leaf].blamed = true;
	}
}

static void review_nodes(struct isolate *isolate, const bool *blamed, struct leaf_record *records)
{
	for (uint32_t node = 0; node < isolate->options.num_nodes; node++) {
		const struct acctopo_verdict *verdict = isolate->nodes.verdicts[node];
		uint32_t leaf = isolate_leaf(isolate, node);

		if (leaf != ACCTOPO_NO_LEAF) {
			records[leaf].has_hope |= verdict->health != ACCTOPO_HEALTH_FAULTY;
			records[leaf].chance = MIN(records[leaf].chance, fault_chance(verdict));
		}
		if (verdict->health == ACCTOPO_HEALTH_FAULTY && !blamed[node])
			isolate_ledger_set(&isolate->nodes, node, ACCTOPO_HEALTH_SUSPECT, 0.5);
	}
}

/* Where all nodes of a leaf fail with outsiders, the leaf is the simpler cause. */
static void review_leaves(struct isolate *isolate, const struct leaf_record *records)
{
	for (uint32_t leaf = 0; leaf < isolate->options.num_leaves; leaf++) {
		uint32_t health = ledger_health(&isolate->leaves, leaf);

		if (health == ACCTOPO_HEALTH_FAULTY && !records[leaf].blamed)
			isolate_ledger_set(&isolate->leaves, leaf, ACCTOPO_HEALTH_SUSPECT, 0.5);
		if (health == ACCTOPO_HEALTH_SUSPECT && records[leaf].blamed &&
		    !records[leaf].has_hope)
			isolate_ledger_set(&isolate->leaves, leaf, ACCTOPO_HEALTH_FAULTY,
					   records[leaf].chance);
	}
}

static int review(struct isolate *isolate)
{
	struct leaf_record *records = calloc(isolate->options.num_leaves + 1, sizeof(*records));
	bool *blamed = calloc(isolate->options.num_nodes, sizeof(*blamed));
	int err = records && blamed ? 0 : acctopo_no_memory();

	if (!err) {
		for (uint32_t i = 0; i < isolate->options.num_leaves; i++)
			records[i].chance = 1;
		for (uint32_t i = isolate->first_mixed_test; i < isolate->result->num_tests; i++)
			clear_leaves_of(isolate, isolate->result->tests[i]);
		assign_blame(isolate, blamed, records);
		review_nodes(isolate, blamed, records);
		review_leaves(isolate, records);
	}
	free(records);
	free(blamed);
	return err;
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
	bool crosses = crosses_leaves(isolate, test);
	int err = 0;

	for (uint32_t i = 0; i < test->num_nodes && !err; i++) {
		uint32_t leaf = isolate_leaf(isolate, test->nodes[i]);

		err = cite(isolate->nodes.verdicts[test->nodes[i]], index);
		if (!err && crosses && leaf != ACCTOPO_NO_LEAF)
			err = cite(isolate->leaves.verdicts[leaf], index);
	}
	return err;
}

int isolate_weigh_evidence(struct isolate *isolate)
{
	struct acctopo_isolation *result = isolate->result;
	int err = review(isolate);

	result->broken = isolate->options.min_group > 1;
	for (uint32_t i = 0; i < result->num_tests && !err; i++) {
		result->broken &= result->tests[i]->outcome == ACCTOPO_TEST_FAILED;
		err = cite_test(isolate, i);
	}
	return err;
}
