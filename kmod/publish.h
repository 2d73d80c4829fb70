/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The worker that turns a fabric's state into snapshots, and what readers get from it. */
#ifndef ACCTOPO_PUBLISH_H
#define ACCTOPO_PUBLISH_H

#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include "snapshot.h"

struct acctopo_fabric;

/* Work that may take only a share of one CPU. */
struct acctopo_paced_work {
	struct delayed_work work;
	/* The time from which it may run again; its own. */
	u64 due_ns;
};

/* For debugfs. */
enum acctopo_counter {
	ACCTOPO_COUNT_PUBLICATIONS,
	ACCTOPO_COUNT_RETRIES,
	ACCTOPO_COUNT_SEARCHES,
	ACCTOPO_COUNT_SEARCH_VISITS,
	ACCTOPO_COUNT_WORKER_NS,
	ACCTOPO_NUM_COUNTERS
};

/**
 * struct acctopo_publisher - Part of a fabric
 * @lock: Covers @snapshot, which only @publish replaces
 * @snapshot: The current one; NULL once the fabric is deleted
 * @shown: The generation that sysfs shows; 0 while its directories are changing
 * @flags: Whether @publish has work to do, or is doing it
 * @publish: Makes snapshots
 * @narrow: Searches for diameters beside @publish, so that it never holds that back
 * @counters: The work done
 */
struct acctopo_publisher {
	spinlock_t lock;
	struct acctopo_snapshot *snapshot;
	atomic64_t shown;
	unsigned long flags;
	struct acctopo_paced_work publish, narrow;
	atomic64_t counters[ACCTOPO_NUM_COUNTERS];
};

int acctopo_publish_module_init(void);
void acctopo_publish_module_exit(void);

/* Publish the first, empty generation. */
int acctopo_publish_init(struct acctopo_fabric *fabric);
/* For a dead fabric: wait for the worker to end; and drop the snapshot. */
void acctopo_publish_stop(struct acctopo_fabric *fabric);
void acctopo_publish_release(struct acctopo_fabric *fabric);

/* There is news. Any context but NMI, while the fabric is sure not to be dead. */
void acctopo_publish_soon(struct acctopo_fabric *fabric);

/* A reference to the current snapshot, or NULL if the fabric was deleted. */
struct acctopo_snapshot *acctopo_publish_get(struct acctopo_fabric *fabric);
bool acctopo_publish_is_pending(struct acctopo_fabric *fabric);

#endif
