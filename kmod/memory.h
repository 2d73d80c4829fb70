/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* All of the module's memory, counted against max_memory_mb. */
#ifndef ACCTOPO_MEMORY_H
#define ACCTOPO_MEMORY_H

#include <linux/types.h>

/* What the allocator adds to each request, for those who want a round total. */
#define ACCTOPO_ALLOC_OVERHEAD 16

/* Zeroed memory, or NULL if the kernel has none or the cap would be passed. May sleep. */
void *acctopo_alloc(size_t count, size_t size);
void acctopo_free(const void *ptr);

/* In bytes. */
size_t acctopo_memory_cap(void);
size_t acctopo_memory_used(void);
size_t acctopo_memory_peak(void);

#endif
