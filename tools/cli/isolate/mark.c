// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Records verdicts in a fabric that may have been reloaded while the search ran. */
#include "common/input.h"
#include "common/output.h"
#include "mark.h"

#define MAX_ATTEMPTS 10

/* The health for a node of the searched graph that has @health now. */
static uint8_t new_health(const struct targets *targets, const struct acctopo_isolation *isolation,
			  uint32_t node, uint8_t health)
{
	uint32_t target = targets->target_of[node], leaf = targets->leaf_of[node];

	if (target != NO_TARGET) {
		uint32_t verdict = isolation->nodes[target]->health;

		return verdict == ACCTOPO_HEALTH_SUSPECT ? MAX(health, verdict) : verdict;
	}
	if (leaf == ACCTOPO_NO_LEAF || targets->fabric->nodes[node].kind != ACCTOPO_KIND_SWITCH ||
	    health == ACCTOPO_HEALTH_FAULTY || !isolation->leaves[leaf]->num_tests)
		return health;
	/* The fault may be one uplink, and to call the switch faulty would cut off all its nodes. */
	return MIN(isolation->leaves[leaf]->health, ACCTOPO_HEALTH_SUSPECT);
}

static int try_to_mark(int fd, const struct targets *targets,
		       const struct acctopo_isolation *isolation)
{
	g_autoptr(GArray) updates = g_array_new(FALSE, FALSE, sizeof(struct acctopo_update));
	const struct acctopo_fabric *searched = targets->fabric;
	g_autofree uint32_t *match = g_new(uint32_t, searched->num_nodes);
	struct acctopo_fabric *live __fabric_cleanup = NULL;
	uint32_t gone = 0;
	int err;

	must(acctopo_read(fd, searched->info.name, &live, NULL));
	must(acctopo_fabric_match(searched, live, match));
	for (uint32_t i = 0; i < searched->num_nodes; i++) {
		struct acctopo_update update = { ACCTOPO_OP_NODE_SET,
						 ACCTOPO_SET_HEALTH | ACCTOPO_SET_EXISTING };
		const struct acctopo_node *node;

		if (match[i] == ACCTOPO_NO_MATCH) {
			gone += targets->target_of[i] != NO_TARGET;
			continue;
		}
		node = &live->nodes[match[i]];
		update.node.id = node->id;
		update.node.health = new_health(targets, isolation, i, node->health);
		if (update.node.health != node->health)
			g_array_append_val(updates, update);
	}
	err = acctopo_apply(fd, live->info.name, (struct acctopo_update *)updates->data,
			    updates->len, live->info.structure, NULL);
	if (!err && gone)
		warning("warning: no mark for %u node%s that left the fabric during the search",
			gone, plural(gone));
	return err;
}

void mark_verdicts(int fd, const struct targets *targets, const struct acctopo_isolation *isolation)
{
	int err = -ESTALE;

	for (int i = 0; i < MAX_ATTEMPTS && err == -ESTALE; i++) {
		/* An empty batch waits until what is read is up to date. */
		must(acctopo_apply(fd, targets->fabric->info.name, NULL, 0, 0, NULL));
		err = try_to_mark(fd, targets, isolation);
	}
	must(err);
}
