/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Watches calloc() and free(), which are all that kmod/graph allocates with. The program
 * must be linked with --wrap for both.
 */
#ifndef ACCTOPO_HEAP_H
#define ACCTOPO_HEAP_H

/**
 * struct heap - Counters, which the program resets
 * @calls: To calloc()
 * @failing_call: The one that fails, counted from 1; or 0
 * @bytes: In use
 * @peak: The most that @bytes has been
 */
struct heap {
	long calls;
	long failing_call;
	long bytes;
	long peak;
};

extern struct heap heap;

#endif
