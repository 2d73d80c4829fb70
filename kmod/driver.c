// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The exported interface for drivers. */
#include <linux/acctopo.h>
#include <linux/err.h>
#include <linux/export.h>
#include <linux/string.h>

#include "identity.h"
#include "memory.h"
#include "report.h"

struct acctopo_node_handle {
	struct acctopo_report report;
	/* Under the fabric's lock. */
	struct list_head ports;
};

struct acctopo_port_handle {
	struct acctopo_report report;
	struct list_head sibling;
};

static bool is_too_long(const char *name)
{
	return name && strlen(name) > ACCTOPO_MAX_NAME;
}

/* What an operator has loaded says more than a driver's default, so it stays. */
static void fill_blank(char name[ACCTOPO_NAME_SIZE], const char *with)
{
	if (!*name && with)
		strscpy_pad(name, with, ACCTOPO_NAME_SIZE);
}

static int claim_node(struct acctopo_state *draft, u32 id, const struct acctopo_node_info *info)
{
	const struct acctopo_node *old = acctopo_state_node(draft, id);
	struct acctopo_node node = { .id = id };

	if (old)
		node = *old;
	if (node.flags & ACCTOPO_DRIVER_OWNED)
		return -EBUSY;
	node.flags |= ACCTOPO_DRIVER_OWNED;
	node.kind = info->kind;
	node.hwid = node.hwid ?: info->hwid;
	fill_blank(node.name, info->name);
	fill_blank(node.host, info->host);
	return acctopo_state_put_node(draft, &node);
}

static int add_node(struct acctopo_fabric *fabric, struct acctopo_node_handle *node,
		    const struct acctopo_node_info *info)
{
	struct acctopo_state draft;
	int err;

	mutex_lock(&fabric->lock);
	err = acctopo_fabric_begin(fabric, &draft);
	if (!err) {
		u32 id = acctopo_identity_resolve(&draft, info);

		acctopo_report_init(&node->report, fabric, id, ACCTOPO_NO_PORT, 0);
		err = acctopo_fabric_end(fabric, &draft, claim_node(&draft, id, info));
	}
	if (!err)
		fabric->num_registered++;
	mutex_unlock(&fabric->lock);
	return err;
}

/* -ENODEV means try again: the fabric was not there. On success the node holds it. */
static int join_fabric(const char *name, struct acctopo_node_handle *node,
		       const struct acctopo_node_info *info)
{
	struct acctopo_fabric *fabric = acctopo_fabric_get(name);
	int err;

	if (!fabric) {
		err = acctopo_fabric_create(name);
		return err && err != -EEXIST ? err : -ENODEV;
	}
	err = add_node(fabric, node, info);
	if (err)
		acctopo_fabric_put(fabric);
	return err;
}

/**
 * acctopo_node_register() - Enter a device in a fabric
 * @fabric: The fabric's name. It is created if need be, and stays until it is deleted
 * @info: The device; not used after the call
 *
 * A node that matches by hwid, by a unique name or by id is adopted, with its links,
 * its health and any hwid, name and host that it has.
 *
 * Context: Process context. Sleeps.
 * Return: A handle, or ERR_PTR(): -EBUSY if a driver holds the node that matches, or
 * -EINVAL, -ENOSPC, -EDQUOT or -ENOMEM as for the ioctls.
 */
struct acctopo_node_handle *acctopo_node_register(const char *fabric,
						  const struct acctopo_node_info *info)
{
	struct acctopo_node_handle *node;
	int err;

	if (info->kind > ACCTOPO_KIND_OTHER || is_too_long(info->name) || is_too_long(info->host))
		return ERR_PTR(-EINVAL);
	node = acctopo_alloc(1, sizeof(*node));
	if (!node)
		return ERR_PTR(-ENOMEM);
	INIT_LIST_HEAD(&node->ports);

	do
		err = join_fabric(fabric, node, info);
	while (err == -ENODEV);
	if (!err)
		return node;
	acctopo_free(node);
	return ERR_PTR(err);
}
EXPORT_SYMBOL_GPL(acctopo_node_register);

/**
 * acctopo_node_unregister() - Let go of a device, and of any ports that it still has
 * @node: The handle, or NULL. No call on it or its ports may run beside or after this
 *
 * The node and its links stay in the fabric with the ports inactive, so that a device
 * that fell off the bus is reported rather than forgotten.
 *
 * Context: Process context. Sleeps, but cannot fail.
 */
void acctopo_node_unregister(struct acctopo_node_handle *node)
{
	struct acctopo_port_handle *port;
	struct acctopo_fabric *fabric;

	if (!node)
		return;
	fabric = node->report.fabric;
	mutex_lock(&fabric->lock);
	list_for_each_entry(port, &node->ports, sibling)
		acctopo_report_retire(&port->report);
	acctopo_report_retire(&node->report);
	fabric->num_registered--;
	mutex_unlock(&fabric->lock);
	acctopo_fabric_put(fabric);
}
EXPORT_SYMBOL_GPL(acctopo_node_unregister);

static int claim_port(struct acctopo_state *draft, u32 node, const struct acctopo_port_info *info)
{
	const struct acctopo_port *old = acctopo_state_port(draft, node, info->number);
	struct acctopo_port port = { .node = node, .number = info->number };

	if (old)
		port = *old;
	if (port.flags & ACCTOPO_DRIVER_OWNED)
		return -EBUSY;
	port.flags |= ACCTOPO_DRIVER_OWNED;
	port.hwid = info->hwid ?: port.hwid;
	port.address = info->address ?: port.address;
	acctopo_port_enter(&port, info->state);
	return acctopo_state_put_port(draft, &port);
}

/**
 * acctopo_port_register() - Enter a port of a device
 * @node: The device
 * @info: The port; not used after the call
 *
 * A link that the port already has stays, and follows its state from now on.
 *
 * Context: Process context. Sleeps.
 * Return: A handle, or ERR_PTR(): -EBUSY if the number is registered, or -EINVAL,
 * -ENOSPC, -EDQUOT or -ENOMEM as for the ioctls.
 */
struct acctopo_port_handle *acctopo_port_register(struct acctopo_node_handle *node,
						  const struct acctopo_port_info *info)
{
	struct acctopo_fabric *fabric = node->report.fabric;
	struct acctopo_port_handle *port;
	struct acctopo_state draft;
	int err;

	if (info->number > ACCTOPO_MAX_PORT_NUMBER || info->state > ACCTOPO_PORT_DEGRADED)
		return ERR_PTR(-EINVAL);
	port = acctopo_alloc(1, sizeof(*port));
	if (!port)
		return ERR_PTR(-ENOMEM);
	acctopo_report_init(&port->report, fabric, node->report.node, info->number, info->state);

	mutex_lock(&fabric->lock);
	err = acctopo_fabric_begin(fabric, &draft);
	if (!err)
		err = acctopo_fabric_end(fabric, &draft,
					 claim_port(&draft, node->report.node, info));
	if (!err)
		list_add(&port->sibling, &node->ports);
	mutex_unlock(&fabric->lock);
	if (!err)
		return port;
	acctopo_free(port);
	return ERR_PTR(err);
}
EXPORT_SYMBOL_GPL(acctopo_port_register);

/**
 * acctopo_port_unregister() - Let go of a port, which stays in the fabric as inactive
 * @port: The handle, or NULL. No call on it may run beside or after this
 *
 * Context: Process context. Sleeps, but cannot fail.
 */
void acctopo_port_unregister(struct acctopo_port_handle *port)
{
	struct acctopo_fabric *fabric;

	if (!port)
		return;
	fabric = port->report.fabric;
	mutex_lock(&fabric->lock);
	list_del(&port->sibling);
	acctopo_report_retire(&port->report);
	mutex_unlock(&fabric->lock);
}
EXPORT_SYMBOL_GPL(acctopo_port_unregister);

/*
 * A file that knew no ports may have listed this very cable, which must not count twice.
 * The driver's links of a pair take the places of its first ordinals.
 */
static int drop_portless_twin(struct acctopo_state *draft, const struct acctopo_link_id *id)
{
	struct acctopo_link_id twin = { id->a, ACCTOPO_NO_PORT, id->b, ACCTOPO_NO_PORT };
	const struct acctopo_link_id first = { id->a };
	const struct acctopo_link *link;
	struct acctopo_cursor cursor;

	acctopo_table_for_each_from(link, &draft->links, &first, &cursor) {
		if (link->id.a != id->a)
			break;
		twin.ordinal += link->id.b == id->b && link->flags & ACCTOPO_DRIVER_OWNED;
	}
	return acctopo_table_find(&draft->links, &twin) ? acctopo_state_delete_link(draft, twin) :
							  0;
}

static int claim_link(struct acctopo_state *draft, struct acctopo_link_id id, u32 mbps,
		      u32 latency_ns)
{
	const struct acctopo_link *old = acctopo_table_find(&draft->links, &id);
	struct acctopo_link link = { .id = id };
	int err = 0;

	if (old)
		link = *old;
	if (!(link.flags & ACCTOPO_DRIVER_OWNED))
		err = drop_portless_twin(draft, &id);
	link.flags |= ACCTOPO_DRIVER_OWNED;
	link.mbps = mbps ?: link.mbps;
	link.latency_ns = latency_ns ?: link.latency_ns;
	acctopo_link_enter(&link, ACCTOPO_LINK_UP);
	return err ?: acctopo_state_put_link(draft, &link);
}

/**
 * acctopo_port_connect() - Say that a cable joins two ports
 * @a: One port
 * @b: The other, in the same fabric. If it is on the same node, nothing is done
 * @mbps: The rate, or 0
 * @latency_ns: The one-way latency, or 0
 *
 * The link takes the place of any other on either port. It is the driver's alone until
 * one of the ports is unregistered, and it counts while neither is inactive.
 *
 * Context: Process context. Sleeps.
 * Return: 0, or -EINVAL, -ENOSPC, -EDQUOT or -ENOMEM as for the ioctls.
 */
int acctopo_port_connect(struct acctopo_port_handle *a, struct acctopo_port_handle *b, u32 mbps,
			 u32 latency_ns)
{
	struct acctopo_link_id id = { a->report.node, a->report.port, b->report.node,
				      b->report.port };
	struct acctopo_fabric *fabric = a->report.fabric;
	struct acctopo_state draft;
	int err;

	if (fabric != b->report.fabric)
		return -EINVAL;
	if (id.a == id.b)
		return 0;

	mutex_lock(&fabric->lock);
	err = acctopo_fabric_begin(fabric, &draft);
	if (!err) {
		err = claim_link(&draft, acctopo_link_oriented(id), mbps, latency_ns);
		acctopo_fabric_end(fabric, &draft, err);
	}
	mutex_unlock(&fabric->lock);
	return err;
}
EXPORT_SYMBOL_GPL(acctopo_port_connect);

/**
 * acctopo_port_set_state() - Report what a port's state is now
 * @port: The port
 * @state: Its state. Repeating the last one does nothing
 *
 * However fast the calls come, each change is counted and the last state is published.
 *
 * Context: Any but NMI. Never sleeps, allocates or fails.
 */
void acctopo_port_set_state(struct acctopo_port_handle *port, enum acctopo_port_state state)
{
	if (!WARN_ON_ONCE(state > ACCTOPO_PORT_DEGRADED))
		acctopo_report_state(&port->report, state);
}
EXPORT_SYMBOL_GPL(acctopo_port_set_state);
