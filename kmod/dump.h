/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Snapshots and events as text, for debugfs. */
#ifndef ACCTOPO_DUMP_H
#define ACCTOPO_DUMP_H

#include <linux/seq_file.h>

#include "snapshot.h"

/**
 * struct acctopo_dump - One way to print a snapshot; the parts come in this order
 * @head: Printed first
 * @node: Prints one, or is NULL if they are left out
 * @link: Likewise
 * @component: Likewise
 * @tail: Printed last, or NULL
 */
struct acctopo_dump {
	void (*head)(struct seq_file *m, const struct acctopo_snapshot *snapshot);
	void (*node)(struct seq_file *m, const struct acctopo_state *state,
		     const struct acctopo_node *node);
	void (*link)(struct seq_file *m, const struct acctopo_state *state,
		     const struct acctopo_link *link);
	void (*component)(struct seq_file *m, const struct acctopo_snapshot *snapshot, u32 index);
	const char *tail;
};

extern const struct acctopo_dump acctopo_dump_nodes, acctopo_dump_links, acctopo_dump_components,
	acctopo_dump_dot;

void acctopo_dump_event(struct seq_file *m, const struct acctopo_event *event);

#endif
