// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Feeds acctopo from any NIC driver. A parent device is a node, named as in sysfs, and
 * each interface on it is a port that is active while it is up and has a carrier.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/acctopo.h>
#include <linux/etherdevice.h>
#include <linux/module.h>
#include <linux/netdevice.h>
#include <linux/rtnetlink.h>
#include <linux/utsname.h>

static char *fabric = "eth";
module_param(fabric, charp, 0444);
MODULE_PARM_DESC(fabric, "The fabric to join (default \"eth\")");

/**
 * struct nic_port - An interface that is followed; under RTNL
 * @entry: In the list of them
 * @dev: The interface
 * @node: Shared with the others of its parent; the last one unregisters it
 * @port: Its own
 * @losses: How often it had lost its carrier when it was last looked at
 */
struct nic_port {
	struct list_head entry;
	struct net_device *dev;
	struct acctopo_node_handle *node;
	struct acctopo_port_handle *port;
	int losses;
};

static LIST_HEAD(nic_ports);

static struct nic_port *nic_find(const struct net_device *dev)
{
	struct nic_port *nic;

	list_for_each_entry(nic, &nic_ports, entry)
		if (nic->dev == dev)
			return nic;
	return NULL;
}

static struct acctopo_node_handle *nic_find_node(const struct device *parent)
{
	struct nic_port *nic;

	list_for_each_entry(nic, &nic_ports, entry)
		if (nic->dev->dev.parent == parent)
			return nic->node;
	return NULL;
}

static enum acctopo_port_state nic_state(const struct net_device *dev)
{
	return netif_running(dev) && netif_carrier_ok(dev) ? ACCTOPO_PORT_ACTIVE :
							     ACCTOPO_PORT_INACTIVE;
}

/* The permanent address, which is zero where the driver made one up. */
static u64 nic_hwid(const struct net_device *dev)
{
	return dev->addr_len == ETH_ALEN ? ether_addr_to_u64(dev->perm_addr) : 0;
}

static void nic_free(struct nic_port *nic)
{
	acctopo_port_unregister(nic->port);
	if (!nic_find_node(nic->dev->dev.parent))
		acctopo_node_unregister(nic->node);
	kfree(nic);
}

static int nic_register(struct nic_port *nic)
{
	const struct net_device *dev = nic->dev;
	struct acctopo_port_info port_info = {
		.number = dev->dev_port + 1,
		.state = nic_state(dev),
		.hwid = nic_hwid(dev),
	};
	struct acctopo_node_info node_info = {
		.name = dev_name(dev->dev.parent),
		.host = init_utsname()->nodename,
		.kind = ACCTOPO_KIND_HOST,
		.port_hwids = &port_info.hwid,
		.num_port_hwids = 1,
	};
	struct acctopo_node_handle *node;
	struct acctopo_port_handle *port;

	node = nic_find_node(dev->dev.parent) ?: acctopo_node_register(fabric, &node_info);
	if (IS_ERR(node))
		return PTR_ERR(node);
	nic->node = node;
	port = acctopo_port_register(node, &port_info);
	if (IS_ERR(port))
		return PTR_ERR(port);
	nic->port = port;
	return 0;
}

static int nic_add(struct net_device *dev)
{
	struct nic_port *nic = kzalloc(sizeof(*nic), GFP_KERNEL);
	int err;

	if (!nic)
		return -ENOMEM;
	nic->dev = dev;
	nic->losses = atomic_read(&dev->carrier_down_count);
	err = nic_register(nic);
	if (err)
		nic_free(nic);
	else
		list_add_tail(&nic->entry, &nic_ports);
	return err;
}

static void nic_update(struct nic_port *nic)
{
	int losses = atomic_read(&nic->dev->carrier_down_count);

	/* The stack tells of a carrier that dropped and came back only once it is back. */
	if (losses != nic->losses)
		acctopo_port_set_state(nic->port, ACCTOPO_PORT_INACTIVE);
	nic->losses = losses;
	acctopo_port_set_state(nic->port, nic_state(nic->dev));
}

static int nic_event(struct notifier_block *block, unsigned long event, void *info)
{
	struct net_device *dev = netdev_notifier_info_to_dev(info);
	struct nic_port *nic;
	int err;

	ASSERT_RTNL();
	nic = nic_find(dev);
	if (event == NETDEV_REGISTER && dev->dev.parent) {
		/* A failure here must not cost the host its NIC. -EBUSY: a second view of a port. */
		err = nic_add(dev);
		if (err && err != -EBUSY)
			pr_warn("cannot follow %s in fabric %s: %pe\n", dev->name, fabric,
				ERR_PTR(err));
	} else if (nic && event == NETDEV_UNREGISTER) {
		list_del(&nic->entry);
		nic_free(nic);
	} else if (nic && (event == NETDEV_UP || event == NETDEV_DOWN || event == NETDEV_CHANGE)) {
		nic_update(nic);
	}
	return NOTIFY_DONE;
}

static struct notifier_block nic_notifier = { .notifier_call = nic_event };

/* The stack replays the arrival of every interface on joining, and its removal on leaving. */
static int __init nic_init(void)
{
	return register_netdevice_notifier(&nic_notifier);
}
module_init(nic_init);

static void __exit nic_exit(void)
{
	unregister_netdevice_notifier(&nic_notifier);
}
module_exit(nic_exit);

MODULE_DESCRIPTION("Network interfaces as acctopo ports");
MODULE_LICENSE("Dual MIT/GPL");
