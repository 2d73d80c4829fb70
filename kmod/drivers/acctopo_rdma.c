// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Feeds acctopo from any RDMA driver. A device is a node, known by its GUID, so that the
 * cables of a loaded InfiniBand dump follow this host's own ports.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/acctopo.h>
#include <linux/module.h>
#include <linux/utsname.h>
#include <rdma/ib_cache.h>
#include <rdma/ib_verbs.h>

/* The core can drop an event, so the ports are also queried this often. */
#define RECHECK_INTERVAL (10 * HZ)

static char *fabric = "ib0";
module_param(fabric, charp, 0444);
MODULE_PARM_DESC(fabric, "The fabric to join (default \"ib0\")");

struct hca {
	struct ib_event_handler handler;
	struct delayed_work recheck;
	struct acctopo_node_handle *node;
	/* From the device's first port on. */
	struct acctopo_port_handle *ports[];
};

static struct ib_client hca_client;
static struct workqueue_struct *hca_wq;

static u32 hca_num_ports(const struct ib_device *device)
{
	return rdma_end_port(device) - rdma_start_port(device) + 1;
}

static u64 hca_port_guid(struct ib_device *device, u32 number)
{
	union ib_gid gid;

	if (!rdma_protocol_ib(device, number) || rdma_query_gid(device, number, 0, &gid))
		return 0;
	return be64_to_cpu(gid.global.interface_id);
}

static struct acctopo_port_info hca_query(struct ib_device *device, u32 index)
{
	struct acctopo_port_info info = { .number = rdma_start_port(device) + index };
	struct ib_port_attr attr;

	if (ib_query_port(device, info.number, &attr))
		return info;
	info.address = attr.lid;
	if (attr.state == IB_PORT_ACTIVE || attr.state == IB_PORT_ACTIVE_DEFER)
		info.state = ACCTOPO_PORT_ACTIVE;
	else if (attr.state == IB_PORT_INIT || attr.state == IB_PORT_ARMED)
		/* The cable works, but no subnet manager has brought it up. */
		info.state = ACCTOPO_PORT_DEGRADED;
	else
		info.state = ACCTOPO_PORT_INACTIVE;
	return info;
}

static void hca_recheck(struct work_struct *work)
{
	struct hca *hca = container_of(work, struct hca, recheck.work);
	struct ib_device *device = hca->handler.device;

	for (u32 i = 0; i < hca_num_ports(device); i++) {
		enum acctopo_port_state state = hca_query(device, i).state;

		/* A query that fails says nothing of the cable. */
		if (state != ACCTOPO_PORT_UNKNOWN)
			acctopo_port_set_state(hca->ports[i], state);
	}
	queue_delayed_work(hca_wq, &hca->recheck, RECHECK_INTERVAL);
}

/* Events can come out of order, so one is only a hint to ask. */
static void hca_event(struct ib_event_handler *handler, struct ib_event *event)
{
	struct hca *hca = container_of(handler, struct hca, handler);

	mod_delayed_work(hca_wq, &hca->recheck, 0);
}

static int hca_register(struct hca *hca, struct ib_device *device, u64 *guids)
{
	struct acctopo_node_info info = {
		.name = dev_name(&device->dev),
		.host = init_utsname()->nodename,
		.hwid = be64_to_cpu(device->node_guid),
		.kind = rdma_cap_ib_switch(device) ? ACCTOPO_KIND_SWITCH : ACCTOPO_KIND_HOST,
		.port_hwids = guids,
		.num_port_hwids = hca_num_ports(device),
	};

	for (u32 i = 0; i < info.num_port_hwids; i++)
		guids[i] = hca_port_guid(device, rdma_start_port(device) + i);
	hca->node = acctopo_node_register(fabric, &info);
	if (IS_ERR(hca->node))
		return PTR_ERR(hca->node);

	for (u32 i = 0; i < info.num_port_hwids; i++) {
		struct acctopo_port_info port = hca_query(device, i);

		port.hwid = guids[i];
		hca->ports[i] = acctopo_port_register(hca->node, &port);
		if (IS_ERR(hca->ports[i])) {
			acctopo_node_unregister(hca->node);
			return PTR_ERR(hca->ports[i]);
		}
	}
	return 0;
}

static int hca_add(struct ib_device *device)
{
	struct hca *hca = kzalloc(struct_size(hca, ports, hca_num_ports(device)), GFP_KERNEL);
	u64 *guids = kcalloc(hca_num_ports(device), sizeof(*guids), GFP_KERNEL);
	int err = hca && guids ? hca_register(hca, device, guids) : -ENOMEM;

	kfree(guids);
	if (err) {
		pr_warn("cannot follow %s in fabric %s: %pe\n", dev_name(&device->dev), fabric,
			ERR_PTR(err));
		kfree(hca);
		return err;
	}

	ib_set_client_data(device, &hca_client, hca);
	INIT_DELAYED_WORK(&hca->recheck, hca_recheck);
	INIT_IB_EVENT_HANDLER(&hca->handler, device, hca_event);
	ib_register_event_handler(&hca->handler);
	/* A port may have changed before there was a handler. */
	mod_delayed_work(hca_wq, &hca->recheck, 0);
	return 0;
}

static void hca_remove(struct ib_device *device, void *data)
{
	struct hca *hca = data;

	ib_unregister_event_handler(&hca->handler);
	cancel_delayed_work_sync(&hca->recheck);
	acctopo_node_unregister(hca->node);
	kfree(hca);
}

static struct ib_client hca_client = {
	.name = KBUILD_MODNAME,
	.add = hca_add,
	.remove = hca_remove,
	.no_kverbs_req = true,
};

static int __init hca_init(void)
{
	int err;

	hca_wq = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 0);
	if (!hca_wq)
		return -ENOMEM;
	err = ib_register_client(&hca_client);
	if (err)
		destroy_workqueue(hca_wq);
	return err;
}
module_init(hca_init);

static void __exit hca_exit(void)
{
	ib_unregister_client(&hca_client);
	destroy_workqueue(hca_wq);
}
module_exit(hca_exit);

MODULE_DESCRIPTION("RDMA devices as acctopo nodes");
MODULE_LICENSE("Dual MIT/GPL");
