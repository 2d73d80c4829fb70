/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* /sys/kernel/debug/acctopo. As is usual for debugfs, failing to make it is no error. */
#ifndef ACCTOPO_DEBUGFS_H
#define ACCTOPO_DEBUGFS_H

#include "fabric.h"

void acctopo_debugfs_module_init(void);
void acctopo_debugfs_module_exit(void);

void acctopo_debugfs_add(struct acctopo_fabric *fabric);
void acctopo_debugfs_remove(struct acctopo_fabric *fabric);

#endif
