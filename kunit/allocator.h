/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The suites' stand-in for kmod/memory.c. They run one at a time, so it has no lock. */
#ifndef ACCTOPO_ALLOCATOR_H
#define ACCTOPO_ALLOCATOR_H

#include "../kmod/memory.h"

/* Fail the @n-th allocation from now, or none for 0. */
void allocator_fail_nth(unsigned int n);

/*
 * While this is on, a small block is reused for the next request of its exact size. The debug
 * kernel records stacks for each allocation, which would take minutes over 30,000 tiny graphs.
 * KASAN still sees a block's bounds, but not a use after it is freed.
 */
void allocator_recycle(bool on);

#endif
