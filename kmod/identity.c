// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Nodes match by hwid, else by a unique name, else by id. Different hwids never match. */
#include <linux/jhash.h>
#include <linux/kernel.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "identity.h"

/* In place of a port, which it cannot be: the alias is a name. */
#define BY_NAME (ACCTOPO_NO_PORT - 1)

static u64 hash_name(const char *name)
{
	return name && *name ? BIT_ULL(32) | jhash(name, strlen(name), 0) : 0;
}

static struct acctopo_alias alias_of(u64 value, u32 node, u32 port)
{
	return (struct acctopo_alias){ { upper_32_bits(value), lower_32_bits(value) }, node, port };
}

static int reindex(struct acctopo_state *state, u32 node, u32 port, u64 was, u64 now)
{
	struct acctopo_alias old = alias_of(was, node, port), new = alias_of(now, node, port);
	int err = 0;

	if (was && was != now)
		err = acctopo_table_delete(&state->aliases, &old);
	if (now && was != now && !err)
		err = acctopo_table_put(&state->aliases, &new);
	return err;
}

int acctopo_identity_index_node(struct acctopo_state *state, const struct acctopo_node *was,
				const struct acctopo_node *now)
{
	u32 id = was ? was->id : now->id;
	int err;

	err = reindex(state, id, ACCTOPO_NO_PORT, was ? was->hwid : 0, now ? now->hwid : 0);
	if (err)
		return err;
	return reindex(state, id, BY_NAME, was ? hash_name(was->name) : 0,
		       now ? hash_name(now->name) : 0);
}

int acctopo_identity_index_port(struct acctopo_state *state, const struct acctopo_port *was,
				const struct acctopo_port *now)
{
	const struct acctopo_port *port = was ?: now;

	return reindex(state, port->node, port->number, was ? was->hwid : 0, now ? now->hwid : 0);
}

/* The node with @hwid as its own, or else as a port's while its own does not differ from @own. */
static const struct acctopo_node *by_hwid(const struct acctopo_state *state, u64 hwid, u64 own)
{
	struct acctopo_alias key = alias_of(hwid, 0, 0);
	const struct acctopo_node *found = NULL, *node;
	const struct acctopo_alias *alias;
	struct acctopo_cursor cursor;

	acctopo_table_for_each_from(alias, &state->aliases, &key, &cursor) {
		if (memcmp(alias->value, key.value, sizeof(key.value)))
			break;
		node = acctopo_state_node(state, alias->node);
		if (alias->port == ACCTOPO_NO_PORT)
			return node;
		if (alias->port != BY_NAME && !(own && node->hwid && node->hwid != own))
			found = found ?: node;
	}
	return found;
}

static const struct acctopo_node *by_unique_name(const struct acctopo_state *state,
						 const char *name)
{
	struct acctopo_alias key = alias_of(hash_name(name), 0, 0);
	const struct acctopo_node *found = NULL, *node;
	const struct acctopo_alias *alias;
	struct acctopo_cursor cursor;

	acctopo_table_for_each_from(alias, &state->aliases, &key, &cursor) {
		if (memcmp(alias->value, key.value, sizeof(key.value)))
			break;
		node = acctopo_state_node(state, alias->node);
		if (alias->port != BY_NAME || strcmp(node->name, name))
			continue;
		if (found)
			return NULL;
		found = node;
	}
	return found;
}

static bool has_hwid(const struct acctopo_state *state, const struct acctopo_node *node)
{
	const u32 key[] = { node->id, 0 };
	const struct acctopo_port *port;
	struct acctopo_cursor cursor;

	if (node->hwid)
		return true;
	acctopo_table_for_each_from(port, &state->ports, key, &cursor)
		if (port->node != node->id || port->hwid)
			return port->node == node->id;
	return false;
}

static const struct acctopo_node *match(const struct acctopo_state *state,
					const struct acctopo_node_info *info)
{
	const struct acctopo_node *node = by_hwid(state, info->hwid, 0);
	bool known = info->hwid;

	for (unsigned int i = 0; i < info->num_port_hwids && !node; i++) {
		node = by_hwid(state, info->port_hwids[i], info->hwid);
		known |= !!info->port_hwids[i];
	}
	if (node)
		return node;

	node = by_unique_name(state, info->name);
	if (node && !(known && has_hwid(state, node)))
		return node;

	node = info->has_id ? acctopo_state_node(state, info->id) : NULL;
	return node && !(known && has_hwid(state, node)) ? node : NULL;
}

u32 acctopo_identity_resolve(struct acctopo_state *state, const struct acctopo_node_info *info)
{
	const struct acctopo_node *node = match(state, info);
	struct acctopo_cursor cursor;

	if (node)
		return node->id;
	if (info->has_id && !acctopo_state_node(state, info->id))
		return info->id;

	acctopo_table_for_each_from(node, &state->nodes, &state->taken_below, &cursor) {
		if (node->id != state->taken_below)
			break;
		state->taken_below++;
	}
	return state->taken_below;
}
