// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A driver that makes one exported call for each line written to
 * /sys/kernel/debug/acctopo_puppet, in the writer's task, and fails the write with the call's
 * errno. N and P are slots for handles, "-" is no name, and an ID below 0 is none.
 *
 *   node N FABRIC NAME HWID PORT_HWID ID     unnode N
 *   port P N NUMBER STATE HWID               unport P
 *   connect P P MBPS                         state P STATE
 *   toggle P COUNT                           carrier COUNT
 *
 * The last two change a port's state, and an interface's carrier, COUNT times.
 */
#include <linux/acctopo.h>
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/netdevice.h>

#define SLOTS 16

static struct acctopo_node_handle *nodes[SLOTS];
static struct acctopo_port_handle *ports[SLOTS];
static struct dentry *debugfs;

static int add_node(const char *line)
{
	char fabric[80], name[80];
	u64 port_hwid;
	struct acctopo_node_info info = { .port_hwids = &port_hwid, .num_port_hwids = 1 };
	struct acctopo_node_handle *node;
	int id;
	u32 slot;

	if (sscanf(line, "node %u %79s %79s %llx %llx %d", &slot, fabric, name, &info.hwid,
		   &port_hwid, &id) != 6)
		return -EBADMSG;
	info.name = strcmp(name, "-") ? name : NULL;
	info.has_id = id >= 0;
	info.id = id;
	node = acctopo_node_register(fabric, &info);
	if (!IS_ERR(node))
		nodes[slot % SLOTS] = node;
	return PTR_ERR_OR_ZERO(node);
}

static int add_port(const char *line)
{
	struct acctopo_port_info info = {};
	struct acctopo_port_handle *port;
	u32 slot, node;

	if (sscanf(line, "port %u %u %u %u %llx", &slot, &node, &info.number, &info.state,
		   &info.hwid) != 5)
		return -EBADMSG;
	port = acctopo_port_register(nodes[node % SLOTS], &info);
	if (!IS_ERR(port))
		ports[slot % SLOTS] = port;
	return PTR_ERR_OR_ZERO(port);
}

static int toggle_carrier(u32 count)
{
	struct net_device *dev = dev_get_by_name(&init_net, "veth0");

	if (!dev)
		return -ENODEV;
	for (u32 i = 0; i < count; i++)
		(i & 1 ? netif_carrier_on : netif_carrier_off)(dev);
	dev_put(dev);
	return 0;
}

static int obey(const char *line)
{
	u32 a, b, c;

	if (sscanf(line, "connect %u %u %u", &a, &b, &c) == 3)
		return acctopo_port_connect(ports[a % SLOTS], ports[b % SLOTS], c, 0);
	if (sscanf(line, "carrier %u", &a) == 1)
		return toggle_carrier(a);

	if (sscanf(line, "state %u %u", &a, &b) == 2)
		acctopo_port_set_state(ports[a % SLOTS], b);
	else if (sscanf(line, "toggle %u %u", &a, &b) == 2)
		for (u32 i = 0; i < b; i++)
			acctopo_port_set_state(ports[a % SLOTS],
					       i & 1 ? ACCTOPO_PORT_ACTIVE : ACCTOPO_PORT_INACTIVE);
	else if (sscanf(line, "unport %u", &a) == 1)
		acctopo_port_unregister(xchg(&ports[a % SLOTS], NULL));
	else if (sscanf(line, "unnode %u", &a) == 1)
		acctopo_node_unregister(xchg(&nodes[a % SLOTS], NULL));
	else
		return *line == 'n' ? add_node(line) : add_port(line);
	return 0;
}

static ssize_t puppet_write(struct file *file, const char __user *buf, size_t size, loff_t *offset)
{
	char line[256] = "";

	if (copy_from_user(line, buf, min(size, sizeof(line) - 1)))
		return -EFAULT;
	return obey(line) ?: size;
}

static const struct file_operations puppet_fops = { .owner = THIS_MODULE, .write = puppet_write };

static int __init puppet_init(void)
{
	debugfs = debugfs_create_file(KBUILD_MODNAME, 0200, NULL, NULL, &puppet_fops);
	return 0;
}
module_init(puppet_init);

static void __exit puppet_exit(void)
{
	debugfs_remove(debugfs);
	for (int i = 0; i < SLOTS; i++)
		acctopo_node_unregister(nodes[i]);
}
module_exit(puppet_exit);

MODULE_DESCRIPTION("Makes acctopo's driver calls for its tests");
MODULE_LICENSE("Dual MIT/GPL");
