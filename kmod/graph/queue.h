/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A breadth-first search mostly waits for memory, though its queue tells what it will read. */
#ifndef ACCTOPO_GRAPH_QUEUE_H
#define ACCTOPO_GRAPH_QUEUE_H

#include "shim.h"

/*
 * Asks early for the adjacency lists of the next of the @count nodes in @queue. Unless this
 * is inlined at once, gcc finds that it has no effect and drops the call.
 */
static __always_inline void queue_prefetch(const u32 *queue, u32 count, const u32 *first,
					   const u32 *neighbours)
{
	if (count > 8) {
		prefetch(&first[queue[8]]);
		prefetch(&neighbours[first[queue[4]]]);
	}
}

#endif
