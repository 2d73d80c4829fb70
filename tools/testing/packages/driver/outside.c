// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The least driver, to be built against the installed header and symbols alone. */
#include <linux/acctopo.h>
#include <linux/err.h>
#include <linux/module.h>

static struct acctopo_node_handle *node;

static int __init outside_init(void)
{
	const struct acctopo_node_info info = { .name = "outside" };

	node = acctopo_node_register("default", &info);
	return PTR_ERR_OR_ZERO(node);
}

static void __exit outside_exit(void)
{
	acctopo_node_unregister(node);
}

module_init(outside_init);
module_exit(outside_exit);
MODULE_DESCRIPTION("An out-of-tree driver for acctopo");
MODULE_LICENSE("Dual MIT/GPL");
