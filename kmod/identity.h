/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Finding a node by what it is, rather than by its id. */
#ifndef ACCTOPO_IDENTITY_H
#define ACCTOPO_IDENTITY_H

#include <linux/acctopo.h>

#include "state.h"

/**
 * struct acctopo_alias - An entry of the index
 * @value: A hwid, or the hash of a name
 * @node: Who goes by it
 * @port: Whose hwid it is; ACCTOPO_NO_PORT for the node's own
 */
struct acctopo_alias {
	u32 value[2];
	u32 node;
	u32 port;
};

/* Bring the index from one record to the next; either may be NULL. */
int acctopo_identity_index_node(struct acctopo_state *state, const struct acctopo_node *was,
				const struct acctopo_node *now);
int acctopo_identity_index_port(struct acctopo_state *state, const struct acctopo_port *was,
				const struct acctopo_port *now);

/* The id of the node that @info describes, or a free one for it. */
u32 acctopo_identity_resolve(struct acctopo_state *state, const struct acctopo_node_info *info);

#endif
